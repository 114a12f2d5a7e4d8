package uet

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A card is what the PDCs of one host share.
type card struct {
	t      *transport
	port   *engine.Port
	source engine.Source
	host   int32

	turns   line[context, *context]
	running int32 // contexts with work, whether or not they may send

	// Packets whose payload is being read or waits for the link. Each has in Sent the time at which it can leave.
	fresh, resends engine.Queue
	prefetched     int  // bytes of payload in fresh
	waking         bool // an event is due when the first of them can

	granter granter
}

func (k *card) open(t *transport, host int) {
	k.t, k.port, k.host = t, t.net.Hosts[host].Uplinks[0], int32(host)
	k.source.Owner = k
	k.granter.open(k)
}

// read fetches the payload of one of a PDC's packets.
func (k *card) read(d *pdc, psn int64, flags uint8) {
	t, tr := k.t, d.tracker(psn)
	p := t.net.NewPacket()
	payload := tr.message.Payload(int(tr.index))
	p.To, p.Src, p.Dst, p.Lane, p.Kind = (*target)(d), k.host, d.context.to, t.data, request|flags
	p.Payload, p.Bytes, p.Message, p.Index, p.Seq = int32(payload), int32(payload+t.overhead), tr.message, tr.index, psn
	p.Sent, tr.pending = t.net.Now()+t.net.Endpoint.Read, true
	if has(p, resent) {
		k.resends.Push(p)
	} else {
		k.fresh.Push(p)
		k.prefetched += payload
	}
	k.wakeAt(p.Sent)
}

// wakeAt has the port look at the card by then. Reads end in the order they began, so an event that is due is early enough.
func (k *card) wakeAt(at engine.Time) {
	if !k.waking {
		k.waking = true
		k.t.net.At(at, k, nil)
	}
}

// Handle implements engine.Handler: a payload is in.
func (k *card) Handle(*engine.Packet) { k.port.Offer(k.t.data, &k.source) }

// Next gives the link its next data packet, a resend first. Only now does that get its path and its demand.
func (k *card) Next() *engine.Packet {
	now, ready := k.t.net.Now(), engine.Never
	for _, q := range [...]*engine.Queue{&k.resends, &k.fresh} {
		p := q.Head()
		if p == nil {
			continue
		}
		if ready = min(ready, p.Sent); p.Sent <= now {
			q.Pop()
			(*pdc)(p.To.(*target)).depart(p)
			if q == &k.fresh {
				k.prefetched -= int(p.Payload)
				k.schedule()
			}
			return p
		}
	}
	if k.waking = false; ready != engine.Never {
		k.wakeAt(ready)
	}
	return nil
}

// sendShort sends a packet without payload, ahead of all data.
func (k *card) sendShort(p *engine.Packet, to engine.Handler, host int32, kind uint8, bytes int) {
	p.In, p.To, p.Src, p.Dst, p.Kind = nil, to, k.host, host, kind
	p.Bytes, p.Payload, p.Lane, p.Flags, p.Hops, p.Message = int32(bytes), 0, k.t.control, 0, 0, nil
	k.port.Send(p)
}
