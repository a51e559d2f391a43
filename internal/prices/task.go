package prices

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"

	"github.com/exactclust/exactclust/internal/prices/boxes"
	"github.com/exactclust/exactclust/internal/prices/pool"
	"github.com/exactclust/exactclust/internal/prices/space"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/search"
)

var T = space.Tune
var verbose = T("v", 0) > 0

// An inheritance is what a node leaves to its children.
type inheritance struct {
	state      pool.State
	searchWork float64
	bound      float64
	stalls     int // how many splits in a row have barely raised the bound
}

// A record is where a round left the node.
type record struct {
	own        float64
	fractional float64 // about what the fractional solution costs
}

// A task is the work on one node.
type task struct {
	*Bounder
	leaf   *proof.Leaf
	parent *inheritance
	rules  *space.Rules
	pool   *pool.Pool
	random *rand.Rand

	cost           float64 // of the incumbent
	bound          float64 // the best certified, inherited or our own
	own            float64 // the best that our own prices seem to give
	certified      float64
	width, lastGap float64
	history        []record
	violation      float64 // how far the greatest gain lies above μ, relative to a cluster's cost
	narrowing      float64 // what the smoothing width has been multiplied by

	searchWork  float64 // of the last box search
	sinceSearch float64 // the work done since
	roundWork   float64
	budget      float64 // for one box search
	exact       bool    // whether the last round's violation came from a whole box search
}

// Step implements search.Task.
func (t *task) Step(ctx context.Context, goal search.Goal) search.Report {
	w := t.workspaces.Get().(*pool.Workspace)
	defer t.workspaces.Put(w)
	var report search.Report

	fresh := t.follow(ctx, goal.Best)
	pace := t.pace()
	hidden := 0.0
	if !fresh {
		hidden = t.pool.Improve(ctx, w, pace)
	}
	t.roundWork = w.Work()
	found, estimate := t.price(ctx, w, goal, pace.Width, &report)
	t.own = max(min(t.own, estimate+T("forget", 0.3)*(t.cost-estimate)), estimate, t.certified)
	income, _ := t.pool.Income()
	t.history = append(t.history, record{t.own, income - float64(t.space.K)*t.pool.Level + hidden})
	if hidden > T("hid", 0.3)*t.gap()*t.cost {
		t.narrowing *= 0.5
	} else if hidden < T("hid2", 0.03)*t.gap()*t.cost {
		t.narrowing = t.narrowing * T("widen", 3)
	}
	if verbose {
		fmt.Fprintf(os.Stderr, "d%d r%d est=%.2e lp=%.2e viol=%.2e nar=%.2g mu=%.3f pool=%d sup=%d found=%d exact=%v mw=%.0fus sw=%.0fus\n", len(t.leaf.Path), len(t.history), 1-estimate/t.cost, 1-t.history[len(t.history)-1].fractional/t.cost, t.violation, t.narrowing, t.pool.Level/t.pool.Unit, len(t.pool.Columns), len(t.pool.Support()), len(found), t.exact, t.roundWork/1e3, t.searchWork/1e3)
	}

	if t.bound < goal.Cutoff && !report.Exhausted && ctx.Err() == nil {
		stalled := t.stalling(goal.Cutoff) && t.exact
		if stalled || t.roundingDue() {
			clusters := t.pool.Clusters(w, pace.Width)
			report.Found = t.round(ctx, clusters, goal.Best)
			if stalled && !(report.Found.Labels != nil && report.Found.Cost < t.cost*(1-1e-12)) {
				t.split(ctx, w, clusters, &report)
			}
		}
		if report.Split == nil {
			t.pool.Admit(found, int(T("adk", 10))*t.space.K+int(T("ad0", 30)))
		}
	}
	report.Work += t.roundWork + w.Work()
	return report
}

// follow takes in a new incumbent. It reports whether the prices are a fresh guess.
func (t *task) follow(ctx context.Context, best problem.Clustering) (fresh bool) {
	if best.Cost == t.cost {
		return false
	}
	t.cost = best.Cost
	switch {
	case t.pool == nil && t.parent != nil:
		t.searchWork = t.parent.searchWork
		t.begin(t.parent.state, 1-t.bound/t.cost)
	case t.pool == nil && t.leaf.Certificate != nil && t.leaf.Certificate.Prices != nil:
		t.begin(t.resumedPrices(best, t.leaf.Certificate.Prices), 1-t.bound/t.cost)
		return true
	case t.pool == nil && t.coarsens():
		t.begin(t.coarsePrices(ctx, best))
		return true
	case t.pool == nil || best.Cost < 0.7*t.pool.Unit*float64(t.space.K):
		t.begin(t.firstPrices(best), 0.1)
		return true
	default:
		for _, c := range t.columnsOf(best) {
			t.pool.Add(c)
		}
	}
	return false
}

