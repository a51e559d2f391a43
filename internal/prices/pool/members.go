package pool

import (
	"math"

	"github.com/exactclust/exactclust/internal/kernel"
)

// A Cluster is a column of the fractional solution, with the slots that it takes.
type Cluster struct {
	Column
	Slots []int32
	Terms []float64 // what it gains from each
}

// Clusters returns the fractional solution. A linked group's term is spread over its slots.
func (p *Pool) Clusters(w *Workspace, width float64) []Cluster {
	support := p.Support()
	clusters := make([]Cluster, len(support))
	p.prepare(w, climbTasks, width, 0)
	p.team.For(climbTasks, func(task int) {
		for i, s := task, w.shelves[task]; i < len(support); i += climbTasks {
			s.empty()
			c := &clusters[i]
			c.Column = support[i]
			l := p.shelve(w, s, &c.Column)
			p.gain(w, s, &c.Column, l, math.Inf(-1))
			p.fill(w, c, l, s.shares)
			s.work += 3 * float64(len(l.entries))
		}
	})
	return clusters
}

func (p *Pool) fill(w *Workspace, c *Cluster, l list, shares []float64) {
	c.Slots, c.Terms = make([]int32, 0, len(l.entries)), make([]float64, 0, len(l.entries))
	mass := 0.0
	for e, entry := range l.entries {
		if shares[e] == 0 {
			continue
		}
		item := int(l.starts[e/kernel.Block]) + e%kernel.Block
		margin := w.z[item] - entry + w.width
		if p.space.Rationed {
			margin -= c.Level * p.items.size[item]
		}
		mass += shares[e] * p.items.weight[item]
		if item < p.space.Stride {
			c.Slots, c.Terms = append(c.Slots, int32(item)), append(c.Terms, margin*p.Scales[item])
			continue
		}
		for _, slot := range p.rules.Groups[item-p.space.Stride] {
			c.Slots, c.Terms = append(c.Slots, int32(slot)), append(c.Terms, margin*p.Scales[slot])
		}
	}
	if !p.space.ByWeight {
		c.Mass = mass
	}
}
