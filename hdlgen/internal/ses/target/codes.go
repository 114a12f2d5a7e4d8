package target

import (
	"fmt"
	"strings"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/wire"
)

// wireCode is a number of the protocol that has a name, such as BAD_MKEY.
type wireCode interface {
	~uint8
	fmt.Stringer
}

// namedCode is a code as a parameter of the design: BAD_MKEY with the prefix Rc is RcBadMkey.
func namedCode[C wireCode](prefix string, width int, code C) hdl.UInt {
	name := prefix
	for _, word := range strings.Split(code.String(), "_") {
		name += word[:1] + strings.ToLower(word[1:])
	}
	return hdl.Named(name, width, code)
}

// among reports whether a field holds one of the codes.
func among[C wireCode](prefix string, field hdl.UInt, codes ...C) hdl.Bit {
	found := hdl.False
	for _, code := range codes {
		found = found.Or(field.Eq(namedCode(prefix, field.Width(), code)))
	}
	return found
}

func returnCode(code wire.ReturnCode) hdl.UInt { return namedCode("Rc", 6, code) }
