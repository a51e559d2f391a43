package pool

import (
	"context"
	"math"
	"slices"

	"github.com/exactclust/exactclust/internal/kernel"
	"github.com/exactclust/exactclust/internal/prices/space"
)

// sweepTasks says how many tasks share work that lists columns one at a time. Each holds a list.
func (p *Pool) sweepTasks() int { return min(max(1_000_000*p.space.K/(4*p.space.N), 2), 8) }

const climbSteps = 7

// Climb moves each start uphill in gain, by recentring it on the points that it
// takes. It returns the centres met that gain more than μ, and the greatest gain.
// It proves nothing, but in more than a few dimensions it is far cheaper than a box search.
func (p *Pool) Climb(ctx context.Context, w *Workspace, starts []Column, width float64) (found []space.Candidate, best float64) {
	tasks := p.sweepTasks()
	p.prepare(w, tasks, width, 0)
	nu, summits := p.Nu(), make([][2]space.Candidate, len(starts))
	p.team.For(tasks, func(task int) {
		for i := task; i < len(starts) && ctx.Err() == nil; i += tasks {
			summits[i] = p.climb(w, w.shelves[task], starts[i], nu)
		}
	})
	best = p.Level
	for _, pair := range summits {
		for _, c := range pair {
			if c.Center != nil {
				found, best = append(found, c), max(best, c.Gain)
			}
		}
	}
	return found, best
}

// climb returns the first and the best centre on its way that gain more than μ.
func (p *Pool) climb(w *Workspace, s *shelf, c Column, nu []float64) (met [2]space.Candidate) {
	c.Center = slices.Clone(c.Center)
	last := math.Inf(-1)
	for step := range climbSteps {
		s.empty()
		p.space.Confine(c.Center)
		c.banned = p.bans(&c)
		l := p.shelve(w, s, &c)
		own := p.gain(w, s, &c, l, math.Inf(-1))
		gain := own
		for b := range p.rules.Counts {
			if count := &p.rules.Counts[b]; count.Holds(c.Center) {
				gain += count.Sign * nu[b]
			}
		}
		shares := s.shares[:len(l.entries)]
		mass := kernel.ListDot(l.starts, shares, p.items.weight)
		if gain > p.Level && (met[0].Center == nil || gain > max(met[0].Gain, met[1].Gain)) {
			place := &met[min(len(met[0].Center), 1)]
			*place = space.Candidate{Center: append(place.Center[:0], c.Center...), Mass: mass, Level: c.Level, Gain: gain}
		}
		// Stop at a summit, or when the steps left could hardly reach μ.
		if rise := own - last; mass == 0 || rise < 0.02*math.Abs(gain-p.Level) || float64(climbSteps-step)*rise < p.Level-gain {
			break
		}
		last = own
		p.recenter(s, &c, l)
	}
	return met
}

// recenter moves a column toward the best centre for its shares.
func (p *Pool) recenter(s *shelf, c *Column, l list) {
	shares := s.shares[:len(l.entries)]
	if p.space.ByWeight {
		// The gain's slope in the mass is θ − Q, where Q = Σ w‖x − c‖², and its curvature is about 5Q/mass.
		scatter := 0.0
		for b, start := range l.starts {
			for lane, scale := range p.items.scale[start:][:kernel.Block] {
				scatter += shares[b*kernel.Block+lane] * l.entries[b*kernel.Block+lane] * scale
			}
		}
		if scatter /= c.Mass; scatter > 0 {
			c.Mass = p.space.Nearest(c.Mass * (1 + min(max((c.Level-scatter)/(5*scatter), -0.3), 0.3)))
		}
	}
	if p.space.Objective.Squared() {
		kernel.Weigh(l.starts, shares, p.items.weight)
	} else {
		// Weiszfeld's weight w/r is w·rate/entry.
		kernel.Weigh(l.starts, shares, p.items.rate)
		kernel.Weigh(l.starts, shares, p.items.weight)
		for e, entry := range l.entries {
			shares[e] /= entry + 1e-12
		}
	}
	total := 0.0
	for _, share := range shares {
		total += share
	}
	for j := 0; j < len(c.Center) && total > 0; j++ {
		c.Center[j] = kernel.ListDot(l.starts, shares, p.items.coords[j*p.items.n:]) / total
	}
	s.work += float64(len(l.starts) * (p.space.D + 6))
}
