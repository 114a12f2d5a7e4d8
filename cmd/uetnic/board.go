package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/board"
	"github.com/uetnic/uetnic/internal/tools"
)

const mostJobs = 64

type boardFlags struct {
	shell, out        string
	jobs              int
	anyShell, noBuild bool
}

func newBoardCommand() *cobra.Command {
	var f boardFlags
	cmd := &cobra.Command{
		Use:   "board NAME --shell DIR --out DIR",
		Short: "Write a board's Vivado project, and build it if Vivado is there",
		Long: fmt.Sprintf(`Write the project for a board (%s) against your copy of Corundum, at commit %.8s.

If vivado is on the PATH, or UETNIC_VIVADO names it, build the bitstream too, which may take hours.
A build that misses timing fails. A good one leaves uetnic.bit and %s.`, strings.Join(board.Names(), " or "), board.ShellCommit, board.ManifestName),
		Example:   "  uetnic board u50 --shell corundum --out u50",
		ValidArgs: board.Names(),
		RunE:      f.run,
	}
	cmd.Flags().StringVar(&f.shell, "shell", "", "the top `DIR` of Corundum, which is only read")
	cmd.Flags().StringVar(&f.out, "out", "", "write to this `DIR`, which must be new or empty, or hold the same project")
	cmd.Flags().IntVar(&f.jobs, "jobs", 4, "let Vivado have `N` runs at once")
	cmd.Flags().BoolVar(&f.anyShell, "any-shell", false, "accept a changed Corundum, if its application's ports and parameters are the same")
	cmd.Flags().BoolVar(&f.noBuild, "no-build", false, "only write the project")
	addJSONFlag(cmd)
	return cmd
}

func (f *boardFlags) check(args []string) (b board.Board, err error) {
	if len(args) != 1 {
		return b, fmt.Errorf("name one board: %s", strings.Join(board.Names(), " or "))
	}
	switch b, err = board.Load(args[0]); {
	case err != nil:
	case f.shell == "":
		err = errors.New("--shell must name the top folder of a copy of Corundum")
	case f.out == "":
		err = errors.New("--out must name the folder to write to")
	case f.jobs < 1 || f.jobs > mostJobs:
		err = fmt.Errorf("--jobs is %d, but must be from 1 to %d", f.jobs, mostJobs)
	}
	return b, err
}

// findVivado returns "" if there is none to run.
func (f *boardFlags) findVivado() (string, error) {
	if f.noBuild {
		return "", nil
	}
	path, err := tools.Find("vivado")
	if os.Getenv("UETNIC_VIVADO") == "" {
		return path, nil
	}
	return path, err
}

func (f *boardFlags) run(cmd *cobra.Command, args []string) error {
	b, err := f.check(args)
	if err != nil {
		return misuse(err)
	}
	vivado, err := f.findVivado()
	if err != nil {
		return misuse(err)
	}
	project, err := b.Project(f.shell, f.anyShell)
	if errors.Is(err, board.ErrShellVersion) {
		err = fmt.Errorf("%w; check that out, or pass --any-shell", err)
	}
	if err != nil {
		return misuse(err)
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if err := project.Write(f.out); err != nil {
		return err
	}
	result := boardResult{Dir: f.out, Identity: project.Identity, asked: !f.noBuild}
	if vivado != "" {
		if result.Manifest, err = project.Build(cmd.Context(), vivado, f.out, f.jobs, cmd.ErrOrStderr()); err != nil {
			return err
		}
		result.Built = true
	}
	return report(cmd, result, result.print)
}

// boardResult is the JSON of board.
type boardResult struct {
	board.Identity
	Dir      string          `json:"dir"`
	Built    bool            `json:"built"`
	Manifest *board.Manifest `json:"manifest,omitempty"`

	asked bool // for a build
}

func (r boardResult) print(w io.Writer) error {
	next := ""
	if m := r.Manifest; m != nil {
		next = fmt.Sprintf("Vivado %s built %s, with %v ns of setup slack.\n", m.Tool, filepath.Join(r.Dir, m.Bitstream), m.SetupSlack)
	} else if r.asked {
		next = "Vivado was not found, so there is no bitstream. Put it on the PATH, or set UETNIC_VIVADO, and run this again.\n"
	}
	_, err := fmt.Fprintf(w, "The project for %s, design %.8s, is in %s.\n%s", r.Board, r.Design, r.Dir, next)
	return err
}
