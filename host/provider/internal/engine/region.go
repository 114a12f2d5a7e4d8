package engine

import (
	"errors"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// A Region is registered memory. Operations never name it: they find its pages mapped, which is all that they need.
type Region struct {
	domain *Domain
	uet    *uet.Region
}

// Register maps mem with the rights that access needs. Only a domain with RMA or atomics opens it to peers.
func (d *Domain) Register(mem []byte, access uint64, authKey []byte) (*Region, error) {
	const known = fi.Send | fi.Recv | fi.Read | fi.Write | fi.RemoteRead | fi.RemoteWrite
	if access&^known != 0 {
		return nil, fi.EINVAL.Errorf("the access %#x is not known", access&^known)
	}
	rights := uet.Source
	if access&(fi.Recv|fi.Read) != 0 {
		rights |= uet.Destination
	}
	if d.memory && access&fi.RemoteRead != 0 {
		rights |= uet.RemoteRead
	}
	if d.memory && access&fi.RemoteWrite != 0 {
		rights |= uet.RemoteWrite
	}
	job, err := fi.JobID(authKey, d.job)
	if err != nil {
		return nil, err
	}
	r := &Region{domain: d}
	return r, d.do(func() error {
		h, err := d.home(job)
		if err != nil {
			return err
		}
		if r.uet, err = h.uet.Register(mem, rights); err == nil {
			d.children++
		}
		return err
	})
}

// Key returns what peers need to reach the region.
func (r *Region) Key() uint64 { return uint64(r.uet.Key()) }

// Close takes the memory back. Once it returns nil, no peer can reach that.
func (r *Region) Close() error {
	return r.domain.locked(func() error {
		err := r.uet.Deregister()
		if errors.Is(err, uet.ErrLost) {
			r.domain.dev.abandon(err)
			err = r.uet.Deregister()
		}
		if err == nil {
			r.domain.children--
		}
		return err
	})
}
