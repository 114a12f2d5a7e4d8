package job

import (
	"context"
	"fmt"
	"testing"

	"github.com/uetnic/uetnic/host/job"
)

// outlive goes on writing while plane 1 is lost.
func outlive(ctx context.Context, j *job.Job) error {
	s, err := ring(ctx, j.Group, 6, 32<<10)
	if err != nil {
		return err
	}
	if stats := s.Stats(); stats.Losses != 1 || stats.Bytes[1] == 0 {
		return fmt.Errorf("got %+v, want plane 1 used and then lost", stats)
	}
	return nil
}

func TestAJobOutlivesAPlane(t *testing.T) {
	for _, how := range []string{"down", "silent"} {
		launch(t, onCards(t, "-n 2 --planes 2 --link plane1="+how+"@50K"), "cut", "srun 0 2", "rank 0: verified", "rank 1: verified")
	}
}
