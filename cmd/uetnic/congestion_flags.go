package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/uet"
)

// congestionFlags are --cc and --spray.
type congestionFlags struct{ algorithm, spraying choice }

func (f *congestionFlags) register(cmd *cobra.Command) {
	f.algorithm, f.spraying = oneOf("nscc", "rccc", "both", "fixed"), oneOf("recycle", "oblivious", "single")
	cmd.Flags().Var(&f.algorithm, "cc", "congestion control: by network signals, by receiver credit, by both, or a fixed window")
	cmd.Flags().Var(&f.spraying, "spray", "choose each packet's path: prefer those that come back unmarked, use all evenly, or keep to one")
}

func (f *congestionFlags) read() (uet.Congestion, error) {
	algorithm, algorithmErr := uet.ParseAlgorithm(f.algorithm.value)
	spraying, sprayingErr := uet.ParseSpraying(f.spraying.value)
	return uet.Congestion{Algorithm: algorithm, Spraying: spraying}, errors.Join(algorithmErr, sprayingErr)
}
