// Package share divides a fixed number of places among users, so that one who
// never gives any back cannot starve the others. Half the places are set aside in
// equal shares, and the rest go to whoever asks first.
package share

import "slices"

// A Pool is the places. Set Size before anyone joins.
type Pool struct {
	Size int

	used        int
	share, owed int // set aside for each account, and how many of all those are unused
	accounts    []*Account
}

// An Account is what one user holds.
type Account struct {
	held   int
	joined bool
}

// Join gives a its share.
func (p *Pool) Join(a *Account) {
	a.joined = true
	p.accounts = append(p.accounts, a)
	p.divide()
}

// Leave gives a's share to the others. What a holds stays taken until it is given back.
func (p *Pool) Leave(a *Account) {
	a.joined = false
	p.accounts = slices.DeleteFunc(p.accounts, func(other *Account) bool { return other == a })
	p.divide()
}

func (p *Pool) divide() {
	p.share, p.owed = max(1, p.Size/2/max(1, len(p.accounts))), 0
	for _, a := range p.accounts {
		p.owed += max(0, p.share-a.held)
	}
}

// Take gives a place to a, which has joined, and reports whether there was one that it may have.
func (p *Pool) Take(a *Account) bool {
	free := p.Size - p.used
	switch {
	case free > 0 && a.held < p.share:
		p.owed--
	case free <= min(p.owed, p.Size/2):
		return false
	}
	a.held++
	p.used++
	return true
}

// Give undoes Take.
func (p *Pool) Give(a *Account) {
	p.used--
	if a.held--; a.joined && a.held < p.share {
		p.owed++
	}
}
