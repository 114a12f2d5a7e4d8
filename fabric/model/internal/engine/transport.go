package engine

import "github.com/uetnic/uetnic/fabric/model/internal/param"

// A Spec describes a fabric model.
type Spec struct {
	Name  string // as --transport has it, and the prefix of its parameters
	Title string // for people

	// Variants are its public sets of parameters, of which a comparison reports the best. The first is the defaults.
	Variants []Variant

	Ethernet bool // its links can have the Ultra Ethernet link options
	Shares   bool // it needs only lanes of its own on one ECMP plane, so it can run beside another such

	// Planes returns how many the network is to have. It is nil for one.
	Planes func(set param.Scope) int
	// New fits the network out. It reads all its parameters before it returns.
	New func(n *Network, set param.Scope) (Transport, error)
}

// A Variant names some values of a model's parameters, which are written without their prefix.
type Variant struct {
	Name string
	Set  map[string]string
}

// A Transport is the NICs of all hosts.
type Transport interface {
	// Connect returns a connection that is already open. A workload may make millions, so it should cost little until used.
	Connect(from, to int) Conn
	Traits() Traits
}

// Traits are what a run must know of a transport.
type Traits struct {
	Overhead, AckBytes int // on the wire: what is added to a full packet's payload, and a whole ACK
	// ReadsPayload says that the model itself spends [Endpoint.Read] on each packet. Otherwise it has passed once before Send.
	ReadsPayload bool
	// Patience is how long the transport may rightly go without placing a packet or completing a message.
	Patience Time
}

// A Conn carries messages from one host to another. They start in the order given.
type Conn interface {
	// Send takes a message whose first packet could leave now. In time it calls [Message.Place] once for
	// each packet and then [Message.Complete], or else [Message.Fail].
	Send(m *Message)
}

// A Reducer is a Transport whose switches can do an all-reduce.
type Reducer interface {
	// Group returns the tree of some hosts, or nil if reduction is turned off.
	Group(hosts []int) Group
}

// A Group does all-reduces, one after another.
type Group interface {
	// Send takes one host's part in the next, whose first packet could leave now. m is from and to that host, and has
	// the same size at all. It calls [Message.Place] for each packet of the result that reaches the host, and then Complete.
	Send(m *Message)
}

// Endpoint is the time that a host and its NIC take. Every fabric has the same.
type Endpoint struct {
	Fetch    Time // from a post until the NIC has the descriptor, which the host has pushed
	Ring     Time // on top of that for a host too busy to push, whose NIC reads ring and descriptor
	Read     Time // from then until the first payload can leave
	Receive  Time // from a packet's last byte until the NIC has acted on it, and an answer can leave
	Write    Time // on top of that for a packet with payload, which is acknowledged only once it is written
	Land     Time // from then until the payload shows in memory
	Complete Time // from the NIC's having the last ACK until the host has the completion
}

// ReadEndpoint returns the times of our own card for a full packet, or those that the user has set.
// A test in tests/scenarios measures each on the RTL.
func ReadEndpoint(set param.Scope) Endpoint {
	read := func(name string, ns Time, doc string) Time {
		return set.Time(name, ns*Nanosecond, 0, Millisecond, param.Ours, doc)
	}
	return Endpoint{
		Fetch:    read("fetch", 633, "from a post until the NIC has the descriptor, which the host has pushed"),
		Ring:     read("ring", 1188, "on top of that for a host too busy to push, whose NIC reads ring and descriptor"),
		Read:     read("read", 986, "from then until the first payload can leave"),
		Receive:  read("receive", 319, "from a packet's last byte until an answer can leave"),
		Write:    read("write", 347, "on top of that, to write a payload"),
		Land:     read("land", 135, "from then until the payload shows in memory"),
		Complete: read("complete", 274, "from the last ACK until the host has the completion"),
	}
}
