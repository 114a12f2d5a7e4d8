package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/decode"
	"github.com/uetnic/uetnic/internal/dissector"
	"github.com/uetnic/uetnic/wire"
)

type decodeFlags struct {
	decode.Options
	keyLog, dissector string
	trimmed           []uint
}

func newDecodeCommand() *cobra.Command {
	var f decodeFlags
	cmd := &cobra.Command{
		Use:   "decode FILE",
		Short: "Print the UET headers in a capture, or write a dissector for Wireshark",
		Long: `Print the UET headers in a pcap or pcapng file, and check each frame's CRC or ICV.
The file may be gzipped, and - is standard input.

Every frame is printed. The exit code is then 1 if any failed its check, was malformed, or had no key in the key log.`,
		Example: `  uetnic decode run.pcap --keylog run.keys
  uetnic decode run.pcapng -v --no-crc --port 49150
  uetnic decode --dissector uetnic.lua && tshark -X lua_script:uetnic.lua -r run.pcap`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.complete(cmd, args); err != nil {
				return misuse(err)
			}
			if f.dissector != "" {
				return writeDissector(cmd, f.dissector, f.Parser)
			}
			return printCapture(cmd, args[0], f.Options)
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&f.Verbose, "verbose", "v", false, "print every field")
	flags.BoolVar(&f.Data, "data", false, "print the payloads too")
	flags.StringVar(&f.keyLog, "keylog", "", "check and decrypt sealed frames with the keys in this `FILE`")
	flags.Uint16Var(&f.Parser.Port, "port", wire.UDPPort, "the UDP destination `PORT` of UET")
	flags.Uint8Var(&f.Parser.Protocol, "protocol", 0, "the IP protocol `NUMBER` of UET without UDP (default: none)")
	flags.BoolVar(&f.Parser.NoCRC, "no-crc", false, "frames without TSS have no CRC either")
	flags.UintSliceVar(&f.trimmed, "trimmed-dscp", []uint{wire.DSCPTrimmed, wire.DSCPTrimmedLastHop}, "the `DSCPS` that mark a trimmed frame")
	flags.StringVar(&f.dissector, "dissector", "", "write a Lua dissector for Wireshark to this `FILE`, and read no capture")
	addJSONFlag(cmd)
	return cmd
}

// complete checks the command line and fills in the options.
func (f *decodeFlags) complete(cmd *cobra.Command, args []string) (err error) {
	const maxDSCP = 63
	given := cmd.Flags().Changed
	switch {
	case given("keylog") && f.keyLog == "":
		return errors.New("--keylog needs the name of a file")
	case given("dissector") && !strings.EqualFold(filepath.Ext(f.dissector), ".lua"):
		// Wireshark loads no other plugin, and `--dissector run.pcap` must not replace a capture.
		return fmt.Errorf("--dissector names the file to write, which must end in .lua; got %q", f.dissector)
	case given("dissector") && (len(args) > 0 || given("keylog") || f.Verbose || f.Data):
		return errors.New("--dissector only writes the dissector: it takes no capture, --keylog, --verbose or --data")
	case !given("dissector") && len(args) != 1:
		return fmt.Errorf("decode needs one capture file, but got %d", len(args))
	case f.Parser.Port == 0:
		return errors.New("--port must be from 1 to 65535")
	case f.Parser.Protocol == wire.ProtocolUDP:
		return errors.New("--protocol is for UET without UDP; for UDP use --port")
	}
	for _, dscp := range f.trimmed {
		if dscp > maxDSCP {
			return fmt.Errorf("--trimmed-dscp has %d, but a DSCP is at most %d", dscp, maxDSCP)
		}
		f.Parser.TrimmedDSCPs = append(f.Parser.TrimmedDSCPs, uint8(dscp))
	}
	if f.JSON, err = cmd.Flags().GetBool("json"); err == nil && f.keyLog != "" {
		f.Keys, err = readKeyLog(f.keyLog)
	}
	return err
}

func readKeyLog(path string) (wire.KeyLog, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--keylog: %w", err)
	}
	defer func() { _ = file.Close() }()
	log, err := wire.ReadKeyLog(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(log) == 0 {
		return nil, fmt.Errorf("%s: the key log holds no keys", path)
	}
	return log, nil
}

func printCapture(cmd *cobra.Command, path string, options decode.Options) error {
	in := cmd.InOrStdin()
	if path == "-" {
		path = "standard input"
	} else {
		file, err := os.Open(path)
		if err != nil {
			return misuse(err)
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	summary, err := decode.Print(cmd.OutOrStdout(), interruptible(ctx, in), options)
	if errors.As(err, new(decode.OpenError)) {
		err = misuse(err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if summary.Frames > 0 && summary.NotUET == summary.Frames {
		logrus.Warnf("No frame goes to UDP port %d. If this fabric uses another, give --port or --protocol.", options.Parser.Port)
	}
	if summary.CRCFailed > 0 && summary.Verified == 0 {
		return fmt.Errorf("%w. If this fabric sends no CRC, give --no-crc", summary.Err())
	}
	return summary.Err()
}

// interruptible returns a reader that fails once ctx is done, even while r is blocked.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func writeDissector(cmd *cobra.Command, path string, parser wire.Parser) error {
	lua, err := dissector.Generate(parser)
	if err != nil {
		return err
	}
	if err := atomicfile.WriteFile(path, lua); err != nil {
		return misuse(err)
	}
	result := struct {
		File     string `json:"file"`
		Protocol string `json:"protocol"`
	}{path, dissector.Protocol}
	return report(cmd, result, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Wrote %s. Load it with -X lua_script:FILE, or put it in Wireshark's personal Lua plugins folder.\n", path)
		return err
	})
}
