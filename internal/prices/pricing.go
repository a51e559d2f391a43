package prices

import (
	"context"
	"math"

	"github.com/exactclust/exactclust/internal/prices/boxes"
	"github.com/exactclust/exactclust/internal/prices/pool"
	"github.com/exactclust/exactclust/internal/prices/space"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/search"
)

// Pricing finds the centres that gain too much. A box search misses none, and proves
// a bound. Where it is dear, hill climbing stands in for it until the node looks
// finished or stalled, or the bound last proved has grown old.

const (
	// A box search is dear when it takes this many times the work of improving the prices.
	dearSearch = 8
	// The bound grows old after this many times the last search's work.
	searchInterval = 4
	// Before a search that is meant to finish the node, this share of its work goes on climbing.
	climbingShare, leastClimbs = 0.15, 3
	// A search that cannot finish the node gives up after a budget of at least this much work.
	leastBudget = 2e7
	// The search need only resolve this share of the error that remains.
	searchTolerance = 0.05
)

// A pricer holds the state of a round's pricing.
type pricer struct {
	found     []space.Candidate
	greatest  float64 // the greatest gain known
	violation float64 // how far that lies above μ, relative to a cluster's cost
	estimate  float64 // the bound that it implies
	exact     bool    // whether it came from a whole box search
	rounding  float64 // how much of the last bound went on rounding

	search   *boxes.Search // the one under way, if any
	searched float64       // its work so far

	roundWork, searchWork float64 // of the last improvement, and of the last search
	sinceSearch, budget   float64
}

// finishing returns the greatest gain at which the present prices reach the cutoff.
func (t *task) finishing(cutoff float64) float64 {
	income, margin := t.pool.Income()
	inFrame := (2*cutoff - t.space.Restore(cutoff)) * (1 + 8*problem.Epsilon)
	return (income - margin - inFrame) / float64(t.space.K)
}

// beginPricing climbs, or begins a box search, or both. It returns its work.
func (t *task) beginPricing(ctx context.Context, w *pool.Workspace, goal search.Goal) (work float64) {
	level, finishing := t.pool.Level, t.finishing(goal.Cutoff)
	t.found, t.greatest, t.exact = nil, level, false
	if t.climbing() {
		promising := true
		for tries := 0; promising && (tries < leastClimbs || work < climbingShare*t.searchWork) && ctx.Err() == nil; tries++ {
			// The corner must not hide what little gain is at stake.
			found, best := t.pool.Climb(ctx, w, t.climbingStarts(tries == 0), min(t.pace.Width/10, math.Sqrt(t.gap())))
			t.found, t.greatest, work = append(t.found, found...), max(t.greatest, best), work+w.Work()
			promising = t.greatest <= finishing || len(t.found) == 0
		}
		t.sinceSearch += t.roundWork + work
		if !promising && !t.stalling(goal.Cutoff) && t.sinceSearch < searchInterval*t.searchWork+leastBudget {
			t.conclude()
			return work
		}
	}

	query := boxes.Query{Rules: t.rules, Prices: t.pool.Prices, Shifts: t.pool.Nu(), Level: level, Threshold: finishing, Wanted: t.wanted()}
	for b, count := range t.rules.Counts {
		query.Shifts[b] *= count.Sign
	}
	if t.greatest <= finishing {
		if room := finishing - level; !t.climbing() && room > 0 && t.violation*t.pool.Unit > room {
			query.Threshold = level + 0.3*room // it will hardly finish, so look for the next flaws too
		}
		query.Level = min(level, finishing-1e-3*(t.cost-goal.Cutoff)/float64(t.space.K))
	} else {
		query.Threshold = max(finishing, level+searchTolerance*min(t.violation, t.gap())*t.pool.Unit, level+1.5*(t.greatest-level))
	}
	t.search, t.searched, t.budget = t.boxes.Begin(query), 0, max(t.budget, 20*t.roundWork)
	return work
}

