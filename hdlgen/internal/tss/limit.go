package tss

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// counterBits is the width of wire.TSS.Counter.
const counterBits = 48

// terms are what a stored domain says of its key's use.
type terms struct {
	Valid             hdl.Bit
	Limit, FirstNonce hdl.UInt
}

// A claim asks for a nonce, or else brings a domain's new key into use.
type claim struct {
	Renews hdl.Bit `doc:"No packet: the key that was stored last is the domain's from here on."`
	Keyed  hdl.Bit `doc:"The domain has a key."`
	Domain hdl.UInt
}

// A grant answers a claim in the same cycle.
type grant struct {
	Granted hdl.Bit
	Nonce   hdl.UInt
}

// ration gives out nonces, and says how many packets the watched domain may still seal.
func ration(parent *hdl.Module, domains int, stored hdl.Flow[terms], claims hdl.Flow[claim], watched hdl.UInt) (g grant, left hdl.UInt) {
	m := parent.Child("ration", "tss_ration", "Gives out nonces, and no more to a key than its limit. One counter serves all "+
		"domains. It starts where the first domain after reset says, and never wraps; only reset restarts it, and that wipes the keys.")
	stored, claims, watched = stored.Into(m, "stored"), claims.Into(m, "claim"), hdl.In(m, "watched", watched)
	c, none := claims.Data, hdl.ZeroOf(stored.Data.Limit)

	counter := hdl.Reg(m.Note("The next nonce. The top bit says that there is none."), "counter", hdl.Cat(hdl.True, hdl.Zero(counterBits)))
	started := hdl.Reg(m, "started", hdl.False)
	starts := hdl.Let(m, "starts", stored.Valid.And(stored.Data.Valid, started.Q.Not()))
	started.When(starts, hdl.True)

	limit := hdl.Reg(m.Note("Of the key on its way to the cipher."), "limit", none).When(stored.Valid, hdl.Only(stored.Data.Valid, stored.Data.Limit))
	sweep := cells.Sweep(m, "sweep", domains)
	ram := hdl.NewRAM(m.Note("The packets that each domain's key may still seal."), "allowances", none, domains, hdl.Distributed)
	domain := hdl.Let(m, "domain", hdl.Mux(sweep.Valid, sweep.Data, c.Domain))
	allowance := ram.Peek("allowance", domain)
	granted := hdl.Let(m, "granted", c.Keyed.And(allowance.Any(), counter.Q.Top().Not()))
	used := hdl.Let(m, "used", claims.Valid.And(c.Renews.Not(), granted))
	renews := hdl.Let(m, "renews", sweep.Valid.Or(claims.Valid.And(c.Renews)))
	ram.Write(renews.Or(used), domain, hdl.Mux(renews, limit.Q, allowance.Plus(-1)))
	counter.When(starts, stored.Data.FirstNonce.Extend(counterBits+1)).When(used, counter.Q.Plus(1))
	arch.Count(m, "tx_no_key", claims.Valid.And(c.Renews.Not(), granted.Not()))

	shown := arch.InRange(watched, domains).And(counter.Q.Top().Not())
	left = hdl.Delay(m, "left", hdl.Only(shown, ram.Peek("watched_allowance", watched.Resize(domain.Width()))))
	return hdl.Out(m, "grant", grant{Granted: granted, Nonce: counter.Q.Low(counterBits)}), hdl.Out(m, "left", left)
}
