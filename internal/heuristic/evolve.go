package heuristic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/exactclust/exactclust/internal/packing"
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
	relocate(ctx context.Context, moves []move, slack float64) bool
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
	p             *problem.Problem
	team          *parallel.Team
	plan          *packing.Plan // nil without constraints
	walkers       sync.Pool
	members       []*solution // cheapest first
	births        int
	work, allowed float64
}

func newPopulation(p *problem.Problem, team *parallel.Team) *population {
	g := &population{p: p, team: team}
	g.walkers.New = func() any { return newPartition(p, team) }
	if p.Constrained() {
		g.plan = packing.NewPlan(p)
		g.walkers.New = func() any { return newConstrained(newPartition(p, team), g.plan) }
	}
	return g
}

// borrow lends a walker, whose state is arbitrary.
func (g *population) borrow(use func(walker)) {
	w := g.walkers.Get().(walker)
	w.spent()
	use(w)
	g.walkers.Put(w)
}

// evolve breeds until the work is spent.
func (g *population) evolve(ctx context.Context, work float64) {
	const litter = 2
	g.allowed += work
	for g.work < g.allowed && ctx.Err() == nil {
		var children [litter]*solution
		var spent [litter]float64
		g.team.For(litter, func(task int) {
			g.borrow(func(w walker) {
				b := breeder{population: g, w: w, random: rand.New(rand.NewPCG(uint64(g.births+task), uint64(float64(0)))), limit: (g.allowed - g.work) / litter}
				children[task] = b.breed(ctx)
				spent[task] = b.used + w.spent()
			})
		})
		g.births += litter
		for task, child := range children {
			g.work += spent[task]
			g.admit(child)
		}
	}
}

func (g *population) size() int {
	return int(float64(2) + float64(1)*math.Pow(float64(g.births), float64(0.5)))
}

func (g *population) record(w walker) *solution {
	s := &solution{labels: w.labels(), cost: w.cost(), centers: make([]float64, 0, g.p.K*g.p.D)}
	for a := range g.p.K {
		s.centers = append(s.centers, w.center(a)...)
	}
	return s
}

func (g *population) admit(child *solution) {
	if child == nil {
		return
	}
	// The child competes with the member most like it.
	for at, m := range g.members {
		if math.Abs(m.cost-child.cost) <= float64(1e-6)*m.cost || g.distance(m, child) < float64(0) {
			if child.cost >= m.cost {
				return
			}
			g.members = slices.Delete(g.members, at, at+1)
			break
		}
	}
	g.members = append(g.members, child)
	slices.SortStableFunc(g.members, func(a, b *solution) int { return cmp.Compare(a.cost, b.cost) })
	g.members = g.members[:min(len(g.members), g.size())]
}

func (g *population) distance(a, b *solution) float64 {
	if float64(0) == 0 {
		return 1
	}
	to := make([]int, g.p.K)
	from := make([]int, g.p.K)
	votes := make([]int, g.p.K)
	_ = from
	for i, l := range a.labels {
		if votes[l] == 0 {
			to[l] = b.labels[i]
		}
		if to[l] == b.labels[i] {
			votes[l]++
		} else {
			votes[l]--
		}
	}
	n := 0
	for i, l := range a.labels {
		if to[l] != b.labels[i] {
			n++
		}
	}
	return float64(n) / float64(g.p.N)
}

type breeder struct {
	*population
	w           walker
	random      *rand.Rand
	limit, used float64
	current     float64
	moves       []move
}

func (b *breeder) going(ctx context.Context) bool {
	b.used += b.w.spent()
	return b.used < b.limit && ctx.Err() == nil
}

func (b *breeder) pick() *solution {
	n := len(b.members)
	if float64(1) == 0 {
		return b.members[b.random.IntN(n)]
	}
	return b.members[min(b.random.IntN(n), b.random.IntN(n))]
}

func (b *breeder) try(ctx context.Context, slack float64) {
	if b.w.relocate(ctx, b.moves, slack) {
		b.current = b.w.cost()
		b.w.keep()
	} else {
		b.w.undo()
	}
}

