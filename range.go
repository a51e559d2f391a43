package exactclust

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Once a range is stopped, the k not yet begun get this long in all for a rough clustering each.
const rangeGrace = 50 * time.Millisecond

// SolveRange solves a problem for each k from fromK to toK, in place of its own K,
// and returns the results in that order. Each k starts from its neighbours' clusterings.
//
// The time limit covers the whole range. Each k in turn gets an equal share of the time
// that is left, and any time over at the end goes to those that did not finish.
// Options.Start belongs to the k that is its number of different labels.
//
// A k that the constraints rule out has no result, nor has one that a stopped run never
// reached; a warning on the first result says so. If they rule out every k, the error
// wraps [ErrInfeasible].
func SolveRange(ctx context.Context, p Problem, fromK, toK int, options Options) ([]Result, error) {
	s := &series{problem: p, options: options}
	if err := s.check(fromK, toK); err != nil {
		return nil, err
	}
	if err := s.options.resume(ctx, p, fromK, toK); err != nil {
		return nil, err
	}
	ctx, cancel := options.limit(ctx)
	defer cancel()
	patience, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(rangeGrace, giveUp) })()

	var (
		results    []Result
		warnings   []string
		infeasible error
	)
	for k := fromK; k <= toK; k++ {
		if len(results) > 0 && patience.Err() != nil {
			warnings = append(warnings, fmt.Sprintf("the search stopped before k = %d, so the range ends early", k))
			break
		}
		r, err := s.solve(ctx, k, share(ctx, toK-k+1), results[max(0, len(results)-1):])
		switch {
		case errors.Is(err, ErrInfeasible):
			infeasible = cmp.Or(infeasible, fmt.Errorf("for k = %d, %w", k, err))
			warnings = append(warnings, fmt.Sprintf("k = %d is left out: %v", k, err))
		case err != nil:
			return nil, fmt.Errorf("for k = %d, %w", k, err)
		default:
			results = append(results, r)
		}
	}
	if len(results) == 0 {
		return nil, infeasible
	}
	if err := s.retry(ctx, results); err != nil {
		return nil, err
	}
	results[0].Warnings = append(results[0].Warnings, warnings...)
	return results, nil
}

// A series is one problem, solved for many k.
type series struct {
	problem Problem
	options Options
	startK  int
	spent   time.Duration
}

// check refuses at once what would otherwise fail part of the way through.
func (s *series) check(fromK, toK int) error {
	n := len(s.problem.Points)
	_, s.startK = renumber(s.options.Start)
	switch {
	case fromK < 1 || fromK > toK:
		return fmt.Errorf("the range of k is %d to %d, but must start at 1 or more, and rise", fromK, toK)
	case n > 0 && toK > n:
		return fmt.Errorf("the range of k ends at %d, but there are only %d points", toK, n)
	case s.options.Start != nil && (s.startK < fromK || s.startK > toK):
		return fmt.Errorf("the start has %d different labels, but k is from %d to %d", s.startK, fromK, toK)
	}
	return cmp.Or(s.options.check(), checkStartLength(s.options.Start, n))
}

// share returns one of so many equal parts of the time left, or 0 if there is no limit.
func share(ctx context.Context, parts int) time.Duration {
	if deadline, limited := ctx.Deadline(); limited {
		return max(1, time.Until(deadline)/time.Duration(parts))
	}
	return 0
}

func (s *series) solve(ctx context.Context, k int, limit time.Duration, neighbours []Result) (Result, error) {
	p, options := s.problem, s.options
	p.K, options.TimeLimit = k, limit
	if k != s.startK {
		options.Start = nil
	}
	var hints [][]int
	for _, r := range neighbours {
		if r.Labels != nil {
			hints = append(hints, dropClusters(r, k))
		}
	}
	r, err := solve(ctx, p, options, hints)
	s.keep(r)
	return r, err
}

// dropClusters returns a result's labels, with its smallest clusters joined to others until at most k are left.
func dropClusters(r Result, k int) []int {
	order := make([]int, r.K)
	for label := range order {
		order[label] = label
	}
	slices.SortStableFunc(order, func(a, b int) int { return r.Sizes[b] - r.Sizes[a] })
	renamed := make([]int, r.K)
	for rank, label := range order {
		renamed[label] = min(rank, k-1)
	}
	labels := make([]int, len(r.Labels))
	for i, label := range r.Labels {
		labels[i] = renamed[label]
	}
	return labels
}

// retry gives the time that is left to the results that ran out of their share.
func (s *series) retry(ctx context.Context, results []Result) error {
	var unfinished []int
	for at, r := range results {
		if r.Status == TimeLimit {
			unfinished = append(unfinished, at)
		}
	}
	for done, at := range unfinished {
		first := results[at]
		// Without a proof to go on from, a second run begins its bound afresh, so it is no use unless it is longer.
		limit := max(share(ctx, len(unfinished)-done), 2*first.Elapsed)
		if ctx.Err() != nil || share(ctx, 1) <= first.Elapsed {
			continue
		}
		second, err := s.solve(ctx, first.K, limit, results[max(0, at-1):min(len(results), at+2)])
		if errors.Is(err, ErrInfeasible) {
			results[at].Warnings = append(first.Warnings, fmt.Sprintf("for k = %d, %v", first.K, err))
			continue
		} else if err != nil {
			return fmt.Errorf("for k = %d, %w", first.K, err)
		}
		if second.Gap <= first.Gap && second.Cost <= first.Cost*(1+DefaultGap) {
			results[at] = second
		}
		results[at].Elapsed = first.Elapsed + second.Elapsed
	}
	return nil
}
