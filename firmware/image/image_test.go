package image_test

import (
	"bytes"
	"compress/gzip"
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/u-root/u-root/pkg/cpio"

	"github.com/uetnic/uetnic/firmware/image"
	"github.com/uetnic/uetnic/internal/tools"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, file string, data []byte) string {
	must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(t, os.WriteFile(file, data, 0o644))
	must(t, os.Chmod(file, 0o644)) // whatever the umask
	return file
}

func compile(t *testing.T, source string, flags ...string) string {
	compiler, err := tools.Find("c++")
	must(t, err)
	file := filepath.Join(t.TempDir(), "out")
	cmd := exec.CommandContext(t.Context(), compiler, append(flags, "-x", "c", "-o", file, "-")...)
	cmd.Stdin = strings.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return file
}

// newKernel unpacks a kernel's package. Each of its modules has a .modinfo, with | between fields.
func newKernel(t *testing.T) string {
	blank := strings.Repeat("#", 100)
	object, err := os.ReadFile(compile(t, `__attribute__((section(".modinfo"))) char info[] = "`+blank+`";`, "-c"))
	must(t, err)
	root := t.TempDir()
	dir := filepath.Join(root, "lib/modules/6.1.0")
	put(t, filepath.Join(dir, "modules.builtin"), []byte("kernel/virt/irqbypass.ko\nkernel/net/built-in.ko\n"))
	put(t, filepath.Join(dir, "kernel/text.ko"), []byte("not an object, though long enough for a header"))
	for file, info := range map[string]string{
		"kernel/vfio/vfio.ko":                 "depends=|softdep=post: vfio_iommu_type1 unwanted",
		"kernel/vfio/vfio_iommu_type1.ko":     "depends=vfio",
		"kernel/vfio/pci/vfio-pci.ko":         "license=GPL|depends=vfio-pci-core,vfio",
		"kernel/vfio/pci/vfio-pci-core.ko.gz": "depends=irqbypass,vfio",
		"kernel/net/nic.ko":                   "depends=unwanted",
		"updates/nic.ko":                      "softdep=pre: phy absent",
		"kernel/net/phy.ko":                   "",
		"kernel/unwanted.ko":                  "",
		"kernel/orphan.ko":                    "depends=absent",
		"kernel/hen.ko":                       "depends=egg",
		"kernel/egg.ko":                       "depends=hen",
	} {
		fields := strings.ReplaceAll(info+strings.Repeat("|", len(blank)-len(info)), "|", "\x00")
		data := bytes.Replace(object, []byte(blank), []byte(fields), 1)
		if path.Ext(file) == ".gz" {
			var b bytes.Buffer
			w := gzip.NewWriter(&b)
			_, err := w.Write(data)
			must(t, err)
			must(t, w.Close())
			data = b.Bytes()
		}
		put(t, filepath.Join(dir, file), data)
	}
	return root
}

// unpack gives the contents of each entry, and checks that its folder came first.
func unpack(t *testing.T, archive []byte) map[string]string {
	records, err := cpio.ReadAllRecords(cpio.Newc.Reader(bytes.NewReader(archive)))
	must(t, err)
	files := map[string]string{"/": ""}
	for _, r := range records {
		if _, ok := files[path.Dir("/"+r.Name)]; !ok {
			t.Errorf("%s comes before its folder", r.Name)
		}
		data, err := io.ReadAll(io.NewSectionReader(r, 0, int64(r.FileSize)))
		must(t, err)
		files["/"+r.Name] = string(data)
	}
	return files
}

func TestAnImageHoldsWhatItNeedsAndIsReproducible(t *testing.T) {
	binary, notes := compile(t, "int main(void) { return 0; }"), put(t, filepath.Join(t.TempDir(), "notes"), []byte("odd"))
	cfg := image.Config{
		Binary: binary, Modules: newKernel(t), Load: []string{"nic speed=10\ndebug=1", "built_in", "vfio-pci disable_idle_d3=1"},
		Files: map[string]string{"/a/b/notes": notes, "/a-z": notes, "/bin/again": binary}, Run: "echo hello\n",
	}
	var first, second bytes.Buffer
	must(t, image.Write(&first, cfg))
	must(t, os.Chtimes(notes, time.Unix(1, 0), time.Unix(1, 0)))
	must(t, os.Chmod(notes, 0o664))
	must(t, image.Write(&second, cfg))
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("two images differ")
	}
	files := unpack(t, first.Bytes())
	for name, want := range map[string]string{
		"/init": "/bin/uetnic", "/bin/sh": "/bin/uetnic", "/a/b/notes": "odd", "/etc/uetnic/run": "echo hello\n",
		"/etc/uetnic/modules": `/lib/modules/vfio.ko
/lib/modules/vfio_iommu_type1.ko
/lib/modules/vfio_pci_core.ko
/lib/modules/vfio_pci.ko disable_idle_d3=1
/lib/modules/phy.ko
/lib/modules/nic.ko speed=10 debug=1
`,
	} {
		if files[name] != want {
			t.Errorf("%s holds %q, want %q", name, files[name], want)
		}
	}
	if !strings.HasPrefix(files["/lib/modules/vfio_pci_core.ko"], elf.ELFMAG) {
		t.Error("a compressed module was not unpacked")
	}
	program, err := elf.NewFile(strings.NewReader(files["/bin/uetnic"]))
	must(t, err)
	loader, err := program.Section(".interp").Data()
	must(t, err)
	needed, err := program.ImportedLibraries()
	must(t, err)
	for _, library := range append(needed, strings.TrimRight(string(loader), "\x00")) {
		found := false
		for name, data := range files {
			found = found || strings.HasSuffix(name, library) && strings.HasPrefix(data, elf.ELFMAG)
		}
		if !found {
			t.Errorf("%s is missing", library)
		}
	}
}

func TestWhatCannotBootIsRefusedBeforeAnyByte(t *testing.T) {
	kernel, notes := newKernel(t), put(t, filepath.Join(t.TempDir(), "notes"), nil)
	two := t.TempDir()
	put(t, filepath.Join(two, "6.1/modules.builtin"), nil)
	put(t, filepath.Join(two, "6.2/modules.builtin"), nil)
	load := func(module string) image.Config { return image.Config{Modules: kernel, Load: []string{module}} }
	file := func(name, source string) image.Config { return image.Config{Files: map[string]string{name: source}} }
	for want, cfg := range map[string]image.Config{
		"is not a program":              {Binary: notes},
		"the folder of modules":         {Modules: notes + ".d"},
		"modules of 2 kernels":          {Modules: two},
		"no module vfio_iommu_type1":    {Modules: filepath.Join(two, "6.1")},
		"only be loaded from a folder":  {Load: []string{"nic"}},
		"the script to run: 2:1":        {Run: "true\nfi"},
		"no module absent, and":         load("absent"),
		"absent, which orphan needs":    load("orphan"),
		"each other: hen, egg, hen":     load("hen"),
		"text.ko: bad magic":            load("text"),
		"has no name":                   load(" "),
		"give it built_in.debug=1":      load("built-in debug=1"),
		"must be the absolute path":     file("notes", notes),
		"already has /init":             file("/tmp/../init", notes),
		"already has /etc":              file("/etc", notes),
		"since /bin/sh is a file":       file("/bin/sh/x", notes),
		"since the image mounts /dev":   file("/dev/x", notes),
		"is not a regular file":         file("/x", two),
		"notes.d: no such file or dire": file("/x", notes+".d"),
	} {
		var out bytes.Buffer
		if err := image.Write(&out, cfg); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want an error with %q", err, out.Len(), want)
		}
	}
}
