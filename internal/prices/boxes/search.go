// Package boxes finds the greatest gain of any centre, by branch and bound over
// boxes of centre space. This search alone makes the price bound valid.
//
// Point i's term at a centre c is tᵢ(c) = λᵢ − wᵢ·distance(xᵢ, c), and the gain is
// Σ max(0, tᵢ(c)). Over a box, a term stays in some range [l, u]. If u ≤ 0 the point
// is dropped. Otherwise max(0, t) lies below its chord:
//
//	max(0, t) ≤ s·t + s·max(−l, 0)      with the share s = u / (u − min(l, 0)).
//
// So the gain is at most Σ sᵢtᵢ(c) plus a constant, the slack. The sum is concave in
// c, and its peak is a weighted mean or median held inside the box. At that peak the
// sum is also a gain that the centre really reaches, so the slack is the bound's
// whole error, and it shrinks with the square of the box.
//
// plain.go is that bound at full speed. terms.go and shares.go extend it to links,
// size limits, pairwise and the sphere, where only the choice of shares changes.
//
// # Rounding
//
// For a live point, s·w·(greatest distance) = s·(λ − l) ≤ λ. Every quantity that
// enters the bound is multiplied by s, so the pieces that point i contributes add up
// to at most 4λᵢ in absolute value, however far away it lies, and each passes through
// at most D + 12 roundings and one summation. A sum of n points in kernel.Lanes
// strands is therefore off by less than 4ε·(n/Lanes + D + 12)·Σλ, which is added to
// the bound. Prices are first raised by (2D + 8)·ε, so a point is dropped only if its
// exact term is never positive.
package boxes

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/exactclust/exactclust/internal/kernel"
	"github.com/exactclust/exactclust/internal/parallel"
	"github.com/exactclust/exactclust/internal/prices/space"
	"github.com/exactclust/exactclust/internal/problem"
)

const (
	batchSize = 32
	// A task works for between these many nanoseconds, then hands back its open boxes.
	shortestTask, longestTask = 2e4, 4e6
	// With this many times the centres wanted, the threshold starts to rise toward the best gain.
	plenty, risePerSurplus = 3, 0.04
)

// A Query asks for a bound on every centre's gain.
type Query struct {
	Rules  *space.Rules
	Prices []float64 // λ for each slot
	Shifts []float64 // what each of Rules.Counts adds to the gain inside its box

	Level     float64 // centres that gain more than this are wanted
	Threshold float64 // boxes whose bound is no higher need no splitting
	Wanted    int     // once many more centres than this are found, the threshold rises
}

// An Answer is what a search knows so far.
type Answer struct {
	Bound  float64 // no centre gains more
	Margin float64 // how much of Bound allows for rounding
	Found  []space.Candidate
	Best   float64 // about the greatest gain among them, or else the level
	Work   float64
	Whole  bool // whether no box is left open
}

// A Searcher starts searches on one space, several at a time if need be.
type Searcher struct {
	space    *space.Space
	team     *parallel.Team
	workers  sync.Pool
	lightest float64
}

// NewSearcher returns a searcher for a space.
func NewSearcher(s *space.Space, team *parallel.Team) *Searcher {
	return &Searcher{space: s, team: team, lightest: slices.Min(s.Weight[:s.N]), workers: sync.Pool{New: func() any { return newWorker(s) }}}
}

// A region is a box of centres, and for pairwise a range of masses, that is still open.
type region struct {
	corners       []float64 // the low corner, then the high one
	least, most   float64
	level         float64   // a first guess at θ
	tilt          []float64 // and at its slopes, then where they hold; may be nil
	bound, margin float64
}

// A Search is the work on one query. It can pause, and has a valid bound at any time.
type Search struct {
	*Searcher
	plan   *plan
	open   []region // in order of bound
	closed Answer   // for the regions that are not open
}

// Begin readies a search.
func (s *Searcher) Begin(q Query) *Search {
	root := region{corners: slices.Concat(s.space.Root.Lo, s.space.Root.Hi), least: s.space.Least, most: s.space.Most, bound: math.Inf(1), margin: math.Inf(1)}
	return &Search{Searcher: s, plan: s.prepare(q), open: []region{root}, closed: Answer{Bound: math.Inf(-1), Best: q.Level}}
}