func (t *task) begin(state pool.State, violation float64) {
	t.pool, t.violation = pool.New(t.space, t.rules, state, t.team), violation
	t.history, t.narrowing = nil, 1
	t.budget = max(2e7, 2e3*float64(t.space.N*t.space.D), 2*t.searchWork)
	t.random = rand.New(rand.NewPCG(uint64(len(t.leaf.Path)), math.Float64bits(t.bound)))
}

// gap is the relative gap that the node's prices seem to leave.
func (t *task) gap() float64 { return min(max(1-max(t.own, t.bound)/t.cost, 1e-13), 1) }

// pace ties the penalty and the smoothing to the error that remains.
func (t *task) pace() pool.Pace {
	gap := min(max(t.gap(), T("pv", 0.1)*t.violation), T("gmax", 0.03))
	gap = max(gap, T("gfloor", 1e-9), t.lastGap*T("gstep", 0.05))
	t.lastGap = gap
	if t.parent != nil {
		// A new decision jolts the prices, and a stiff penalty would make them overshoot.
		gap = max(gap, math.Ldexp(T("jolt", 0.008), -len(t.history)))
	}
	width := T("eps", 0.7) * math.Sqrt(gap) * t.narrowing
	if !t.space.Objective.Squared() {
		width *= T("epse", 0.5)
	}
	if t.narrowing > 1 && width > t.width {
		plain := width / t.narrowing
		width = max(t.width, plain)
		t.narrowing = width / plain
	}
	t.width = width
	return pool.Pace{Gap: gap, Width: width, Steps: int(T("it", 25))}
}

// price finds centres that gain too much, and estimates the bound that the present
// prices give. When it runs a box search, it also certifies that bound.
func (t *task) price(ctx context.Context, w *pool.Workspace, goal search.Goal, width float64, report *search.Report) (found []space.Candidate, estimate float64) {
	k, level, nu := float64(t.space.K), t.pool.Level, t.pool.Nu()
	income, margin := t.pool.Income()
	// The greatest gain that would finish the node.
	finishing := (income - margin - (2*goal.Cutoff-t.space.Restore(goal.Cutoff))*(1+8*problem.Epsilon)) / k
	greatest := level
	t.exact = false
	t.sinceSearch += t.roundWork

	if t.climbing() {
		// The nearer a box search looks to finishing the node, the more it pays to look for flaws first.
		promising, work := true, 0.0
		for tries := 0; promising && (tries < int(T("tries", 2)) || work < T("cshare", 0.15)*t.searchWork) && ctx.Err() == nil; tries++ {
			more, best := t.pool.Climb(ctx, w, t.climbingStarts(tries == 0), min(width*T("cw", 0.1), T("cwg", 1)*math.Sqrt(t.gap())))
			found, greatest, work = append(found, more...), max(greatest, best), work+w.Work()
			promising = greatest <= finishing || len(found) == 0
		}
		report.Work, t.sinceSearch = report.Work+work, t.sinceSearch+work
		if !promising && !t.stalling(goal.Cutoff) && t.sinceSearch < T("due", 4)*t.searchWork+T("due0", 2e7) {
			t.violation = (greatest - level) / t.pool.Unit
			return found, t.space.Restore(income - k*greatest)
		}
	}

	t.budget = max(t.budget, 20*t.roundWork)
	query := boxes.Query{
		Rules: t.rules, Prices: t.pool.Prices, Shifts: make([]float64, len(nu)), Level: level,
		Threshold: max(finishing, level+T("tol", 0.05)*min(t.violation, t.gap())*t.pool.Unit, level+T("tolc", 1.5)*(greatest-level)),
		Wanted:    10*t.space.K + 30, Budget: t.budget, Patience: 1,
	}
	if greatest <= finishing {
		query.Threshold, query.Patience = finishing, 50
		query.Level = min(level, finishing-1e-3*(goal.Best.Cost-goal.Cutoff)/k)
	}
	query.Budget = min(query.Budget, goal.Allowance)
	query.Patience = min(query.Patience, goal.Allowance/query.Budget)
	for b, count := range t.rules.Counts {
		query.Shifts[b] = count.Sign * nu[b]
	}
	answer := t.boxes.Search(ctx, query)
	t.searchWork, t.sinceSearch, t.exact = answer.Work, 0, !answer.Cut
	report.Work += answer.Work
	if answer.Cut && (len(answer.Found) == 0 || t.stalling(goal.Cutoff)) {
		t.budget *= 4
	}

	bound := math.Inf(1) // if every place is forbidden
	if !math.IsInf(answer.Bound, -1) {
		bound = t.space.Restore(income - margin - k*answer.Bound - 4*problem.Epsilon*k*math.Abs(answer.Bound))
	}
	t.certified = max(t.certified, bound)
	if bound > t.bound {
		t.bound, report.Certificate = bound, t.certificate(bound, nu)
	}
	floor := margin + k*answer.Margin + t.cost - t.space.Restore(t.cost)
	report.Exhausted = t.exact && t.cost-t.bound <= 8*floor
	if answer.Cut && t.climbing() {
		for _, c := range answer.Found {
			greatest = max(greatest, c.Gain)
		}
	} else {
		greatest = answer.Bound
	}
	t.violation = max(0, greatest-level) / t.pool.Unit
	return append(found, answer.Found...), t.space.Restore(income - k*greatest)
}

