package heuristic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/exactclust/exactclust/internal/parallel"
	"github.com/exactclust/exactclust/internal/problem"
)

// A walker holds one clustering, and improves it by trial and error. Its descents
// stop early if the context ends.
type walker interface {
	// start descends from any labels, and reports whether it reached a feasible clustering.
	start(ctx context.Context, labels []int) bool
	// resume returns to where a walker has been.
	resume(from *solution)
	// relocate begins a trial: it moves some centres, descends, and reports as start does.
	relocate(ctx context.Context, moves []move) bool
	// keep and undo end a trial. keep must also follow start and resume.
	keep()
	undo()
	// finish descends to a true local optimum, and evaluates it.
	finish(ctx context.Context) problem.Clustering

	cost() float64
	labels() []int
	center(cluster int) []float64
	costlyPoint(random *rand.Rand) []float64
	// spent returns the work done since it was last called.
	spent() float64
}

// A move puts one centre in a new place.
type move struct {
	cluster int
	to      []float64
}

// A solution is a local optimum, with a cost that is only nearly exact.
type solution struct {
	labels  []int
	centers []float64
	cost    float64
}

// A population breeds the solutions of one problem.
type population struct {
	p       *problem.Problem
	team    *parallel.Team
	walkers sync.Pool
	members []*solution // cheapest first
	births  int
	work    float64
}

func newPopulation(p *problem.Problem, team *parallel.Team) *population {
	return &population{p: p, team: team, walkers: sync.Pool{New: func() any { return newPartition(p, team) }}}
}

// evolve breeds until the work is spent.
func (g *population) evolve(ctx context.Context, work float64) {
	const litter = 2
	for goal := g.work + work; g.work < goal && ctx.Err() == nil; {
		var children [litter]*solution
		var spent [litter]float64
		g.team.For(litter, func(task int) {
			w := g.walkers.Get().(walker)
			defer g.walkers.Put(w)
			w.spent()
			children[task], spent[task] = g.breed(ctx, w, g.births+task, (goal-g.work)/litter)
		})
		g.births += litter
		for task, child := range children {
			g.work += spent[task]
			g.admit(child)
		}
	}
}

func (g *population) breed(ctx context.Context, w walker, birth int, limit float64) (*solution, float64) {
	random, work := rand.New(rand.NewPCG(uint64(birth), 1)), 0.0
	labels, _ := divide(ctx, g.p, g.p.K, random)
	work += divisionWork(g.p, g.p.K)
	w.start(ctx, labels)
	w.keep()
	cost := w.cost()
	for work += w.spent(); work < limit && ctx.Err() == nil; work += w.spent() {
		w.relocate(ctx, []move{{random.IntN(g.p.K), w.costlyPoint(random)}})
		if c := w.cost(); c < cost {
			cost = c
			w.keep()
		} else {
			w.undo()
		}
	}
	return g.record(w), work
}

func (g *population) record(w walker) *solution {
	s := &solution{labels: w.labels(), cost: w.cost(), centers: make([]float64, 0, g.p.K*g.p.D)}
	for a := range g.p.K {
		s.centers = append(s.centers, w.center(a)...)
	}
	return s
}

func (g *population) admit(child *solution) {
	if child == nil || math.IsInf(child.cost, 1) {
		return
	}
	g.members = append(g.members, child)
	slices.SortStableFunc(g.members, func(a, b *solution) int { return cmp.Compare(a.cost, b.cost) })
	g.members = g.members[:min(len(g.members), 10)]
}
