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

	// Data of more than 64 bytes would need a region of its own, in From.
	_, err = sender.Write(uet.Write{To: peer, Data: []byte("world"), Key: region.Key(), Offset: 7, Context: 42})
	check(err)
	done := make([]uet.Completion, 1)
	_, err = sender.Wait(done, time.Millisecond)
	check(err)
	check(done[0].Err)

	fmt.Printf("write %d is complete: %s\n", done[0].Context, inbox)
	// Output: write 42 is complete: hello, world
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
