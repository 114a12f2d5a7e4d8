package activity

import (
	"slices"
	"strings"
)

// A token is a word, a string or one other character of C++. Spaces are tokens too, so that
// joining tokens gives the code back; comments are dropped.
type token struct {
	text   string
	member bool      // text followed a way of naming the model, which is dropped
	v      *variable // what it names, once that is known
}

// selves are the ways in which Verilator's versions name the model.
var selves = []string{"vlSelfRef.", "vlSelf->", "vlSymsp->TOP."}

func isWord(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func tokenize(code string) []token {
	var tokens []token
	for code != "" {
		var t token
		if i := slices.IndexFunc(selves, func(s string) bool { return strings.HasPrefix(code, s) }); i >= 0 {
			code, t.member = code[len(selves[i]):], true
		}
		n := 1
		switch {
		case strings.HasPrefix(code, "//"):
			_, code, _ = strings.Cut(code, "\n")
			continue
		case strings.HasPrefix(code, "/*"):
			_, code, _ = strings.Cut(code, "*/")
			continue
		case code[0] == ' ' || code[0] == '\n':
			code = strings.TrimLeft(code, " \n")
			tokens = append(tokens, token{text: " "})
			continue
		case code[0] == '"':
			for ; n < len(code) && code[n] != '"'; n++ {
				if code[n] == '\\' {
					n++
				}
			}
			n = min(n+1, len(code))
		case isWord(code[0]):
			for n < len(code) && isWord(code[n]) {
				n++
			}
		}
		t.text, code = code[:n], code[n:]
		tokens = append(tokens, t)
	}
	return tokens
}

func trim(tokens []token) []token {
	for len(tokens) > 0 && tokens[0].text == " " {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].text == " " {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// cut splits tokens at the first separator outside brackets, or at the bracket that closes one opened before them.
func cut(tokens []token, separator string) (before, after []token, found bool) {
	depth := 0
	for i, t := range tokens {
		if depth == 0 && t.text == separator {
			return trim(tokens[:i]), trim(tokens[i+1:]), true
		}
		switch t.text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
	return tokens, nil, false
}

// bracketed splits tokens that start with open into what that encloses and what follows.
func bracketed(tokens []token, open, closing string) (inside, after []token, found bool) {
	if tokens = trim(tokens); !startsWith(tokens, open) {
		return nil, tokens, false
	}
	return cut(tokens[1:], closing)
}

func startsWith(tokens []token, text string) bool { return len(tokens) > 0 && tokens[0].text == text }

// isPlace reports whether tokens are a variable and any indexes.
func isPlace(tokens []token) bool {
	if len(tokens) == 0 || tokens[0].v == nil {
		return false
	}
	for rest := tokens[1:]; len(rest) > 0; {
		var ok bool
		if _, rest, ok = bracketed(rest, "[", "]"); !ok {
			return false
		}
	}
	return true
}

// spell joins tokens, naming variables as the rewritten code does.
func spell(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		switch {
		case t.v != nil:
			text.WriteString(t.v.spelling())
		case t.member:
			text.WriteString("self." + t.text)
		default:
			text.WriteString(t.text)
		}
	}
	return text.String()
}