// continueSearch runs the box search for a while, certifies its bound, and reports whether it is over.
func (t *task) continueSearch(ctx context.Context, goal search.Goal, report *search.Report) bool {
	answer := t.search.Run(ctx, t.searched+min(max(t.budget, t.searched/4), goal.Allowance))
	report.Work, t.searched = report.Work+answer.Work-t.searched, answer.Work
	t.certify(answer, report)
	hopeless := max(t.greatest, answer.Best) > t.finishing(goal.Cutoff)
	if !answer.Whole && ctx.Err() == nil && !(hopeless && answer.Work > t.budget) {
		return false
	}

	t.search, t.searchWork, t.sinceSearch, t.exact = nil, max(answer.Work, 1), 0, answer.Whole
	t.found, t.greatest = append(t.found, answer.Found...), max(t.greatest, answer.Best)
	if answer.Whole {
		t.greatest = answer.Bound
	} else if len(answer.Found) == 0 || t.stalling(goal.Cutoff) {
		t.budget *= 4
	}
	t.conclude()
	return true
}

func (t *task) conclude() {
	income, _ := t.pool.Income()
	t.violation = max(0, t.greatest-t.pool.Level) / t.pool.Unit
	t.estimate = t.space.Restore(income - float64(t.space.K)*t.greatest)
}

// certify turns a bound on every gain into a bound on the node.
func (t *task) certify(answer boxes.Answer, report *search.Report) {
	income, margin := t.pool.Income()
	k, bound := float64(t.space.K), math.Inf(1) // if every place is forbidden
	if !math.IsInf(answer.Bound, -1) {
		bound = t.space.Restore(income - margin - k*answer.Bound - 4*problem.Epsilon*k*math.Abs(answer.Bound))
	}
	t.certified, t.rounding = max(t.certified, bound), margin+k*answer.Margin+t.cost-t.space.Restore(t.cost)
	if bound > t.bound {
		points := make([]float64, t.space.N)
		for slot, point := range t.space.Point {
			points[point] = t.pool.Prices[slot]
		}
		t.bound = bound
		report.Certificate = &proof.Certificate{Bound: bound, Depth: len(t.leaf.Path), Prices: &proof.Prices{Points: points, Counts: t.pool.Nu()}}
	}
}

// climbing reports whether box searches are too dear to run in every round.
func (t *task) climbing() bool {
	if len(t.history) == 0 && t.violation == 0 {
		return false // even prices tie everywhere, which climbing would take for flaws
	}
	if t.searchWork == 0 {
		return t.space.D > 2 || t.space.Rationed
	}
	return t.roundWork > 0 && t.searchWork > dearSearch*t.roundWork+1e5
}

// climbingStarts returns pooled centres moved a little toward random points, and random points themselves.
func (t *task) climbingStarts(withSupport bool) (starts []pool.Column) {
	if withSupport {
		starts = t.pool.Support()
	}
	// On very many points the gain is smooth, with few summits, and each climb is dear.
	count := (14*t.space.K + 20) / (1 + t.space.N/(20_000*t.space.K))
	for i := 0; i < count && len(t.pool.Columns) > 0; i++ {
		c, center := t.pool.Columns[t.random.IntN(len(t.pool.Columns))], make([]float64, t.space.D)
		t.space.Position(t.random.IntN(t.space.N), center)
		if i%2 == 0 {
			jitter := 0.3 * math.Pow(t.random.Float64(), 2)
			for j, v := range c.Center {
				center[j] = v + jitter*(center[j]-v)
			}
			c.Mass *= 1 + jitter*t.random.NormFloat64()
		} else {
			c.Mass = t.space.Total / float64(t.space.K) * (0.3 + 1.2*t.random.Float64())
		}
		c.Center, c.Mass = center, t.space.Nearest(c.Mass)
		starts = append(starts, c)
	}
	return starts
}
