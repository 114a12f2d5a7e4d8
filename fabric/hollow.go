package fabric

import "github.com/uetnic/uetnic/fabric/internal/hollow"

func init() {
	hollow.Out = func(clos any, in hollow.Interior) (any, hollow.Deliver) {
		c, _ := clos.(*Clos)
		c.interior = in
		return &c.net.Scheduler, c.deliver
	}
}

// carry gives a frame to the switches that stand in for c's own. A flood goes as a copy for each station.
func (c *Clos) carry(p contents, stored Time) {
	dscp, isIP := p.DSCP()
	f := hollow.Frame{Bytes: p.Bytes, From: p.from, To: p.to, Hash: p.hash, Urgent: p.urgent, Data: isIP && c.cfg.Classes.trimmable(dscp)}
	if p.to != everyHost {
		c.interior.Carry(f, int64(stored))
		return
	}
	for host, out := range c.hosts {
		if f.To = host; out.station != nil && host != p.from {
			c.interior.Carry(f, int64(stored))
		}
	}
}

func (c *Clos) deliver(host int, frame []byte, fate hollow.Fate, left int64) {
	f, classes, out := Frame{Bytes: frame}, c.cfg.Classes, c.hosts[host]
	if fate.Marked {
		f.mark()
	}
	if fate.LastHop {
		classes.Trimmed = classes.TrimmedLastHop
	}
	if fate.Trimmed {
		f.trim(classes)
	}
	out.station.Send(Time(left)-Serialize(len(f.Bytes)+FrameOverhead, out.cable.gbps), f.Bytes)
}
