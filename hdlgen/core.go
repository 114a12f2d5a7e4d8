package hdlgen

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

func buildCore(top *hdl.Module, p arch.Params) {}
