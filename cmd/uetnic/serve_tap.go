package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/serve"
	"github.com/uetnic/uetnic/internal/tap"
)

// serveTAP is the part of sim serve that joins the switch to this host's network stack.
type serveTAP struct{ name string }

func (s *serveTAP) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.name, "tap", "", "plug the TAP device `NAME` into the switch, and make it if there is none")
}

func (s *serveTAP) check(cmd *cobra.Command, _ int) error {
	if !cmd.Flags().Changed("tap") {
		return nil
	}
	return tap.CheckName(s.name)
}

func (s *serveTAP) attach(_ *cobra.Command, rack *serve.Rack, out *serveReport) (func(context.Context) error, error) {
	if s.name == "" {
		return nil, nil
	}
	device, err := tap.Open(s.name)
	if err != nil {
		return nil, err
	}
	// Like any port, this one loses frames while it is down or overrun. A write never waits.
	port, err := rack.AddPort(func(frame []byte) { _, _ = device.Write(frame) })
	if err != nil {
		return nil, errors.Join(err, device.Close())
	}
	out.TAP = s.name
	out.lines = append(out.lines, fmt.Sprintf("%s is on the switch. Give it an address, and set it up.", s.name))
	return func(ctx context.Context) error {
		context.AfterFunc(ctx, func() { _ = device.Close() })
		frame := make([]byte, serve.MaxFrame+1)
		for {
			n, err := device.Read(frame)
			if err != nil {
				return cmp.Or(ctx.Err(), fmt.Errorf("the TAP device has gone: %w", err))
			}
			_ = port.Send(frame[:n])
		}
	}, nil
}
