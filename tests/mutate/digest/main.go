// Command digest prints a hash of the default core's logic, for tests/mutate to build with each mutant.
package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/uetnic/uetnic/hdlgen"
)

// notLogic matches what only simulation sees, and the list of unread signals, which depends on that.
var notLogic = regexp.MustCompile("(?s)`ifndef SYNTHESIS\n.*?`endif\n|assign unused_bits = [^;]*;")

func main() {
	design, err := hdlgen.Generate(hdlgen.DefaultConfig())
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	sum := sha256.New()
	for _, f := range design.Files {
		fmt.Fprintln(sum, f.Name, strings.Fields(notLogic.ReplaceAllString(f.Text, "")))
	}
	fmt.Printf("%x\n", sum.Sum(nil))
}
