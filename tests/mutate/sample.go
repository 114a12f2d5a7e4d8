package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
)

// ranked shuffles the mutants in such a way that the order of any two depends on nothing but their ids and the seed.
func ranked(all []*mutant, seed uint64) []*mutant {
	rank := map[*mutant]string{}
	for _, m := range all {
		rank[m] = hash(seed, m.ID)
	}
	return slices.SortedFunc(slices.Values(all), func(a, b *mutant) int { return cmp.Compare(rank[a], rank[b]) })
}

func find(all []*mutant, id string) *mutant {
	if i := slices.IndexFunc(all, func(m *mutant) bool { return m.ID == id }); i >= 0 {
		return all[i]
	}
	return nil
}

func named(all []*mutant, ids []string) ([]*mutant, error) {
	var found []*mutant
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		m := find(all, id)
		if m == nil {
			return nil, fmt.Errorf("no mutant has the id %q", id)
		}
		found = append(found, m)
	}
	return found, nil
}

func byPosition(a, b *mutant) int {
	return cmp.Or(cmp.Compare(a.in.name(), b.in.name()), cmp.Compare(a.Line, b.Line))
}

// judgeSample judges the head of the queue, as far as it takes to find size mutants that are not void.
func judgeSample(ctx context.Context, queue []*mutant, size, jobs int, judge func(context.Context, *mutant) (result, error)) ([]result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var results []result
	for size > 0 && len(queue) > 0 {
		batch := slices.SortedStableFunc(slices.Values(queue[:min(size, len(queue))]), byPosition)
		queue = queue[len(batch):]
		judged := make([]result, len(batch))
		slots := make(chan struct{}, jobs)
		var wg sync.WaitGroup
		for i, m := range batch {
			if slots <- struct{}{}; ctx.Err() != nil {
				break
			}
			wg.Go(func() {
				defer func() { <-slots }()
				var err error
				if judged[i], err = judge(ctx, m); err != nil {
					cancel(err)
				}
			})
		}
		if wg.Wait(); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		results = append(results, judged...)
		size -= len(judged) - count(judged, void)
	}
	slices.SortStableFunc(results, func(a, b result) int { return byPosition(a.Mutant, b.Mutant) })
	return results, nil
}
