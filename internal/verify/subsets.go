package verify

// A clustering of all the points also splits any subset into at most k clusters, and the
// subset's own means serve it no worse. So k-means bounds on disjoint subsets add up.
//
// The spread is T = Σ over clusters of P₁/W, where W is a cluster's weight and
// Pₑ = Σ wᵢwⱼ‖xᵢ − xⱼ‖ᵉ over its pairs. Distance is a squared distance in some Hilbert
// space (Schoenberg), so T is a k-means cost there, and adds up too. The triangle
// inequality makes the Euclidean cost at least T, and an arc is no shorter than its
// chord. By Cauchy–Schwarz, P₁² ≤ P₂·W²/2, so the pairwise cost is at least 2T²/k.

import (
	"cmp"

	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/verify/gain"
)

// subsetsBound bounds every clustering, whatever the constraints.
func (c *checker) subsetsBound(p *instance, subsets []proof.Subset) (float64, error) {
	taken := make([]bool, p.n)
	for at, subset := range subsets {
		if len(subset.Points) < p.k || subset.Semidefinite == nil {
			return 0, invalid("subset %d has fewer than k points, or no evidence", at)
		}
		for _, i := range subset.Points {
			if i < 0 || i >= p.n || taken[i] {
				return 0, invalid("point %d of subset %d does not exist, or is counted twice", i, at)
			}
			taken[i] = true
		}
	}
	bounds, errs := make([]float64, len(subsets)), make([]error, len(subsets))
	c.team.For(len(subsets), func(at int) {
		if errs[at] = c.stopped(); errs[at] == nil {
			bounds[at], errs[at] = c.semidefiniteBound(p.relaxedTo(subsets[at].Points), nil, subsets[at].Semidefinite)
		}
	})
	var total wide
	for _, bound := range bounds {
		total = total.plus(max(0, bound))
	}
	for i := 0; i < p.n && p.objective == gain.GreatCircle; i++ {
		total = total.plus(-2 * gain.Blur * p.w[i])
	}
	bound := total.high
	if p.objective == gain.Pairwise {
		bound *= 2 * bound / float64(p.k)
	}
	return bound * (1 - 8*epsilon), cmp.Or(errs...)
}

// relaxedTo returns some points as a problem without constraints, whose semidefinite
// bound is on the k-means cost if that is p's objective, and otherwise on the spread.
func (p *instance) relaxedTo(points []int) *instance {
	q := &instance{objective: gain.Euclidean, n: len(points), d: p.d, k: p.k, minSize: 1, maxSize: len(points)}
	if p.objective == gain.KMeans {
		q.objective = gain.KMeans
	}
	for _, i := range points {
		q.x, q.w = append(q.x, p.point(i)...), append(q.w, p.w[i])
	}
	return q
}
