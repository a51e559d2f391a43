package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/exactclust/exactclust/internal/verify/gain"
)

// On the sphere a cluster's cost may have local minima. By the triangle inequality,
// if a centre z costs f, then the best is within 2f/W of z, where W is the cluster's weight.

// sphereCost returns a lower bound on the cost of a cluster that has weight at two places or more.
func (c *checker) sphereCost(p *instance, members []int) (float64, error) {
	if lower, tight := c.compactCost(p, members); tight {
		return lower, nil
	}
	q, paired := withoutAntipodes(p, members)
	if len(q.Groups) == 0 {
		return paired, nil
	}
	// This is the price bound for k = 1. It is tight, since each price covers every centre that could be best.
	z, weight, cost := make([]float64, p.d), 0.0, 0.0
	for at, w := range q.Weights {
		for j := range z {
			z[j] += w * q.X[at*p.d+j]
		}
		weight += w
	}
	gain.Normalize(z)
	for at, w := range q.Weights {
		q.Prices = append(q.Prices, w*gain.Arc(q.X[at*p.d:][:p.d], z))
		cost += q.Prices[at]
	}
	var income wide
	for at, w := range q.Weights {
		q.Prices[at] += 2 * cost * w / weight
		income = income.plus(q.Prices[at])
	}
	q.Aim, q.Step, q.Limit = math.Inf(-1), (cost+paired)*tolerance/64, math.Inf(1)
	greatest, err := gain.Greatest(c.ctx, c.team, q)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrUndecided, err)
	}
	return (paired + max(0, income.high*(1-4*epsilon)-greatest)) * (1 - 4*epsilon), nil
}

// withoutAntipodes takes equal weight from opposite members, which pay π between them wherever
// the centre is. It returns the rest as a query without prices, and what was taken.
func withoutAntipodes(p *instance, members []int) (q *gain.Query, paired float64) {
	const mostCompared = 4096
	weights := make([]float64, len(members))
	var total wide
	for a, i := range members {
		x := p.point(i)
		weights[a] = p.w[i]
		for b := 0; b < a && a < mostCompared; b++ {
			if gain.SquaredDistance(p.point(members[b]), []float64{-x[0], -x[1], -x[2]}) < 4*gain.Blur*gain.Blur {
				w := min(weights[a], weights[b])
				weights[a], weights[b], total = (weights[a]-w)*(1-4*epsilon), (weights[b]-w)*(1-4*epsilon), total.plus(w)
			}
		}
	}
	q = &gain.Query{Objective: p.objective, D: p.d}
	for at, w := range weights {
		if w > 0 {
			q.Groups, q.Conflicts = append(q.Groups, []int{len(q.Groups)}), append(q.Conflicts, nil)
			q.X, q.Weights = append(q.X, p.point(members[at])...), append(q.Weights, w)
		}
	}
	return q, total.high * (math.Pi - 8*gain.Blur)
}

// compactCost bounds a cluster whose members are all within 90° of every centre that could be best.
// The cost is convex there, so it lies above its tangent at z. To find z, we map the members to the
// plane that touches the sphere, keeping their distances and bearings, and move to their median there.
func (c *checker) compactCost(p *instance, members []int) (lower float64, tight bool) {
	_, z := p.star(members)
	origin, offset := make([]float64, 3), make([]float64, 3)
	for range 12 {
		var cost, resting, weight wide
		var force [3]wide
		plane, farthest := gain.NewStar(3, len(members)), 0.0
		var places [][]float64 // of the plane's points
		for _, i := range members {
			w, x := p.w[i], p.point(i)
			if w == 0 {
				continue
			}
			r := gain.Arc(x, z)
			if cost, weight, farthest = cost.plus(w*r), weight.plus(w), max(farthest, r); slices.Equal(x, z) {
				resting = resting.plus(w)
				clear(offset)
			} else if r < gain.Blur { // too near for a bearing, so it is left out
				cost = cost.plus(-w * r)
				clear(offset)
			} else {
				bearing(offset, x, z)
			}
			for j := range offset {
				force[j], offset[j] = force[j].plus(w*offset[j]), r*offset[j]
			}
			plane.Add(w, offset, origin)
			places = append(places, x)
		}
		blur := 1.5 * gain.Blur * weight.high // for the points, and for their lengths in Arc
		radius := 2.001 * (cost.high + blur) / weight.high
		slope := math.Sqrt(force[0].high*force[0].high+force[1].high*force[1].high+force[2].high*force[2].high) - resting.high
		fall := max(0, slope+32*epsilon*weight.high) * radius
		if farthest+radius < 1.57 && fall <= cost.high*tolerance/64+4*blur { // z has no more digits than the points
			return max(0, cost.high*(1-16*epsilon)-fall-blur), true
		}
		if farthest > 1.57 {
			break
		}
		step := make([]float64, 3)
		plane.Median(c.ctx, step)
		z = moved(z, step, plane, places)
	}
	return 0, false
}

// bearing writes the unit vector that leaves z along the sphere toward x.
func bearing(u, x, z []float64) {
	for j := range u {
		u[j] = x[j] - z[j]
	}
	for range 2 {
		radial := gain.Dot(u, z)
		for j := range u {
			u[j] -= radial * z[j]
		}
		gain.Normalize(u)
	}
}

// moved returns the place that a step in the plane at z stands for.
func moved(z, step []float64, plane *gain.Star, places [][]float64) []float64 {
	for _, offset := range plane.All() {
		if slices.Equal(offset, step) {
			return places[0]
		}
		places = places[1:]
	}
	length := math.Sqrt(gain.Dot(step, step)) + negligible
	sin, cos := math.Sincos(length)
	for j := range step {
		step[j] = cos*z[j] + sin/length*step[j]
	}
	gain.Normalize(step)
	return step
}
