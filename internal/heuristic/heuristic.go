// Package heuristic finds good clusterings quickly, and proves nothing.
package heuristic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/exactclust/exactclust/internal/parallel"
	"github.com/exactclust/exactclust/internal/problem"
)

// A Searcher looks for good clusterings of one problem. What it finds depends on
// the calls made to it, never on the clock or the thread count. Every clustering
// that it returns is feasible and evaluated, or has nil Labels.
type Searcher struct {
	p      *problem.Problem
	full   *population
	coarse *population // of merged cells, while the problem is too large for the work allowed
	cellOf []int
}

// New returns a searcher for a problem with more points than clusters.
func New(p *problem.Problem, team *parallel.Team) *Searcher {
	return &Searcher{p: p, full: newPopulation(p, team)}
}

// First returns a good clustering after a short search. Without constraints it
// returns one even if the context has ended. With them it searches until it has
// one, the context ends (nil Labels), or it shows that there is none (an error
// that wraps problem.ErrInfeasible).
func (s *Searcher) First(ctx context.Context) (problem.Clustering, error) {
	p, g := s.p, s.full
	if g.plan != nil {
		guess, _ := divide(ctx, p, p.K, rand.New(rand.NewPCG(0, 0)))
		labels, err := g.plan.Decide(ctx, guess)
		if labels == nil {
			return problem.Clustering{Cost: math.Inf(1)}, err
		}
		g.borrow(func(w walker) { w.start(ctx, labels); g.admit(g.record(w)) })
	} else if m := max(2048, 64*p.K); p.N > 4*m {
		if labels, cells := divide(ctx, p, m, rand.New(rand.NewPCG(0, 0))); ctx.Err() == nil {
			s.coarse, s.cellOf = newPopulation(merge(p, cells), g.team), labels
			g = s.coarse
		}
	}
	g.evolve(ctx, float64(1)*1500*float64(g.p.N)*math.Sqrt(float64(p.K*p.D)))
	if len(g.members) == 0 {
		labels, _ := divide(ctx, p, p.K, rand.New(rand.NewPCG(0, 0)))
		return p.Evaluate(labels), nil
	}
	return s.leader(ctx), nil
}

// leader returns the best clustering that the search has reached.
func (s *Searcher) leader(ctx context.Context) problem.Clustering {
	if s.coarse == nil {
		return s.Polish(ctx, s.full.members[0].labels)
	}
	labels := make([]int, s.p.N)
	for i, cell := range s.cellOf {
		labels[i] = s.coarse.members[0].labels[cell]
	}
	return s.Polish(ctx, labels)
}

// Improve searches on from best, for about work nanoseconds of one ordinary core
// (counted, not timed), and returns best or better.
func (s *Searcher) Improve(ctx context.Context, best problem.Clustering, work float64) problem.Clustering {
	g := s.full
	if s.coarse != nil {
		g = s.coarse
	}
	if g.evolve(ctx, work); len(g.members) > 0 {
		if c := s.leader(ctx); c.Cost < best.Cost {
			return c
		}
	}
	return best
}

// Polish descends from labels to a local optimum. They may leave clusters empty
// or break constraints; if it cannot repair that, it returns nil Labels. It is
// safe for concurrent use, and does not change its argument.
func (s *Searcher) Polish(ctx context.Context, labels []int) problem.Clustering {
	w := s.full.walkers.Get().(walker)
	defer s.full.walkers.Put(w)
	if w.start(ctx, labels) {
		if c := w.finish(ctx); s.p.Feasible(c.Labels) {
			return c
		}
	}
	return problem.Clustering{Cost: math.Inf(1)}
}
