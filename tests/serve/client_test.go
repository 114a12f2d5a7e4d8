package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/netip"
	"os"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/remote"
	"github.com/uetnic/uetnic/host/uet"
)

// ordersVariable makes the test binary a client.
const ordersVariable = "UETNIC_TEST_ORDERS"

const (
	patience = 5 * time.Minute // simulated, and so longer by the wall clock
	longSize = 4 << 20         // takes a card seconds
)

// orders tell a client what to do with the test's own card.
type orders struct {
	Socket, Secret string
	Peer           uet.Address
	Epoch          uint16
	Key            uet.Key
	Seed           uint64
	Size           int    // it writes so much of the seed's pattern to the region, reads it back, and sends it
	Then           string // "write" or "read": it starts to move longSize bytes, at an offset of Size
}

// news is what a client prints.
type news struct {
	Step    string // "open", "verified", "flying" or "landed"
	Address uet.Address
	Epoch   uint16
}

func pattern(seed uint64, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return data
}

// openEndpoint opens host 1 or 2 under TSS.
func openEndpoint(bus driver.Bus, secretPath string, host byte) (*uet.Endpoint, error) {
	secret, err := uet.ReadSecret(secretPath)
	if err != nil {
		return nil, err
	}
	key, err := secret.StandingKey()
	if err != nil {
		return nil, err
	}
	card, err := uet.Open(bus, uet.Config{IP: netip.AddrFrom4([4]byte{192, 0, 2, host}), MAC: [6]byte{2, 5: host}, Domain: uet.DomainConfig{Key: key}})
	if err != nil {
		return nil, err
	}
	return card.OpenEndpoint(uet.EndpointConfig{JobID: 1})
}

// finish waits for one operation.
func finish(e *uet.Endpoint) error {
	var done [1]uet.Completion
	_, err := e.Wait(done[:], patience)
	return cmp.Or(err, done[0].Err)
}

func obey(text string) error {
	var o orders
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		return err
	}
	bus, err := remote.Open(o.Socket)
	if err != nil {
		return err
	}
	e, err := openEndpoint(bus, o.Secret, 2)
	if err != nil {
		return err
	}
	tell := func(step string) {
		_ = json.NewEncoder(os.Stdout).Encode(news{step, e.Address(), e.Domain().Epoch()})
	}
	if err := e.Domain().SetPeerEpoch(o.Peer.IP, o.Epoch); err != nil {
		return err
	}
	peer, err := e.Connect(o.Peer)
	if err != nil {
		return err
	}
	if _, err := e.Receive(uet.Receive{}); err != nil {
		return err
	}
	tell("open")
	if err := finish(e); err != nil { // the test's card now has this one's key
		return err
	}

	data, back := pattern(o.Seed, o.Size), make([]byte, o.Size)
	for _, post := range []func() (int, error){
		func() (int, error) { return e.Write(uet.Write{To: peer, Data: data, Key: o.Key}) },
		func() (int, error) { return e.Read(uet.Read{From: peer, Data: back, Key: o.Key}) },
		func() (int, error) { return e.Send(uet.Send{To: peer, Data: data}) },
	} {
		if _, err := post(); err != nil {
			return err
		}
		if err := finish(e); err != nil {
			return err
		}
	}
	if !bytes.Equal(back, data) {
		return errors.New("it read back other bytes than it wrote")
	}
	if tell("verified"); o.Then == "" {
		return errors.Join(e.Card().Close(), bus.Close())
	}

	long := make([]byte, longSize)
	if o.Then == "write" {
		long = bytes.Repeat([]byte{marker}, longSize)
		_, err = e.Write(uet.Write{To: peer, Data: long, Key: o.Key, Offset: uint64(o.Size)})
	} else {
		_, err = e.Read(uet.Read{From: peer, Data: long, Key: o.Key, Offset: uint64(o.Size)})
	}
	for deadline := bus.Now() + patience; err == nil && long[0] != marker && bus.Now() < deadline; {
		err = bus.Wait(deadline)
	}
	if err != nil || long[0] != marker {
		return errors.Join(err, errors.New("the long transfer did not start"))
	}
	tell("flying")
	err = finish(e)
	tell("landed")
	return err
}

// marker fills a long transfer.
const marker = 0xa5
