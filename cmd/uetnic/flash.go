package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/firmware/flash"
)

// What flash asks of the machine. Tests replace them.
var (
	listCables = flash.Cables
	findCable  = flash.FindCable
	openCable  = flash.Cable.Open
	loadFPGA   = flash.Load
)

type flashFlags struct {
	list, scan, check bool
	cable             string
	pins              choice
	mhz               float64
	options           flash.Options
}

func newFlashCommand() *cobra.Command {
	f := flashFlags{pins: oneOf("plain", "alveo", "hs2", "hs3")}
	cmd := &cobra.Command{
		Use:   "flash FILE",
		Short: "Load a bitstream into a card's FPGA over JTAG",
		Long: "Flash loads a .bit or .bin file through an FTDI cable, after it has taken the card off the PCIe bus.\n" +
			"The design lasts until the power goes: the configuration flash is never written. It has not run on hardware.",
		Example: "  uetnic flash --list\n" +
			"  sudo uetnic flash --scan --cable FT4ABCDE\n" +
			"  sudo uetnic flash fpga.bit --cable FT4ABCDE --device 01:00.0",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := misuse(f.validate(cmd, args))
			switch {
			case err != nil:
			case f.list:
				err = printCables(cmd)
			case f.scan:
				err = f.withCable(func(c flash.Cable, usb flash.USB) error { return f.printChain(cmd, c, usb) })
			default:
				err = f.load(cmd, args[0])
			}
			if errors.Is(err, flash.ErrChoose) {
				return misuse(err)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.list, "list", false, "list the FTDI chips that could be JTAG cables, and drive none")
	flags.BoolVar(&f.scan, "scan", false, "show the devices on the cable's chain")
	flags.BoolVar(&f.check, "check", false, "only check the file")
	flags.StringVar(&f.cable, "cable", "", "the `NAME` of the cable: its serial number or USB path")
	flags.StringVarP(&f.options.Card, "device", "d", "", "the PCI `ADDRESS` of the card that the cable leads to, or none if it is not on this machine's bus")
	flags.IntVar(&f.options.Position, "position", 0, "load the FPGA at position `N` of the chain, if several fit")
	flags.Var(&f.pins, "pins", "the cable's wiring")
	flags.Float64Var(&f.mhz, "clock", 6, "the most that the JTAG clock may be, in `MHZ`, from 0.1 to 30")
	addJSONFlag(cmd)
	return cmd
}

func (f *flashFlags) validate(cmd *cobra.Command, args []string) error {
	mode, unused := "", ""
	switch {
	case f.list:
		mode, unused = "list", "scan check cable pins clock device position"
	case f.scan:
		mode, unused = "scan", "check device position"
	case f.check:
		mode, unused = "check", "cable pins clock device position"
	}
	for name := range strings.FieldsSeq(unused) {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s does not go with --%s", name, mode)
		}
	}
	switch needsFile := !f.list && !f.scan; {
	case needsFile && (len(args) == 0 || args[0] == ""):
		return errors.New("name a .bit or .bin file, or use --list or --scan")
	case !needsFile && len(args) > 0:
		return fmt.Errorf("--%s takes no file", mode)
	case !(f.mhz >= 0.1 && f.mhz <= 30):
		return fmt.Errorf("--clock is %v; it must be from 0.1 to 30 MHz", f.mhz)
	case cmd.Flags().Changed("position") && f.options.Position < 1:
		return fmt.Errorf("--position is %d; positions count from 1", f.options.Position)
	}
	f.options.Pins, f.options.Hz = f.pins.value, int(math.Round(f.mhz*1e6))
	return f.options.Validate()
}

func (f *flashFlags) withCable(use func(flash.Cable, flash.USB) error) error {
	cable, err := findCable(f.cable)
	if err != nil {
		return err
	}
	usb, err := openCable(cable)
	if err != nil {
		return err
	}
	defer func() {
		if err := usb.Close(); err != nil {
			logrus.Warn(err) // it does not undo the work
		}
	}()
	return use(cable, usb)
}

