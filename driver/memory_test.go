package driver_test

import (
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	page      = driver.PageSize
	readWrite = driver.DeviceRead | driver.DeviceWrite
)

func mapped(t testing.TB, c *driver.Card, mem []byte, rights driver.Rights) *driver.Memory {
	t.Helper()
	m, err := c.Map(mem, rights)
	must(t, err)
	return m
}

// pageRights has a digit for each page of mem: 0 unmapped, 1 read, 2 write, 3 both.
func (f *fake) pageRights(mem []byte) string {
	var digits []byte
	for at := 0; at < len(mem); at += page {
		digits = append(digits, '0'+byte(f.rights(address(mem[at:]))))
	}
	return string(digits)
}

func TestNeighboursShareAPage(t *testing.T) {
	f, c := open(t)
	mem := pages(t, 4)
	first, second := mapped(t, c, mem[:6000], readWrite), mapped(t, c, mem[5000:12000], readWrite)
	expect(t, "both", f.pageRights(mem), "3330")
	must(t, first.Close())
	expect(t, "the second alone", f.pageRights(mem), "0330")
	expect(t, "the shared page never vanished", strings.Join(f.log, " "), "reset map map map unmap")
	must(t, second.Close())
	expect(t, "mappings", len(f.mappings), 0)

	second, _ = mapped(t, c, mem[5000:], readWrite), mapped(t, c, mem[:6000], readWrite)
	must(t, second.Close())
	expect(t, "the first alone, though mapped last", f.pageRights(mem), "3300")
}

func TestReadOnlyMemoryCanOnlyBeSent(t *testing.T) {
	f, c := open(t)
	mem := pages(t, 5)
	f.readOnly = mem[2*page:]
	m := mapped(t, c, mem[2*page:], driver.DeviceRead)
	for _, part := range [][]byte{mem, mem[3*page : 4*page]} {
		_, err := c.Map(part, readWrite)
		expectIs(t, err, syscall.EFAULT)
		expectText(t, err, "the process cannot write")
		expect(t, "after the refusal", f.pageRights(mem), "00111")
	}
	must(t, m.Close())
	expect(t, "mappings", len(f.mappings), 0)
}

func TestOnlyPagesThatANeighbourMayShareHaveMoreRights(t *testing.T) {
	f, c := open(t)
	mem := pages(t, 4)
	f.readOnly = mem[3*page:]
	mapped(t, c, mem[1:3*page+1], driver.DeviceRead)
	expect(t, "rights", f.pageRights(mem), "3111")
}

func TestMoreRightsWaitForSendsFromThePage(t *testing.T) {
	f, c := open(t)
	q, routes := openQueue(t, c, 4, 1)
	mem := pages(t, 3)
	_, err := q.Post([]driver.Work{{Route: routes[0], Data: mem, Memory: mapped(t, c, mem, driver.DeviceRead)}})
	must(t, err)
	f.log = nil
	before := f.now
	_, err = c.TryMap(mem[page+1:][:10], readWrite)
	expectIs(t, err, driver.ErrBusy)
	expect(t, "time taken by TryMap", f.now-before, 0)
	_, err = c.Map(mem[page+1:][:10], readWrite)
	expectIs(t, err, driver.ErrBusy)
	expect(t, "changes under a send", len(f.log), 0)

	f.onWait = func() { f.complete(0, f.fetch(0)[0], abi.OutcomeOK, 0) }
	mapped(t, c, mem[page+1:][:10], readWrite)
	expect(t, "rights", f.pageRights(mem), "131")
	expect(t, "completions left to poll", q.InFlight(), 1)
}

func TestAnUnusedPageIsMappedAfreshButNeverUnderARegion(t *testing.T) {
	f, c := open(t)
	q, _ := openQueue(t, c, 1, 0)
	mem := pages(t, 3)
	whole, inner := mapped(t, c, mem, readWrite), mapped(t, c, mem[:page], readWrite)
	region, err := q.Expose(inner, mem[:page], driver.Access{Write: true}, 0)
	must(t, err)
	must(t, whole.Close())
	_, err = c.Map(mem[2*page:], readWrite)
	expectIs(t, err, driver.ErrBusy)
	must(t, region.Close())
	f.log = nil
	mapped(t, c, mem[2*page:], readWrite)
	expect(t, "order", strings.Join(f.log, " "), "unmap map map")
	expect(t, "rights", f.pageRights(mem), "303")
}

func TestRegions(t *testing.T) {
	f, c := open(t)
	q, _ := openQueue(t, c, 1, 0)
	mem := pages(t, 1)
	_, err := q.Expose(mapped(t, c, mem, driver.DeviceRead), mem, driver.Access{Write: true}, 0)
	expectText(t, err, "with the rights")
	_, err = q.Expose(mapped(t, c, nil, readWrite), nil, driver.Access{Write: true}, 0)
	must(t, err)

	m := mapped(t, c, mem[5:105], readWrite)
	r, err := q.Expose(m, mem[5:105], driver.Access{Write: true}, 0xffff_f000_0000_0003)
	must(t, err)
	expect(t, "key", r.Key(), 0xc000_0000_000d)
	expect(t, "entry", entry[abi.Region](f, abi.TableRegion, 1),
		abi.Region{Address: address(mem) + 5, Length: 100, Key: r.Key(), RemoteWrite: true, Valid: true})
	expectIs(t, m.Close(), driver.ErrBusy)
	must(t, r.Close())
	expect(t, "closed entry", entry[abi.Region](f, abi.TableRegion, 1), abi.Region{})
	must(t, m.Close())
}

func TestAnyOverlapsKeepTheirRightsAndLeaveNothing(t *testing.T) {
	f, c := open(t)
	mem := pages(t, 8)
	type user struct {
		*driver.Memory
		from, to int
		rights   driver.Rights
	}
	rapid.Check(t, func(rt *rapid.T) {
		var users []user
		edge := func(least int) int {
			at := rapid.IntRange(0, 8).Draw(rt, "page")*page + rapid.IntRange(-1, 1).Draw(rt, "byte")
			return min(max(at, least), len(mem))
		}
		for range 12 {
			if i := rapid.IntRange(0, 2*len(users)).Draw(rt, "close"); i < len(users) {
				must(t, users[i].Close())
				users = append(users[:i], users[i+1:]...)
			} else {
				u := user{from: edge(0), rights: driver.Rights(rapid.IntRange(1, 3).Draw(rt, "rights"))}
				u.to = edge(u.from)
				u.Memory = mapped(t, c, mem[u.from:u.to], u.rights)
				users = append(users, u)
			}
			for _, u := range users {
				for at := u.from; at < u.to; at = (at/page + 1) * page {
					expect(t, "rights", f.rights(address(mem[at:]))&u.rights, u.rights)
				}
			}
		}
		for _, u := range users {
			must(t, u.Close())
		}
		expect(t, "mappings", len(f.mappings), 0)
	})
}

func TestABusThatScattersPagesIsRefused(t *testing.T) {
	f, c := open(t)
	mem := pages(t, 2)
	first, err := c.Map(mem[:driver.PageSize], driver.DeviceRead)
	must(t, err)
	f.astray = 1 << 30
	_, err = c.Map(mem, driver.DeviceRead)
	expectText(t, err, "apart from the one before it")
	expect(t, "mappings", len(f.mappings), 1)

	_, err = c.Map(mem[:driver.PageSize], driver.DeviceWrite)
	expectIs(t, err, driver.ErrLost)
	expectText(t, err, "moved the pages")
	must(t, first.Close())
}
