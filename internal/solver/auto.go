package solver

import (
	"context"
	"fmt"
	"math"

	"github.com/exactclust/exactclust/internal/disjunctive"
	"github.com/exactclust/exactclust/internal/heuristic"
	"github.com/exactclust/exactclust/internal/line"
	"github.com/exactclust/exactclust/internal/prices"
	"github.com/exactclust/exactclust/internal/prices/space"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/search"
	"github.com/exactclust/exactclust/internal/semidefinite"
	"github.com/exactclust/exactclust/internal/subsets"
)

// The choice rests on the data's shape and on counted work, never on the clock, so
// it is the same in every run. Dimensions are effective ones: see space.Dimensions.
const (
	// Below the first, the price bound wins. Above the second, it is hopeless.
	fewDimensions, manyDimensions = 5, 8.5
	// Pairwise adds a direction to the box search, and makes the others dearer.
	pairwiseDimensions = 2.6
	// Medians have no other method that closes, so the price bound tries a little longer.
	medianDimensions = 10
	// Up to this many it still closes clear clusters, and gets this much work before subsets take over.
	clearMedianDimensions, clearMedianWork = 14, 5e9
	// Past this many points, the disjunctive method is not worth a try.
	fewPoints = 50
	// A gap this small is its rounding margin, which no other method would narrow.
	roundingGap = 1e-12
)

// auto closes the run by the method that suits it, and returns that method's name.
func auto(ctx context.Context, run *search.Run) (name string, err error) {
	if line.Refuses(run.Problem) == nil {
		announce(run, "line", "only one column varies")
		if err = line.Solve(ctx, run); err != nil || run.Closed() || ctx.Err() != nil || run.Gap < 1e-9 {
			return "line", err
		}
		announce(run, "prices", "the rounding margin of line is too wide for so many clusters")
		return "prices", methods["prices"].solve(ctx, run)
	}
	if line.SolveIfLoose(ctx, run) {
		announce(run, "line", "only one column varies, and its best intervals meet the constraints")
		return "line", nil
	}
	name = "prices"
	err = afterHeuristic(func(ctx context.Context, run *search.Run, searcher *heuristic.Searcher) {
		name = chooseAndSolve(ctx, run, searcher)
	})(ctx, run)
	return name, err
}

func announce(run *search.Run, name, reason string) {
	run.Tell(search.Event{Message: fmt.Sprintf("method %s: %s", name, reason)})
}

func chooseAndSolve(ctx context.Context, run *search.Run, searcher *heuristic.Searcher) string {
	p := run.Problem
	dimensions := effectiveDimensions(p, run.Best.Labels)
	shape := fmt.Sprintf("%d points vary in about %.1f directions", p.N, dimensions)
	if p.K == 1 || p.N <= fewPoints && disjunctive.Refuses(p) == nil {
		if name := tryExhaustive(ctx, run, dimensions); run.Closed() || run.Bound >= run.Best.Cost*(1-roundingGap) {
			announce(run, name, "there are few ways to split the points")
			return name
		}
	}
	if p.Objective == problem.Pairwise {
		dimensions += pairwiseDimensions
	}

	hasSemidefinite := suitsSemidefinite(run)
	hopeless := dimensions > manyDimensions && p.Objective.Squared() || dimensions > medianDimensions
	name, solve := "prices", branchOnPrices
	switch {
	case prices.Begun(run.Leaves):
		shape = "the proof being resumed uses it"
	case hasSemidefinite && (hopeless || run.Bound > 0 && len(run.Leaves) > 0):
		name, solve = "semidefinite", semidefinite.Solve
	case hasSemidefinite && dimensions > fewDimensions:
		announce(run, "prices first", shape+", so semidefinite may join in")
		return race(ctx, run, searcher)
	case hopeless && subsets.Refuses(p) == nil:
		if !p.Objective.Squared() && dimensions <= clearMedianDimensions && run.Bound == 0 {
			announce(run, "prices first", shape+", so subsets may take over")
			search.BranchWithin(ctx, run, prices.New(run, searcher.Polish), improver(run, searcher), clearMedianWork)
			if run.Closed() || ctx.Err() != nil {
				return "prices"
			}
		}
		name, solve = "subsets", subsets.Solve
	case hopeless && disjunctive.Refuses(p) == nil:
		name, solve = "disjunctive", branchOnPoints
	}
	announce(run, name, shape)
	if hopeless && name != "semidefinite" && name != "subsets" && p.N > fewPoints {
		run.Tell(search.Event{Message: subsets.Warning})
	}
	solve(ctx, run, searcher)
	return name
}

// suitsSemidefinite allows size limits that do not seem to bind. Its bound ignores them, and leaves them to branching.
func suitsSemidefinite(run *search.Run) bool {
	return semidefinite.Refuses(run.Problem.Unconstrained()) == nil && !run.Problem.Pinched(run.Best.Labels)
}

func effectiveDimensions(p *problem.Problem, labels []int) float64 {
	if varying := len(p.Varying()); varying <= 2 || p.Objective == problem.GreatCircle {
		return float64(min(varying, 2))
	}
	means := *p
	means.Objective = problem.KMeans
	return space.Dimensions(p, means.Evaluate(labels).Cost)
}

// tryExhaustive spends on the disjunctive method about what the other methods would need.
func tryExhaustive(ctx context.Context, run *search.Run, dimensions float64) string {
	p := run.Problem
	if p.K == 1 {
		semidefinite.Solve(ctx, run, nil) // which needs no relaxation for one cluster
		return "brute"
	}
	work := 1e5 * math.Pow(3, min(dimensions, manyDimensions))
	if p.Constrained() || p.Objective == problem.Pairwise {
		work *= 20 // ties and relaxed limits slow the price bound most where points are few
	}
	if suitsSemidefinite(run) {
		work = min(work, 2e7)
	}
	_ = disjunctive.SolveWithin(ctx, run, work) // with an incumbent, it cannot find the problem infeasible
	return "disjunctive"
}

// race gives the price bound a head start of about a third of the time that the semidefinite bound needs.
func race(ctx context.Context, run *search.Run, searcher *heuristic.Searcher) string {
	p := run.Problem
	size := float64(p.N) * float64(p.K)
	headStart := 100 * size * size
	if p.Objective == problem.Pairwise {
		if headStart *= 2; p.K == 2 {
			headStart /= 25 // two clusters make a maximum cut, which it bounds quickly
		}
	}
	return search.Race(ctx, run, improver(run, searcher),
		&search.Entrant{Name: "prices", Start: func(own *search.Run) search.Bounder { return prices.New(own, searcher.Polish) }},
		&search.Entrant{Name: "semidefinite", Delay: headStart, Start: func(own *search.Run) search.Bounder {
			return semidefinite.NewBounder(ctx, own, searcher.Polish)
		}})
}
