package shell

import (
	"bufio"
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
	"mvdan.cc/sh/v3/syntax"
)

const stdin = 0

func onTerminal() bool { return term.IsTerminal(stdin) }

// A prompt reads commands, with editing and history on a terminal.
type prompt struct {
	keys   keyboard
	editor *term.Terminal
	lines  *bufio.Reader // without a terminal
}

func newPrompt() *prompt {
	if !onTerminal() {
		return &prompt{lines: bufio.NewReader(os.Stdin)}
	}
	p := new(prompt)
	p.editor = term.NewTerminal(&p.keys, "")
	return p
}

// readStatements reads lines until no statement is left open. Ctrl-C drops them.
func (p *prompt) readStatements(label string) (script string, err error) {
	for {
		line, err := p.readLine(label)
		if err != nil || p.keys.interrupted {
			p.keys.interrupted = false
			return "", err
		}
		script += line + "\n"
		if _, err := parse(script); !syntax.IsIncomplete(err) && !endsInEscape(line) {
			return script, nil
		}
		label = "> "
	}
}

func endsInEscape(line string) (escaped bool) {
	for _, c := range line {
		escaped = c == '\\' && !escaped
	}
	return escaped
}

func (p *prompt) readLine(label string) (string, error) {
	if p.editor == nil {
		line, err := p.lines.ReadString('\n')
		if err == nil {
			line = line[:len(line)-1]
		} else if line != "" {
			err = nil
		}
		return line, err
	}
	cooked, err := term.MakeRaw(stdin)
	if err != nil {
		return "", err
	}
	if err := keepNewlines(); err != nil {
		return "", err
	}
	if width, height, err := term.GetSize(stdin); err == nil && width > 0 { // a serial line has no size
		_ = p.editor.SetSize(width, height)
	}
	p.editor.SetPrompt(label)
	line, err := p.editor.ReadLine()
	return line, errors.Join(err, term.Restore(stdin, cooked))
}

// keepNewlines lets background jobs and init print whole lines while the terminal is raw.
func keepNewlines() error {
	state, err := unix.IoctlGetTermios(stdin, unix.TCGETS)
	if err != nil {
		return err
	}
	state.Oflag |= unix.OPOST
	return unix.IoctlSetTermios(stdin, unix.TCSETS, state)
}

// A keyboard gives the editor one key at a time, which leaves what is typed ahead to
// the command that it is for. The editor would take Ctrl-C for the end of input.
type keyboard struct{ interrupted bool }

func (k *keyboard) Read(p []byte) (int, error) {
	const ctrlC, dropLine = 3, "\x05\x15\r" // go to the end, erase to the start, enter
	n, err := io.ReadFull(os.Stdin, p[:1])
	if n == 1 && p[0] == ctrlC {
		k.interrupted = true
		n = copy(p, dropLine)
	}
	return n, err
}

func (*keyboard) Write(p []byte) (int, error) { return os.Stdout.Write(p) }
