package main

import (
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/firmware/image"
	"github.com/uetnic/uetnic/internal/atomicfile"
)

const longestScript = 1 << 20

type imageFlags struct {
	out, modules, run string
	load, files       []string
}

func newImageCommand() *cobra.Command {
	var f imageFlags
	cmd := &cobra.Command{
		Use:   "image --out FILE",
		Short: "Write an initramfs that boots a server into a shell with its cards bound",
		Example: "  uetnic image --out uetnic.cpio.gz\n" +
			"  uetnic image --out uetnic.cpio --modules /lib/modules/6.1.0-9-amd64 --load igb --run start.sh",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.write(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write to this `FILE`, compressed if its name ends in .gz")
	flags.StringVar(&f.modules, "modules", "", "take modules from this `DIR` of the kernel that will boot it, or none (default: the running kernel's)")
	flags.StringArrayVar(&f.load, "load", nil, "also load this `MODULE`, such as a management NIC's; parameters may follow its name; repeatable")
	flags.StringArrayVar(&f.files, "file", nil, "add a file as `SOURCE[:PATH]`, by default in /root; repeatable")
	flags.StringVar(&f.run, "run", "", "run this shell script `FILE` before the prompt")
	addJSONFlag(cmd)
	return cmd
}

func (f imageFlags) write(cmd *cobra.Command) error {
	cfg, err := f.config(cmd)
	if err != nil {
		return misuse(err)
	}
	create := atomicfile.Create
	for _, source := range cfg.Files {
		if info, err := os.Stat(source); err == nil && info.Mode()&0o044 == 0 {
			create = atomicfile.CreatePrivate // it may be a secret
		}
	}
	file, err := create(f.out)
	if err != nil {
		return misuse(err)
	}
	defer file.Abort()
	counted := &countingWriter{Writer: file}
	if strings.HasSuffix(f.out, ".gz") {
		compressed := gzip.NewWriter(counted)
		if err = image.Write(compressed, cfg); err == nil {
			err = compressed.Close()
		}
	} else {
		err = image.Write(counted, cfg)
	}
	if err != nil && !counted.begun {
		return misuse(err)
	}
	if err := cmp.Or(err, cmd.Context().Err()); err != nil {
		return err
	}
	if err := file.Commit(); err != nil || isStream(cmd.OutOrStdout(), f.out) {
		return err
	}
	result := struct {
		File    string `json:"file"`
		Bytes   int64  `json:"bytes"`
		Modules string `json:"modules"`
	}{f.out, counted.bytes, cfg.Modules}
	return report(cmd, result, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Wrote %s, %d bytes, with modules from %s.\n", f.out, counted.bytes, cmp.Or(cfg.Modules, "nowhere"))
		return err
	})
}

func (f imageFlags) config(cmd *cobra.Command) (image.Config, error) {
	cfg := image.Config{Modules: f.modules, Load: f.load, Files: map[string]string{}}
	if f.out == "" {
		return cfg, errors.New("--out must name the file to write")
	}
	switch f.modules {
	case "none":
		cfg.Modules = ""
	case "":
		var running unix.Utsname
		if err := unix.Uname(&running); err != nil {
			return cfg, err
		}
		cfg.Modules = "/lib/modules/" + unix.ByteSliceToString(running.Release[:])
		if _, err := os.Stat(cfg.Modules); err != nil {
			return cfg, fmt.Errorf("the running kernel has no modules, so --modules must name those of the kernel to boot: %w", err)
		}
	}
	inputs := []string{"/proc/self/exe"}
	for _, file := range f.files {
		source, name := file, "/root/"+filepath.Base(file)
		if i := strings.LastIndex(file, ":/"); i >= 0 {
			source, name = file[:i], file[i+1:]
		}
		if _, twice := cfg.Files[name]; twice {
			return cfg, fmt.Errorf("--file gives %s twice", name)
		}
		cfg.Files[name], inputs = source, append(inputs, source)
	}
	if cmd.Flags().Changed("run") {
		script, err := readInput(cmd.Context(), "run", f.run, longestScript)
		if err != nil {
			return cfg, err
		}
		cfg.Run, inputs = string(script), append(inputs, f.run)
	}
	for _, input := range inputs {
		if sameFile(input, f.out) {
			return cfg, fmt.Errorf("--out would replace %s, which goes in the image", f.out)
		}
	}
	return cfg, nil
}

type countingWriter struct {
	io.Writer
	begun bool
	bytes int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.begun, c.bytes = true, c.bytes+int64(n)
	return n, err
}
