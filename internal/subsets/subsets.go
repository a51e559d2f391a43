// Package subsets bounds problems that are too large to close. It does not expect
// to prove a clustering optimal, only to say how far from optimal it can be.
//
// A clustering of all the points also clusters any subset, and each subset's own
// means serve it at least as well as the shared ones. So the k-means optima of
// disjoint subsets add up to a lower bound, and lower bounds on them do too. The sum
// is near the optimum when each subset looks like the whole (Croella, Piccialli
// and Sudoso). Dropping constraints keeps it valid.
//
// The other objectives go through the spread, T = Σ over clusters of P₁/W, where W is
// a cluster's weight and Pₑ = Σ wᵢwⱼ‖xᵢ − xⱼ‖ᵉ over its pairs. Distance is itself a
// squared distance in some Hilbert space (Schoenberg), so T is a k-means cost, and
// adds up over subsets in the same way. Then
//
//	euclidean ≥ T        by the triangle inequality through each centre
//	pairwise  ≥ 2T²/k    by Cauchy–Schwarz, for P₁² ≤ P₂·W²/2 and again over clusters.
//
// In many dimensions the first loses a factor of √2, and the second very little.
package subsets

import (
	"context"
	"fmt"

	"github.com/exactclust/exactclust/internal/heuristic"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/search"
	"github.com/exactclust/exactclust/internal/semidefinite"
)

const (
	// The first subsets have at least this many points in all, and for each cluster.
	leastPoints     = 64
	leastPerCluster = 4
	// A subset's evidence takes 4·size² bytes. The first subsets may take the larger
	// of these budgets between them, and they grow only within the smaller.
	firstBudget  = 1 << 30
	growthBudget = 320 << 20
	// A batch bounds subsets of about this many points in all, or else two subsets.
	batchPoints = 2000
	// The heuristic gets this share of the work, each time that the work has doubled.
	heuristicShare = 0.5
	firstHeuristic = 2e8
)

// Warning is what a run says when it does not expect to finish.
const Warning = "this run is unlikely to close its gap: stop it at any time (Ctrl-C, or a time limit) to keep the best result"

func leastSize(p *problem.Problem) int { return max(leastPoints, leastPerCluster*p.K) }

// Refuses says why the method cannot take a problem, or returns nil.
func Refuses(p *problem.Problem) error {
	switch {
	case p.K > semidefinite.MaxClusters:
		return fmt.Errorf("the subsets method takes at most %d clusters", semidefinite.MaxClusters)
	case p.N < 2*leastSize(p):
		return fmt.Errorf("the subsets method needs %d distinct points to divide, and there are %d", 2*leastSize(p), p.N)
	}
	return nil
}

// A solver holds the best bounds known for a row of subsets.
type solver struct {
	*search.Run
	searcher *heuristic.Searcher
	// held has, for each subset of the current size, its own bound or those of its parts.
	held            [][]proof.Subset
	work, improveAt float64
}

// Solve raises the bound and improves the incumbent, which the run must have, until
// the gap is met or the context ends.
func Solve(ctx context.Context, run *search.Run, searcher *heuristic.Searcher) {
	p := run.Problem
	if p.K == 1 {
		semidefinite.Solve(ctx, run, searcher) // which needs no relaxation for one cluster
		return
	}
	run.Tell(search.Event{Message: Warning})
	s := &solver{Run: run, searcher: searcher, improveAt: firstHeuristic}
	sets := divide(ctx, p, run.Best, leastSize(p))
	if ctx.Err() != nil {
		return
	}
	sets = sets[:min(len(sets), firstBudget/evidenceBytes(len(sets[0])+1))]
	s.held = make([][]proof.Subset, len(sets))
	for s.boundAll(ctx, sets) && len(sets) > 1 {
		if size := 2*len(sets[0]) + 2; size > semidefinite.MaxPoints || len(sets)/2*evidenceBytes(size) > growthBudget {
			run.Tell(search.Event{Message: "the subsets are as large as memory allows, so only the clustering can improve now"})
			break
		}
		sets, s.held = joinPairs(sets), joinPairs(s.held)
	}
	for s.running(ctx) {
		run.Offer(searcher.Improve(ctx, run.Best, 10*firstHeuristic), "heuristic")
	}
}

func evidenceBytes(size int) int { return 4 * size * (size + 1) }

func (s *solver) running(ctx context.Context) bool { return ctx.Err() == nil && !s.Closed() }

// boundAll bounds each set, and reports whether the run goes on.
func (s *solver) boundAll(ctx context.Context, sets [][]int) bool {
	batch := max(2, batchPoints/(len(sets[0])+1))
	for first := 0; first < len(sets) && s.running(ctx); first += batch {
		works := make([]float64, min(batch, len(sets)-first))
		s.Team.For(len(works), func(i int) { works[i] = s.bound(ctx, first+i, sets[first+i]) })
		s.publish()
		for _, work := range works {
			s.work += work
		}
		if s.work >= s.improveAt && s.running(ctx) {
			s.Offer(s.searcher.Improve(ctx, s.Best, heuristicShare*s.work), "heuristic")
			s.improveAt = 2 * s.work
		}
	}
	return s.running(ctx)
}

// bound tries to beat what is held for one set, and returns the work done.
func (s *solver) bound(ctx context.Context, at int, points []int) float64 {
	if len(points) <= s.Problem.K {
		return 0
	}
	q, labels := s.Problem.Subset(points), make([]int, len(points))
	if q.Objective != problem.KMeans {
		q.Objective = problem.Euclidean // a chord is no longer than its arc
	}
	for i, point := range points {
		labels[i] = s.Best.Labels[point]
	}
	// Dividing loses about k/size of the cost, so much more precision would be wasted.
	tolerance := min(0.03, max(0.002, 0.5*float64(q.K)/float64(q.N)))
	c, work := semidefinite.Rough(ctx, q, s.Team, labels, tolerance)
	if c != nil && c.Bound > total(s.held[at]) {
		if s.DiscardEvidence {
			c.Semidefinite = nil
		}
		s.held[at] = []proof.Subset{{Points: points, Bound: c.Bound, Semidefinite: c.Semidefinite}}
	}
	return work
}

func total(subsets []proof.Subset) float64 {
	var sum problem.Sum
	for _, subset := range subsets {
		sum.Add(subset.Bound)
	}
	return sum.Value()
}

// publish makes the held bounds the run's proof, if they beat it.
func (s *solver) publish() {
	c := &proof.Certificate{}
	for _, subsets := range s.held {
		c.Subsets = append(c.Subsets, subsets...)
	}
	c.Bound = total(c.Subsets)
	if s.Problem.Objective == problem.Pairwise {
		c.Bound *= 2 * c.Bound / float64(s.Problem.K)
	}
	if c.Bound *= 1 - 16*problem.Epsilon; c.Bound > s.Bound {
		s.Prove(c)
	}
}
