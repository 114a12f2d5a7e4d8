// Example is a job in which each rank writes a greeting into the memory of the next.
//
//	go build -o ring ./host/job/example
//	uetnic sim exec -n 3 -- mpirun -n 3 ./ring
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/uetnic/uetnic/host/job"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
)

func main() {
	ctx := context.Background()
	j, err := job.Join(ctx, job.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if err := greet(ctx, j); err != nil {
		_ = j.Abort(err) // Close returns it, here and on all other ranks
	}
	if err := j.Close(ctx); err != nil {
		log.Fatal(err)
	}
}

func greet(ctx context.Context, j *job.Job) error {
	cards, err := j.Open(ctx, uet.EndpointConfig{}, stripe.Config{})
	if err != nil {
		return err
	}
	inbox := make([]byte, 100)
	region, err := cards.Register(inbox, uet.RemoteWrite)
	if err != nil {
		return err
	}
	own, err := region.Key().MarshalBinary()
	if err != nil {
		return err
	}
	keys, err := j.AllGather(ctx, own)
	if err != nil {
		return err
	}

	greeting := fmt.Appendf(nil, "hello from rank %d", j.Rank())
	write := stripe.Write{To: (j.Rank() + 1) % j.Size(), Data: greeting, Notice: uint32(len(greeting)), Flags: stripe.Notify}
	if err := write.Key.UnmarshalBinary(keys[write.To]); err != nil {
		return err
	}
	if _, err := cards.Write(write); err != nil {
		return err
	}
	done := make([]stripe.Completion, 1)
	for range 2 { // the write's completion, and the notice of the previous rank's
		if _, err := cards.Wait(done, time.Minute); err != nil {
			return err
		}
		if c := done[0]; c.Err != nil {
			return c.Err
		} else if c.Kind == stripe.KindNotice {
			fmt.Printf("rank %d of %d got %q\n", j.Rank(), j.Size(), inbox[:c.Notice])
		}
	}
	return nil
}
