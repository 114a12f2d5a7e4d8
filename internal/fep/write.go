package fep

import (
	"errors"
	"fmt"
	"net"

	"github.com/pelletier/go-toml/v2"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/units"
)

type writtenFile struct {
	Version   int          `toml:"version"`
	TSS       bool         `toml:"tss"`
	CC        string       `toml:"cc"`
	Spray     string       `toml:"spray"`
	Trim      bool         `toml:"trim"`
	MTU       int          `toml:"mtu,omitempty"`
	VLAN      int          `toml:"vlan,omitempty"`
	Priority  int          `toml:"priority,omitempty"`
	RoundTrip string       `toml:"round_trip,omitempty"`
	FEPs      []writtenFEP `toml:"fep,omitempty"`
}

type writtenFEP struct {
	Device  string `toml:"device"`
	IP      string `toml:"ip"`
	Gateway string `toml:"gateway,omitempty"`
	MAC     string `toml:"mac,omitempty"`
	Plane   int    `toml:"plane"`
}

// Marshal returns the file's text. It refuses what [Read] would not give back.
func (f File) Marshal() ([]byte, error) {
	switch classes := f.Network.Classes; {
	case f.Protection != uet.TSS && f.Protection != uet.CRC:
		return nil, errors.New("a FEP file cannot leave packets unprotected")
	case classes != uet.Classes{} && classes != driver.DefaultClasses():
		return nil, errors.New("a FEP file has only the default classes")
	}
	out := writtenFile{
		Version: version, TSS: f.Protection == uet.TSS, CC: f.Congestion.Algorithm.String(), Spray: f.Congestion.Spraying.String(),
		Trim: !f.Congestion.NoTrim, MTU: f.Network.MTU, VLAN: f.Network.VLAN, Priority: f.Network.Priority,
	}
	if f.RoundTrip != 0 {
		out.RoundTrip = units.FormatDuration(f.RoundTrip)
	}
	for _, p := range f.FEPs {
		w := writtenFEP{Device: p.Device, IP: p.IP.String(), Plane: p.Plane}
		if p.Gateway.IsValid() {
			w.Gateway = p.Gateway.String()
		}
		if p.mac() != link.DefaultMAC(p.IP.Addr()) {
			w.MAC = net.HardwareAddr(p.MAC[:]).String()
		}
		out.FEPs = append(out.FEPs, w)
	}
	data, err := toml.Marshal(out)
	if err == nil {
		_, _, err = parse(data, "")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the FEP file: %w", err)
	}
	return data, nil
}
