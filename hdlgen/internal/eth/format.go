package eth

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// A format is the settings that decide the layout of a frame.
type format struct {
	IPv6    hdl.Bit
	Tagged  hdl.Bit `doc:"Frames have a VLAN tag."`
	Sealed  hdl.Bit `doc:"Packets have a TSS header and an ICV."`
	Checked hdl.Bit `doc:"Packets have a CRC-32C."`
}

func formatOf(s arch.Settings) format {
	return format{IPv6: s.IPv6, Tagged: s.VLAN.Any(),
		Sealed: s.Secure(), Checked: s.Secure().Or(s.Protection.Is(int(abi.ProtectNone))).Not()}
}

// followFormat is the format in force in one direction, which holds fewer than capacity packets.
// A packet may enter only while steady holds. Pinned says that there are others beside those counted.
func followFormat(parent *hdl.Module, wanted format, enters, leaves, pinned hdl.Bit, capacity int) (mode format, steady hdl.Bit) {
	// settleCycles outlasts the stages that read a frame's header before it counts as having entered.
	const settleCycles = 4
	m := parent.Child("format", "port_format", "Follows the host's choice of headers and protection. The kinds take "+
		"paths of different lengths, so a change shuts the entrance and waits until the last packet has left.")
	wanted, enters, leaves = hdl.In(m, "wanted", wanted), hdl.In(m, "enters", enters), hdl.In(m, "leaves", leaves)

	packets := hdl.Reg(m, "packets", hdl.Zero(hdl.CountBits(capacity)))
	packets.Next(cells.Step(packets.Q, enters, leaves))
	current := hdl.Reg(m, "current", format{IPv6: hdl.False, Tagged: hdl.False, Sealed: hdl.False, Checked: hdl.True})
	agreed := hdl.Reg(m.Note("Fills with ones while the choice is in force."), "agreed", hdl.Zero(settleCycles))
	agreed.When(hdl.Pack(wanted).Ne(hdl.Pack(current.Q)), hdl.Zero(settleCycles)).
		Next(hdl.Cat(agreed.Q.Low(settleCycles-1), hdl.True))
	current.When(agreed.Q.Bit(0).Or(packets.Q.Any(), hdl.In(m, "pinned", pinned)).Not(), wanted)
	cells.Busy(m, agreed.Q.Top().Not())
	return hdl.Out(m, "mode", current.Q), hdl.Out(m, "steady", agreed.Q.Top())
}

// either is the flow of the path that is in use.
func either[T any](mode format, sealed, plain hdl.Flow[T]) hdl.Flow[T] {
	return hdl.NewFlow(sealed.Valid.Or(plain.Valid), hdl.Mux(mode.Sealed, sealed.Data, plain.Data))
}
