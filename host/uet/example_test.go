package uet_test

import (
	"context"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

// One host writes into another's memory, encrypted.
func Example() {
	pair, err := sim.NewPair(context.Background(), sim.Config{Seed: 1})
	check(err)
	defer func() { check(pair.Close()) }()

	sender, err := pair.A.OpenEndpoint(uet.EndpointConfig{JobID: 7, Rank: 0})
	check(err)
	target, err := pair.B.OpenEndpoint(uet.EndpointConfig{JobID: 7, Rank: 1})
	check(err)

	// Each side connects to the other, which loads the other's key.
	peer, err := sender.Connect(target.Address())
	check(err)
	_, err = target.Connect(sender.Address())
	check(err)

	inbox := []byte("hello, .....")
	region, err := target.Register(inbox, uet.RemoteWrite)
	check(err)

	_, err = sender.Write(uet.Write{To: peer, Data: []byte("world"), Key: region.Key(), Offset: 7, Context: 42})
	check(err)
	done := make([]uet.Completion, 1)
	_, err = sender.Wait(done, time.Millisecond)
	check(err)
	check(done[0].Err)

	fmt.Printf("write %d is complete: %s\n", done[0].Context, inbox)

	note := make([]byte, 100)
	_, err = target.Receive(uet.Receive{Data: note, Tag: 5, Flags: uet.Tagged})
	check(err)
	_, err = sender.Send(uet.Send{To: peer, Data: []byte("look"), Tag: 5, Flags: uet.Tagged | uet.Inject})
	check(err)
	_, err = target.Wait(done, time.Millisecond)
	check(err)
	check(done[0].Err)

	fmt.Printf("rank %d says: %s\n", done[0].Rank, note[:done[0].Length])
	// Output:
	// write 42 is complete: hello, world
	// rank 0 says: look
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
