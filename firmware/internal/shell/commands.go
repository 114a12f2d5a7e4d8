// Package shell is the shell and the commands of an image. Each is the packed program under another name.
package shell

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/u-root/u-root/pkg/core"
	"github.com/u-root/u-root/pkg/core/base64"
	"github.com/u-root/u-root/pkg/core/cat"
	"github.com/u-root/u-root/pkg/core/chmod"
	"github.com/u-root/u-root/pkg/core/cp"
	"github.com/u-root/u-root/pkg/core/find"
	"github.com/u-root/u-root/pkg/core/ls"
	"github.com/u-root/u-root/pkg/core/mkdir"
	"github.com/u-root/u-root/pkg/core/mv"
	"github.com/u-root/u-root/pkg/core/rm"
	"github.com/u-root/u-root/pkg/core/shasum"
	"github.com/u-root/u-root/pkg/core/touch"
	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/interp"
)

var commands = map[string]func(args []string) error{
	"base64":   fromURoot(base64.New),
	"cat":      fromURoot(cat.New),
	"chmod":    fromURoot(chmod.New),
	"cp":       fromURoot(cp.New),
	"dmesg":    dmesg,
	"find":     fromURoot(find.New),
	"grep":     grep,
	"kill":     kill,
	"ls":       fromURoot(ls.New),
	"lspci":    lspci,
	"mkdir":    fromURoot(mkdir.New),
	"mv":       fromURoot(mv.New),
	"net":      network,
	"poweroff": stopMachine(unix.LINUX_REBOOT_CMD_POWER_OFF),
	"ps":       ps,
	"reboot":   stopMachine(unix.LINUX_REBOOT_CMD_RESTART),
	"rm":       fromURoot(rm.New),
	"shasum":   fromURoot(shasum.New),
	"sleep":    sleep,
	"touch":    fromURoot(touch.New),
}

func fromURoot(command func() core.Command) func([]string) error {
	return func(args []string) error { return command().Run(args...) }
}

// Commands lists the names that Run knows.
func Commands() []string { return slices.Sorted(maps.Keys(commands)) }

// A usage is the error of a command that was misused: the arguments that it takes.
type usage string

func (u usage) Error() string { return string(u) }

// Run runs a command, and returns its exit code.
func Run(name string, args []string) int {
	var status interp.ExitStatus
	switch err := commands[name](args); {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case errors.As(err, new(usage)):
		fmt.Fprintln(os.Stderr, "usage:", name, err)
		return 2
	case errors.Is(err, flag.ErrHelp):
		return 2
	default:
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		return 1
	}
}

// The shell lists the commands, so it cannot be in their initializer.
func init() { commands["sh"] = sh }
