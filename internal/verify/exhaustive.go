package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/verify/gain"
)

const (
	mostExhaustive = 2000 // points
	mostRemembered = 1 << 20
)

// An exhaustion places must-linked groups in clusters, in every way that could cost
// less than a cutoff. Splitting a cluster never raises its cost, so a partial clustering
// costs at least that of the groups placed, plus the optimum of the groups left. That
// optimum allows fewer than k clusters and no least size, and comes from the same search.
type exhaustion struct {
	*checker
	*instance
	*groups
	pairs      [][]float64        // Σ wᵢwⱼ‖xᵢ − xⱼ‖² between two groups, or within one; for squared objectives
	weights    []float64          // of each group
	remembered map[uint64]float64 // costs, by set of groups; for the others
	floors     []float64          // for each group, a bound on those from it onward
	shrink     float64            // takes the rounding out of a sum of positive terms

	first    int // where the present search begins
	cutoff   float64
	refuted  float64 // a clustering below this ends the check
	clusters []cluster
	labels   []int // of the groups placed
	steps    int
}

type cluster struct {
	groups              []int
	set                 uint64 // the same, if there are at most 64 groups
	size                int
	weight, pairs, cost float64
}

func (c *checker) exhaustiveBound(p *instance, path []proof.Decision, hints *proof.Exhaustive, aim float64) (float64, error) {
	if p.n > mostExhaustive || hints.Order != nil && !slices.Equal(slices.Sorted(slices.Values(hints.Order)), upTo(p.n)) {
		return 0, invalid("an exhaustive search needs an order of the points, and at most %d of them", mostExhaustive)
	}
	g := p.groupsUnder(path, hints.Order)
	n := len(g.members)
	if p.impossible(g) {
		return math.Inf(1), nil
	}
	if hints.Suffixes != nil && (len(hints.Suffixes) != n || !within(hints.Suffixes, 0, math.Inf(1))) {
		return 0, invalid("an exhaustive search needs a bound for each suffix")
	}
	e := newExhaustion(c, p, g)
	e.refuted = aim - c.allowance
	for e.first = n - 1; e.first >= 0; e.first-- {
		if e.cutoff = aim; hints.Suffixes != nil && e.first > 0 {
			e.cutoff = min(aim, hints.Suffixes[e.first])
		}
		last := e.cutoff == aim
		if err := e.place(e.first, 0); err != nil {
			return 0, err
		}
		if e.floors[e.first] = max(e.cutoff, e.floors[e.first+1]); last && e.floors[e.first] >= e.refuted {
			break
		}
	}
	return slices.Max(e.floors), nil
}

func newExhaustion(c *checker, p *instance, g *groups) *exhaustion {
	n := len(g.members)
	e := &exhaustion{
		checker: c, instance: p, groups: g, weights: make([]float64, n), remembered: map[uint64]float64{}, floors: make([]float64, n+1),
		clusters: make([]cluster, p.k), labels: make([]int, n), shrink: 1 - float64(p.d+4*p.n+16)*epsilon,
	}
	for a, members := range g.members {
		e.pairs = append(e.pairs, make([]float64, a+1))
		for _, i := range members {
			e.weights[a] += p.w[i]
		}
		for b := 0; b <= a && p.objective.Squared(); b++ {
			var sum wide
			for _, i := range members {
				for _, j := range g.members[b] {
					if b < a || j < i {
						sum = sum.plus(p.w[i] * p.w[j] * gain.SquaredDistance(p.point(i), p.point(j)))
					}
				}
			}
			e.pairs[a][b] = sum.high
		}
	}
	return e
}

// place tries every cluster for a group and all after it, given that the first used clusters are open.
func (e *exhaustion) place(group, used int) error {
	if e.steps++; e.steps%64 == 0 && e.ctx.Err() != nil {
		return e.stopped()
	}
	if e.first == 0 && !e.fillable(group, used) {
		return nil
	}
	if group == len(e.members) {
		return e.complete()
	}
	type choice struct {
		label  int
		joined cluster
		bound  float64
	}
	choices := make([]choice, 0, 4)
	for label := range min(used+1, e.k) {
		conflicts := func(other int) bool { return e.first <= other && other < group && e.labels[other] == label }
		if e.clusters[label].size+len(e.members[group]) > e.maxSize || slices.ContainsFunc(e.conflicts[group], conflicts) {
			continue
		}
		joined := e.join(e.clusters[label], group)
		bound := joined.cost + e.floors[group+1]
		for other := range used {
			if other != label {
				bound += e.clusters[other].cost
			}
		}
		if bound *= e.shrink; bound < e.cutoff {
			choices = append(choices, choice{label, joined, bound})
		}
	}
	slices.SortFunc(choices, func(a, b choice) int { return cmp.Compare(a.bound, b.bound) })
	for _, c := range choices {
		if c.bound >= e.cutoff {
			break
		}
		before := e.clusters[c.label]
		c.joined.groups[len(before.groups)] = group // another choice's search has used this room
		e.clusters[c.label], e.labels[group] = c.joined, c.label
		if err := e.place(group+1, max(used, c.label+1)); err != nil {
			return err
		}
		before.groups = c.joined.groups[:len(before.groups)] // keeps the room that it has grown
		e.clusters[c.label] = before
	}
	return nil
}

// fillable reports whether the groups from next onward could bring every cluster to its least size.
func (e *exhaustion) fillable(next, used int) bool {
	rows := 0
	for label := range e.clusters {
		rows += max(e.clusters[label].size, e.minSize)
	}
	return rows <= e.n && e.k-used <= len(e.members)-next
}

func (e *exhaustion) join(c cluster, group int) cluster {
	c.groups, c.set = append(c.groups, group), c.set|1<<group
	c.size, c.weight = c.size+len(e.members[group]), c.weight+e.weights[group]
	if !e.objective.Squared() {
		var known bool
		if c.cost, known = e.remembered[c.set]; !known {
			c.cost = e.flatCost(e.instance, e.points(c.groups))
			if len(e.remembered) == mostRemembered {
				clear(e.remembered)
			}
			if len(e.members) <= 64 {
				e.remembered[c.set] = c.cost
			}
		}
		return c
	}
	added, pairs := 0.0, e.pairs[group]
	for _, other := range c.groups {
		added += pairs[other]
	}
	c.pairs += added
	if c.cost = c.pairs; e.objective == gain.KMeans && c.weight > 0 {
		c.cost /= c.weight
	}
	return c
}

func (e *exhaustion) points(groups []int) (points []int) {
	for _, group := range groups {
		points = append(points, e.members[group]...)
	}
	return points
}

// complete lowers the cutoff to just under the cost of the present clustering, so that its ties are pruned.
func (e *exhaustion) complete() error {
	var clusters [][]int
	for _, c := range e.clusters {
		clusters = append(clusters, e.points(c.groups))
	}
	cost, err := e.leastCost(e.instance, clusters)
	if err == nil && e.first == 0 && cost < e.refuted {
		return invalid("an exhaustive search finds a clustering below its bound")
	}
	e.cutoff = min(e.cutoff, cost*e.shrink*e.shrink)
	return err
}
