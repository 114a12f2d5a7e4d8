package job

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"

	"github.com/uetnic/uetnic/host/job/internal/channel"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
)

// An entry is a rank's row in the table. Rows are read only when needed, since every rank gets them all.
type entry struct {
	localRank int
	offer     []byte // its text; none without TSS
	addresses []netip.Addr
}

func (e entry) encode() []byte {
	b := channel.Pack(nil, binary.BigEndian.AppendUint16(nil, uint16(e.localRank)), e.offer)
	for _, ip := range e.addresses {
		b = channel.Pack(b, ip.AsSlice())
	}
	return b
}

// decodeEntry returns the zero entry for a malformed row, which opening the cards then refuses.
func decodeEntry(row []byte) entry {
	values, _ := channel.Unpack(row)
	if len(values) < 2 || len(values[0]) != 2 {
		return entry{}
	}
	e := entry{localRank: int(binary.BigEndian.Uint16(values[0])), offer: values[1]}
	for _, value := range values[2:] {
		ip, ok := netip.AddrFromSlice(value)
		if !ok {
			return entry{}
		}
		e.addresses = append(e.addresses, ip)
	}
	return e
}

// takeFEPs finds the rank's FEPs, and returns its entry.
func (j *Job) takeFEPs() (e entry, err error) {
	if e.localRank = j.cfg.LocalRank; j.cfg.NoFEPs {
		return e, nil
	}
	if j.file, err = fep.Load(func(name string) string { return map[string]string{fep.FileVariable: j.cfg.FEPFile}[name] }); err != nil {
		return e, err
	}
	if j.feps, err = j.file.OfLocalRank(e.localRank); err != nil {
		return e, err
	} else if len(j.feps) == 0 || len(j.feps) > stripe.MaxPlanes {
		return e, fmt.Errorf("the FEP file has %d planes, and a job needs from 1 to %d", len(j.feps), stripe.MaxPlanes)
	}
	for _, p := range j.feps {
		e.addresses = append(e.addresses, p.IP.Addr())
	}
	if j.file.Protection == uet.TSS {
		if j.agreement, err = j.cfg.Secret.Offer(e.addresses...); err == nil {
			e.offer, err = j.agreement.Offer().MarshalText()
		}
	}
	return e, err
}

// settings lists what all ranks must have alike, in the words of the FEP file.
func (j *Job) settings() []string {
	f := j.file
	if j.cfg.NoFEPs {
		return []string{"no FEPs"}
	}
	settings := []string{
		fmt.Sprint("the planes ", f.Planes()),
		fmt.Sprint("tss = ", f.Protection == uet.TSS),
		fmt.Sprintf("cc = %q", f.Congestion.Algorithm),
		fmt.Sprint("trim = ", !f.Congestion.NoTrim),
		fmt.Sprint("mtu = ", cmp.Or(f.Network.MTU, 4096)),
		fmt.Sprint("vlan = ", f.Network.VLAN),
	}
	for _, p := range j.feps {
		settings = append(settings, fmt.Sprintf("IPv%d on plane %d", map[bool]int{true: 4, false: 6}[p.IP.Addr().Is4()], p.Plane))
	}
	return settings
}

// agree checks the table's addresses, and under TSS returns the job's key.
func (j *Job) agree() (key uet.DomainKey, err error) {
	type place struct {
		plane int
		ip    netip.Addr
	}
	holders, offers := map[place]int{}, make([]uet.Offer, j.Size())
	for rank := range offers {
		_, row := j.member.Entry(rank)
		e := decodeEntry(row)
		if len(e.addresses) != len(j.feps) || j.agreement != nil && offers[rank].UnmarshalText(e.offer) != nil {
			return key, fmt.Errorf("%s has a malformed entry in the table", j.member.Name(rank))
		}
		for plane, ip := range e.addresses {
			if holder, taken := holders[place{plane, ip}]; taken {
				return key, fmt.Errorf("%s and %s both have the address %v: give each host its own FEP file, and each of its ranks its own local rank",
					j.member.Name(holder), j.member.Name(rank), ip)
			}
			holders[place{plane, ip}] = rank
		}
	}
	if j.agreement == nil {
		return key, nil
	}
	return j.agreement.Key(offers...)
}
