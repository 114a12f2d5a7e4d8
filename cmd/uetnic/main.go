// Command uetnic generates, simulates and measures an Ultra Ethernet NIC.
//
// It exits with 0 when done and verified, 1 on failure and 2 on misuse; sim exec passes on its command's code.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/uetnic/uetnic/firmware/image"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/keeper"
)

const (
	exitFailed  = 1
	exitMisused = 2
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "uetnic",
		Short:         "Generate, simulate and measure an Ultra Ethernet NIC",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newGenCommand(),
		newSynthCommand(),
		newBoardCommand(),
		newPerfCommand(),
		newCollCommand(),
		newSimCommand(),
		newInfoCommand(),
		newStatsCommand(),
		newDoctorCommand(),
		newDecodeCommand(),
		newSecretCommand(),
		newBindCommand(),
		newUnbindCommand(),
		newLinkCommand(),
		newImageCommand(),
		newFlashCommand(),
	)
	root.Flags().Bool("version", false, "print the release") // or cobra would also take -v
	root.SetFlagErrorFunc(explainNumber)
	addLogFlags(root)
	return root
}

// version is the module's, as Go recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// explainNumber says what a flag needs, where pflag would only quote strconv.
func explainNumber(_ *cobra.Command, err error) error {
	var bad *pflag.InvalidValueError
	if !errors.As(err, &bad) {
		return err
	}
	number, ok := bad.Unwrap().(*strconv.NumError) //nolint:errorlint // one that is wrapped has been explained
	if !ok {
		return err
	}
	why := map[string]string{
		"ParseFloat": "it must be a plain number, without a unit or %",
		"ParseUint":  "it must be a whole number from 0 up",
		"ParseBool":  "it must be true or false",
	}[number.Func]
	if errors.Is(number, strconv.ErrRange) {
		why = "it is out of range"
	}
	return errors.New(strings.TrimSuffix(err.Error(), number.Error()) + cmp.Or(why, "it must be a whole number"))
}

func main() {
	image.Main()
	keeper.Main()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run executes a command line and returns the exit code.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	watchStart(root, &started)

	cmd, err := root.ExecuteContextC(ctx)
	var passed exitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &passed):
		if passed.why != nil {
			printFailure(root, stderr, passed.why.Error(), "")
		}
		return passed.code
	case ctx.Err() != nil && !errors.As(err, new(finalError)):
		printFailure(root, stderr, "interrupted", "")
		return exitFailed
	}
	why := strings.TrimSpace(err.Error())
	if started && !errors.As(err, new(misuseError)) {
		printFailure(root, stderr, why, "")
		return exitFailed
	}
	printFailure(root, stderr, why, fmt.Sprintf("Run '%s --help' for usage.\n", cmd.CommandPath()))
	return exitMisused
}

// watchStart notes when a command's RunE begins: any error before that is about the command line.
// It also makes a command that only groups others refuse to run without one of them.
func watchStart(cmd *cobra.Command, started *bool) {
	if body := cmd.RunE; body != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return body(cmd, args)
		}
	} else if cmd.HasParent() {
		cmd.FParseErrWhitelist.UnknownFlags = true // they are those of a command that is missing or misspelt
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := cobra.NoArgs(cmd, args); err != nil {
				return err
			}
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return fmt.Errorf("%s needs a command: %s", cmd.Name(), strings.Join(names, ", "))
		}
	}
	for _, sub := range cmd.Commands() {
		watchStart(sub, started)
	}
}

// A finalError is worth telling even after a signal, which is how a server is meant to end.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// An exitError passes on the exit code of another program.
type exitError struct {
	code int
	why  error // may be nil
}

func (e exitError) Error() string { return fmt.Sprint("exit code ", e.code) }

type misuseError struct{ error }

func (e misuseError) Unwrap() error { return e.error }

// misuse marks an error as a bad flag, argument or configuration. It keeps nil.
func misuse(err error) error {
	if err == nil {
		return nil
	}
	return misuseError{err}
}

// addJSONFlag gives a command the --json flag, which report obeys.
func addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "print one JSON object on standard output, and nothing else")
}

// report prints a command's result: object under --json, and otherwise what text writes.
func report(cmd *cobra.Command, object any, text func(io.Writer) error) error {
	asJSON, err := cmd.Flags().GetBool("json")
	if err != nil {
		return err
	}
	if !asJSON {
		return text(cmd.OutOrStdout())
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

// addConfigFlag gives a command the --config flag, which readConfig obeys.
func addConfigFlag(cmd *cobra.Command) {
	cmd.Flags().String("config", "", "read the core's options from this TOML `FILE` (default: the 512-bit core with TSS)")
}

// readConfig returns the options that --config names, or else the defaults.
func readConfig(cmd *cobra.Command) (hdlgen.Config, error) {
	flag := cmd.Flags().Lookup("config")
	if !flag.Changed {
		return hdlgen.DefaultConfig(), nil
	}
	if flag.Value.String() == "" {
		return hdlgen.Config{}, misuse(errors.New("--config needs the name of a file"))
	}
	c, err := hdlgen.ReadConfig(flag.Value.String())
	return c, misuse(err)
}
