package main

import (
	"fmt"
	"io"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"
)

// addLogFlags gives all commands --log-level and --log-format, which set up logrus's standard logger.
func addLogFlags(root *cobra.Command) {
	level, format := oneOf("info", "debug", "warn", "warning", "error"), oneOf("text", "json")
	root.PersistentFlags().Var(&level, "log-level", "log only from this `LEVEL` up: debug, info, warn or error")
	root.PersistentFlags().Var(&format, "log-format", "the `FORMAT` of logs on standard error: text or json")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		threshold, err := logrus.ParseLevel(level.value)
		logrus.SetLevel(threshold)
		logrus.SetOutput(cmd.ErrOrStderr())
		logrus.SetFormatter(&logrus.TextFormatter{FullTimestamp: true})
		if format.value == "json" {
			logrus.SetFormatter(new(logrus.JSONFormatter))
		}
		return err
	}
}

// printFailure writes why the program ends, with a hint for people if there is one. No level hides it.
func printFailure(root *cobra.Command, stderr io.Writer, why, hint string) {
	if root.PersistentFlags().Lookup("log-format").Value.String() != "json" {
		fmt.Fprintf(stderr, "uetnic: %s\n%s", why, hint)
		return
	}
	log := logrus.New()
	log.Out, log.Formatter = stderr, new(logrus.JSONFormatter)
	log.Error(why)
}