func (t *task) certificate(bound float64, nu []float64) *proof.Certificate {
	points := make([]float64, t.space.N)
	for slot, point := range t.space.Point {
		points[point] = t.pool.Prices[slot]
	}
	return &proof.Certificate{Bound: bound, Depth: len(t.leaf.Path), Prices: &proof.Prices{Points: points, Counts: nu}}
}

// climbing reports whether box searches are too dear to run in every round.
func (t *task) climbing() bool {
	if t.searchWork == 0 {
		return t.space.D > 2 || t.space.Rationed
	}
	return t.roundWork > 0 && t.searchWork > T("climb", 10)*t.roundWork+1e5
}

// climbingStarts returns the fractional solution's centres, and as many again that are moved toward random points.
func (t *task) climbingStarts(withSupport bool) (starts []pool.Column) {
	if withSupport {
		starts = t.pool.Support()
	}
	if len(t.pool.Columns) == 0 {
		return nil
	}
	for i := range int(T("ck", 6))*t.space.K + int(T("c0", 20)) {
		c, center := t.pool.Columns[t.random.IntN(len(t.pool.Columns))], make([]float64, t.space.D)
		t.space.Position(t.random.IntN(t.space.N), center)
		if i%2 == 0 {
			jitter := T("cj", 0.3) * math.Pow(t.random.Float64(), 2)
			for j, v := range c.Center {
				center[j] = v + jitter*(center[j]-v)
			}
			c.Mass = t.space.Nearest(c.Mass * (1 + jitter*t.random.NormFloat64()))
		} else {
			c.Mass = t.space.Nearest(t.space.Total / float64(t.space.K) * (0.3 + 1.2*t.random.Float64()))
		}
		c.Center = center
		starts = append(starts, c)
	}
	return starts
}

// stalling reports whether the fractional solution has settled below the cutoff,
// so that no prices can finish the node, or whether the bound has stopped rising.
func (t *task) stalling(cutoff float64) bool {
	rounds, patience, lag := len(t.history), int(T("pat0", 10)), int(T("lag", 3))
	if t.parent != nil {
		patience = int(T("pat", 6))
	}
	if rounds <= patience {
		return false
	}
	least, most := math.Inf(1), 0.0
	for _, r := range t.history[rounds-lag:] {
		least, most = min(least, cutoff-r.fractional), max(most, cutoff-r.fractional)
	}
	if least > T("flat", 0.7)*most && least > T("sv", 0.3)*(cutoff-t.own) {
		return true
	}
	long := int(T("long", 25))
	return rounds > long && t.own-t.history[rounds-long].own < 0.1*(t.cost-t.own)
}

func (t *task) roundingDue() bool {
	return len(t.history)%int(T("rnd", 4)) == 0
}
