package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/keeper"
	"github.com/uetnic/uetnic/internal/simexec"
	"github.com/uetnic/uetnic/internal/units"
)

// execFlags describe a rack, and the settings that its FEP file gives every client.
type execFlags struct {
	serveFlags
	congestion congestionFlags
	tss        choice
	mtu        units.Size
	keylog     string
}

func newExecCommand() *cobra.Command {
	flags := execFlags{tss: oneOf("on", "off"), mtu: driver.DefaultMTU}
	cmd := &cobra.Command{
		Use:   "exec [flags] -- COMMAND [ARGUMENT...]",
		Short: "Run an MPI job or any other command on simulated cards",
		Long: `Run an MPI job or any other command on simulated cards.

The command runs once. Its environment names the cards, a fresh secret and the
libfabric provider, and keeps MPI from bypassing them; a variable that is already set wins.
Afterwards each card's traffic is printed, and nothing of the run is left.
The exit code is the command's. With --json the command's output goes to standard error.
Faults are fractions of frames, from 0 to 1, and strike on the way out of the switch.`,
		Example: `  uetnic sim exec -n 4 -- mpirun -n 4 ./app
  uetnic sim exec --loss 0.01 -- fi_info
  uetnic sim exec -n 2 --planes 2 --link plane1=down@1M -- mpirun -n 2 ./app`,
		RunE: func(cmd *cobra.Command, args []string) error { return runExec(cmd, &flags, args) },
	}
	set := cmd.Flags()
	set.SetInterspersed(false) // flags after the command's name are its own
	set.IntVarP(&flags.cards, "cards", "n", 2, "make `N` cards on each plane: one for each rank")
	flags.register(cmd)
	flags.congestion.register(cmd)
	set.Var(&flags.tss, "tss", "encrypt with AES-256-GCM; when off, packets carry a CRC")
	set.Var(&flags.mtu, "mtu", "payload bytes in a full packet: 1024, 2048, 4096 or 8192")
	set.StringVar(&flags.keylog, "keylog", "", "write the keys that decrypt the capture to `FILE`")
	return cmd
}

// run turns the flags into what package simexec takes, but for the files.
func (f *execFlags) run(cmd *cobra.Command, command []string) (cfg simexec.Config, err error) {
	cfg = simexec.Config{Command: command, Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Log: logrus.StandardLogger()}
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		cfg.Stdout = cfg.Stderr
	}
	if err := (&cardFlags{tss: f.tss, mtu: f.mtu}).check(cmd.Flags().Changed); err != nil {
		return cfg, err
	}
	if cfg.Rack, err = f.config(cmd, "-n"); err != nil {
		return cfg, err
	}
	if cfg.Fabric.Congestion, err = f.congestion.read(); err != nil {
		return cfg, err
	}
	if cfg.Fabric.Protection, err = protection(f.tss, cfg.Rack.Core); err != nil {
		return cfg, err
	}
	cfg.Fabric.Network = uet.Network{MTU: int(min(f.mtu, math.MaxInt))}
	return cfg, cfg.Validate()
}

// createFiles starts the captures, so that one which cannot be written stops the run before it begins.
func (f *execFlags) createFiles(cfg *simexec.Config) (runFiles, error) {
	files, err := f.serveFlags.createFiles(&cfg.Rack)
	if err == nil && f.keylog != "" {
		var file *atomicfile.File
		if file, err = atomicfile.CreatePrivate(f.keylog); err == nil {
			files.keylog = &output{File: file}
			cfg.KeyLog = files.keylog
		}
	}
	for path, file := range map[string]*output{f.pcap: files.pcap, f.keylog: files.keylog} {
		if file != nil && file.Name() != path { // a pipe or device is written in place
			cfg.Litter = append(cfg.Litter, file.Name())
		}
	}
	return files, err
}

func runExec(cmd *cobra.Command, flags *execFlags, command []string) error {
	cfg, err := flags.run(cmd, command)
	if err != nil {
		return misuse(err)
	}
	files, err := flags.createFiles(&cfg)
	defer files.abort()
	if err != nil {
		return misuse(err)
	}
	ctx, stop := untilSignal(cmd.Context())
	defer stop()

	outcome, err := simexec.Run(ctx, cfg, func() error { return files.commit(nil) })
	if refusal := (keeper.StartError{}); errors.As(err, &refusal) {
		return exitError{refusal.Code(), err}
	}
	if outcome == nil {
		return err
	}
	if err = errors.Join(err, newExecReport(cfg, outcome).print(cmd)); err != nil {
		return finalError{fmt.Errorf("%w (seed %d)", err, cfg.Rack.Seed)}
	}
	if warnOfUnmade(outcome.Unmade); outcome.ExitCode != 0 {
		return exitError{code: outcome.ExitCode}
	}
	return nil
}
