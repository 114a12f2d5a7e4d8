package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/uet"
)

func newSecretCommand() *cobra.Command {
	create := &cobra.Command{
		Use:   "new FILE",
		Short: "Write a new random secret to FILE, and its counter to FILE.epochs",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := uet.CreateSecret(args[0]); err != nil {
				return misuse(err)
			}
			return checkSecret(cmd, args)
		},
	}
	check := &cobra.Command{
		Use:   "check FILE",
		Short: "Check a secret's file, and print the fingerprint by which hosts compare it",
		Args:  cobra.ExactArgs(1),
		RunE:  checkSecret,
	}
	addJSONFlag(create)
	addJSONFlag(check)
	cmd := &cobra.Command{Use: "secret", Short: "Make or check the secret that the hosts of a secure domain share"}
	cmd.AddCommand(create, check)
	return cmd
}

// secretInfo is the JSON of secret new and secret check.
type secretInfo struct {
	Fingerprint string `json:"fingerprint"`
	StandingKey bool   `json:"standing_key"`
	Obstacle    string `json:"standing_key_error,omitempty"`
}

// checkSecret passes a secret whose counter file is unusable, since an agreement needs none.
func checkSecret(cmd *cobra.Command, args []string) error {
	secret, err := uet.ReadSecret(args[0])
	if err != nil {
		return misuse(err)
	}
	info, standing := secretInfo{Fingerprint: secret.Fingerprint(), StandingKey: true}, "ready"
	if _, err := secret.StandingKey(); err != nil {
		info.StandingKey, info.Obstacle, standing = false, err.Error(), "none: "+err.Error()
	}
	return report(cmd, info, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "fingerprint   %s\nstanding key  %s\n", info.Fingerprint, standing)
		return err
	})
}