// Run works on the open regions of highest bound until none is above the threshold,
// the search's whole work passes the limit, or the context ends.
func (s *Search) Run(ctx context.Context, limit float64) Answer {
	highest := func() float64 {
		if len(s.open) == 0 {
			return math.Inf(-1)
		}
		return s.open[len(s.open)-1].bound
	}
	for highest() > s.plan.Threshold && s.closed.Work <= limit && ctx.Err() == nil {
		s.runBatch(ctx)
		if surplus := float64(len(s.closed.Found)) / float64(s.plan.Wanted); surplus > plenty {
			s.plan.Threshold = max(s.plan.Threshold, s.plan.Level+min(risePerSurplus*surplus, 2)*(s.closed.Best-s.plan.Level))
		}
	}
	answer := s.closed
	answer.Bound, answer.Whole = max(answer.Bound, highest()), highest() <= s.plan.Threshold
	return answer
}

func (s *Search) runBatch(ctx context.Context) {
	rest := max(0, len(s.open)-batchSize)
	batch, total, n := s.open[rest:], &s.closed, s.space.N
	// A task starts by gathering its points, so on many points it must last longer.
	allowance := min(max(total.Work/batchSize, shortestTask), longestTask) + 20*float64(n*s.space.D/s.space.K)
	if len(batch) < batchSize/4 && total.Work < batchSize*(shortestTask+float64(n)) {
		allowance = 0 // fan out first
	}
	var outcomes [batchSize]outcome
	s.team.For(len(batch), func(i int) {
		w := s.workers.Get().(*worker)
		outcomes[i] = w.explore(ctx, s.plan, batch[i], allowance)
		s.workers.Put(w)
	})
	s.open = s.open[:rest]
	for _, o := range outcomes[:len(batch)] {
		s.open, total.Found = append(s.open, o.open...), append(total.Found, o.Found...)
		if total.Work += o.Work; o.Bound > total.Bound {
			total.Bound, total.Margin = o.Bound, o.Margin
		}
		for _, c := range o.Found {
			total.Best = max(total.Best, c.Gain)
		}
	}
	slices.SortStableFunc(s.open, func(a, b region) int { return cmp.Compare(a.bound, b.bound) })
}

// A plan is a query laid out for the kernels.
type plan struct {
	Query
	free   kernel.Points // every slot, with linked ones absent; unused if all points are general
	ranges space.Ranges  // of free's tiles
	// general holds the points that the fast kernels cannot take: first the linked ones, group by group.
	general    kernel.Points
	lightest   float64 // the least weight of a point
	levelScale float64 // more than the level of any cluster that matters, as a rule
	leaders    []int   // where each group starts in general, and then where the last ends
}

func (s *Searcher) prepare(q Query) *plan {
	sp, p := s.space, &plan{Query: q, lightest: s.lightest}
	prices, raise := make([]float64, sp.Stride), float64(2*sp.D+8)*problem.Epsilon
	for slot, price := range q.Prices[:sp.N] {
		prices[slot] = price + math.Abs(price)*raise
		p.levelScale += 10 * math.Abs(price) / sp.Total
	}
	var slots []int
	for _, group := range q.Rules.Groups {
		p.leaders, slots = append(p.leaders, len(slots)), append(slots, group...)
	}
	p.leaders = append(p.leaders, len(slots))
	if allGeneral(sp) {
		linked := make([]bool, sp.N)
		for _, slot := range slots {
			linked[slot] = true
		}
		for slot := range sp.N {
			if !linked[slot] {
				slots = append(slots, slot)
			}
		}
	}
	p.free = kernel.Points{Price: prices, Weight: sp.Weight, Coords: sp.Coords, N: sp.N, Stride: sp.Stride}
	reserve(&p.general, len(slots), sp.D)
	for _, slot := range slots {
		copyPoint(&p.general, &p.free, slot, sp.D)
		prices[slot] = space.Absent
	}
	pad(&p.general)
	sp.Measure(&p.ranges, prices, sp.Weight)
	return p
}

// allGeneral reports whether no point of the space suits the fast kernels.
func allGeneral(s *space.Space) bool { return s.Rationed || s.Objective == problem.GreatCircle }
