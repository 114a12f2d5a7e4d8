package coll_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/uetnic/uetnic/host/coll"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/sim"
)

func Example() {
	ctx := context.Background()
	cards, err := sim.NewPlanes(ctx, 3, 1, sim.Config{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	groups, err := cards.Groups(stripe.Config{})
	if err != nil {
		log.Fatal(err)
	}
	err = cards.Run(func(rank int) error {
		comm, err := coll.New(ctx, groups[rank], coll.Config{})
		if err != nil {
			return err
		}
		gradient := []float32{float32(rank), 10}
		err = comm.AllReduce(ctx, coll.Bytes(gradient), coll.Bytes(gradient), coll.Float32, coll.Sum)
		fmt.Println(gradient)
		return errors.Join(err, comm.Close(ctx))
	})
	if err := errors.Join(err, cards.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [3 30]
	// [3 30]
	// [3 30]
}
