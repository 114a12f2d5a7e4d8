package engine

// Detach says that a host is simulated elsewhere. Each packet for it goes to leave as it
// starts down the last hop, with the time at which it will have left, and is then freed.
func (n *Network) Detach(host int, leave func(p *Packet, left Time)) {
	if n.stations == nil {
		n.stations = make([]func(*Packet, Time), len(n.Hosts))
	}
	n.stations[host] = leave
}

// Enter takes a packet from such a host, which its leaf has all of at the given time.
func (n *Network) Enter(p *Packet, stored Time) {
	p.In = n.Hosts[p.Src].Uplinks[0].Peer
	n.At(stored, (*arrival)(p.In), p)
}