func printCables(cmd *cobra.Command) error {
	cables, err := listCables()
	if err != nil {
		return err
	}
	return report(cmd, map[string]any{"cables": append([]flash.Cable{}, cables...)}, func(w io.Writer) error {
		if len(cables) == 0 {
			_, err := fmt.Fprintln(w, "No JTAG cable is plugged in: this machine's USB has no FTDI FT232H, FT2232H or FT4232H.")
			return err
		}
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tPATH\tCHIP\tDESCRIPTION")
		for _, c := range cables {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", c.Name, c.Path, c.Chip, c.Description)
		}
		return table.Flush()
	})
}

func (f *flashFlags) printChain(cmd *cobra.Command, cable flash.Cable, usb flash.USB) error {
	chain, err := flash.Scan(usb, f.options)
	if err != nil {
		return err
	}
	object := struct {
		Cable flash.Cable `json:"cable"`
		flash.Chain
	}{cable, chain}
	return report(cmd, object, func(w io.Writer) error {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "POSITION\tIDCODE\tIR BITS\tPART")
		for _, d := range chain.Devices {
			bits := "?"
			if d.IRBits > 0 {
				bits = fmt.Sprint(d.IRBits)
			}
			fmt.Fprintf(table, "%d\t%v\t%s\t%s\n", d.Position, d.IDCODE, bits, cmp.Or(d.Part, "unknown"))
		}
		fmt.Fprintf(table, "The instruction registers measure %d bits in all.\n", chain.IRBits)
		return table.Flush()
	})
}

func (f *flashFlags) load(cmd *cobra.Command, path string) error {
	data, err := readInput(cmd.Context(), "", path, flash.MaxBytes)
	if err != nil {
		return misuse(cmp.Or(errors.Unwrap(err), err)) // without the name of a flag
	}
	b, err := flash.Parse(data)
	if err != nil {
		return misuse(fmt.Errorf("%s: %w", path, err))
	}
	what := fmt.Sprintf("%d bytes for %s", b.Bytes, b.Part)
	if b.Design != "" {
		what += fmt.Sprintf(", design %q of %s", b.Design, b.Built)
	}
	if f.check {
		return report(cmd, map[string]any{"bitstream": b}, func(w io.Writer) error {
			_, err := fmt.Fprintf(w, "%s is whole: %s.\n", path, what)
			return err
		})
	}
	return f.withCable(func(cable flash.Cable, usb flash.USB) error {
		bar := newProgress(cmd.ErrOrStderr())
		if asJSON, _ := cmd.Flags().GetBool("json"); bar.terminal && !asJSON {
			bar.doing, f.options.Progress = "loading", bar.update
		}
		result, failure := loadFPGA(cmd.Context(), usb, b, f.options)
		if bar.clear(); errors.Is(failure, flash.ErrChoose) {
			return failure
		}
		object := struct {
			Verified  bool             `json:"verified"`
			Bitstream *flash.Bitstream `json:"bitstream"`
			Cable     flash.Cable      `json:"cable"`
			flash.Result
		}{failure == nil, b, cable, result}
		err := report(cmd, object, func(w io.Writer) (err error) {
			if failure == nil {
				_, err = fmt.Fprintf(w, "Loaded %s. DONE is high, with no CRC error.\n%s\n", what, aftermath(result))
			}
			return err
		})
		if failure != nil {
			return finalError{fmt.Errorf("%w\n%s", failure, aftermath(result))}
		}
		return err
	})
}

// aftermath says what state the FPGA and the card are in, and what to do next.
func aftermath(r flash.Result) string {
	const (
		rescan = "`echo 1 | sudo tee /sys/bus/pci/rescan`"
		again  = " Load it again, or cycle the power for the image in its flash."
		lasts  = " Cycling the power brings back the image in its flash."
	)
	removed := strings.Join(r.Removed, " and ")
	text := "The FPGA was not touched."
	switch {
	case r.State == flash.Running && r.NeedsReboot:
		return "The card's host needs a warm reboot (`sudo reboot`) to find it." + lasts
	case r.State == flash.Running:
		return "The card is off the bus. Run " + rescan + " and `sudo uetnic bind`; if it does not come back, the host needs a warm reboot." + lasts
	case r.State == flash.Blank:
		text = "The FPGA is erased and runs no design." + again
	case r.State == flash.Unknown:
		text = "The FPGA may run its old design, the new one or none." + again
	case removed != "":
		return text + " " + rescan + " brings back " + removed + "."
	}
	if removed != "" {
		text += " The bus no longer has " + removed + ", so use --device none."
	}
	return text
}