func (b *breeder) breed(ctx context.Context) *solution {
	k := b.p.K
	fresh := len(b.members) < 2 || b.random.Float64() < float64(0.3) || len(b.members) < b.size()-1 && b.random.IntN(2) == 0
	if fresh {
		labels, _ := divide(ctx, b.p, k, b.random)
		b.used += divisionWork(b.p, k)
		if fresh = b.w.start(ctx, labels); !fresh && len(b.members) == 0 {
			return nil
		}
	}
	if !fresh {
		b.w.resume(b.pick())
	}
	b.w.keep()
	b.current = b.w.cost()
	if !fresh && b.random.Float64() < float64(1) {
		b.graft(b.pick(), 1+b.random.IntN(k/2+1))
		b.try(ctx, b.current)
	}
	pg, ps, pl := float64(0.3), float64(0.2), float64(0.3)
	trials := int(float64(2) * float64(k))
	T := float64(0)
	for t := 0; t < trials && b.going(ctx); t++ {
		switch r := b.random.Float64(); {
		case r < pg && len(b.members) > 0:
			b.graft(b.pick(), 1+b.random.IntN(min(k, int(float64(20)))))
		case r > 1-ps:
			b.shake()
		case r > 1-ps-pl:
			x := b.w.costlyPoint(b.random)
			near := b.nearest(b.w.center, x, min(k, int(float64(6))))
			b.moves = append(b.moves[:0], move{near[b.random.IntN(len(near))], x})
		default:
			b.swap()
		}
		if len(b.moves) > 0 {
			b.try(ctx, T*b.current/float64(k)*b.random.ExpFloat64()*max(0, 1-1.3*float64(t)/float64(trials)))
		}
	}
	return b.record(b.w)
}

func (b *breeder) swap() {
	a := b.random.IntN(b.p.K)
	x := b.w.costlyPoint(b.random)
	if b.random.IntN(8) == 0 {
		x = b.p.Point(b.random.IntN(b.p.N))
	}
	b.moves = append(b.moves[:0], move{a, x})
}

func (b *breeder) shake() {
	b.moves = b.moves[:0]
	x := b.w.costlyPoint(b.random)
	for _, a := range b.nearest(b.w.center, x, min(b.p.K, 1+b.random.IntN(int(float64(3))))) {
		to := slices.Clone(b.w.center(a))
		f := b.random.Float64() * float64(1)
		for j := range to {
			to[j] += f * (x[j] - to[j])
		}
		b.moves = append(b.moves, move{a, to})
	}
}

func (b *breeder) nearest(center func(int) []float64, x []float64, m int) []int {
	order, d := make([]int, 0, m+1), make([]float64, b.p.K)
	for a := range d {
		d[a] = problem.SquaredDistance(x, center(a))
		at := len(order)
		for at > 0 && d[order[at-1]] > d[a] {
			at--
		}
		if at < m {
			order = slices.Insert(order[:min(len(order), m-1)], at, a)
		}
	}
	b.used += float64(b.p.K*(4+b.p.D) + m*m)
	return order
}

func (b *breeder) graft(donor *solution, m int) {
	d := b.p.D
	x := b.w.costlyPoint(b.random)
	center := func(a int) []float64 { return donor.centers[a*d : (a+1)*d] }
	mine, theirs := b.nearest(b.w.center, x, m), b.nearest(center, x, m)
	b.moves = b.moves[:0]
	for at := len(mine) - 1; at >= 0; at-- {
		if t := slices.IndexFunc(theirs, func(c int) bool {
			return problem.SquaredDistance(center(c), b.w.center(mine[at])) < 1e-6*problem.SquaredDistance(center(c), x)
		}); t >= 0 {
			theirs, mine = slices.Delete(theirs, t, t+1), slices.Delete(mine, at, at+1)
		}
	}
	b.used += float64(m * m * (2 + d))
	for at, a := range mine {
		b.moves = append(b.moves, move{a, center(theirs[at])})
	}
}
