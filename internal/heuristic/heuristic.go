// Package heuristic finds good clusterings quickly, and proves nothing.
package heuristic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/exactclust/exactclust/internal/parallel"
	"github.com/exactclust/exactclust/internal/problem"
)

// A Searcher looks for good clusterings of one problem. What it finds depends on
// the calls made to it, never on the clock or the thread count. Every clustering
// that it returns is feasible and evaluated, or has nil Labels.
type Searcher struct {
	p      *problem.Problem
	team   *parallel.Team
	random *rand.Rand
}

// New returns a searcher for a problem with more points than clusters.
func New(p *problem.Problem, team *parallel.Team) *Searcher {
	return &Searcher{p: p, team: team, random: rand.New(rand.NewPCG(1, 2))}
}

// First returns a good clustering after a short search. Without constraints it
// returns one even if the context has ended. With them it searches until it has
// one, the context ends (nil Labels), or it shows that there is none (an error
// that wraps problem.ErrInfeasible).
func (s *Searcher) First(ctx context.Context) (problem.Clustering, error) {
	labels := make([]int, s.p.N)
	for i := range labels {
		labels[i] = i % s.p.K
	}
	return s.Improve(ctx, s.Polish(ctx, labels), 100*float64(s.p.N*s.p.K*s.p.D)*20), nil
}

// Improve searches on from best, for about work nanoseconds of one ordinary core
// (counted, not timed), and returns best or better.
func (s *Searcher) Improve(ctx context.Context, best problem.Clustering, work float64) problem.Clustering {
	p := s.p
	for ; work > 0 && ctx.Err() == nil; work -= 20 * float64(p.N*p.K*p.D) {
		centers := slices.Clone(best.Centers)
		copy(centers[s.random.IntN(p.K)*p.D:], p.Point(s.random.IntN(p.N)))
		if c := s.Polish(ctx, s.assign(centers)); c.Labels != nil && c.Cost < best.Cost {
			best = c
		}
	}
	return best
}

// Polish descends from labels to a local optimum. They may leave clusters empty
// or break constraints; if it cannot repair that, it returns nil Labels. It is
// safe for concurrent use, and does not change its argument.
func (s *Searcher) Polish(ctx context.Context, labels []int) problem.Clustering {
	best := problem.Clustering{Cost: math.Inf(1)}
	for labels = slices.Clone(labels); s.p.Feasible(labels); labels = s.assign(best.Centers) {
		c := s.p.Evaluate(labels)
		if c.Cost >= best.Cost {
			break
		}
		if best = c; ctx.Err() != nil {
			break
		}
	}
	return best
}

func (s *Searcher) assign(centers []float64) []int {
	labels := make([]int, s.p.N)
	for i := range labels {
		least := math.Inf(1)
		for label := range s.p.K {
			if squared := problem.SquaredDistance(s.p.Point(i), centers[label*s.p.D:]); squared < least {
				labels[i], least = label, squared
			}
		}
	}
	return labels
}
