package subsets

import (
	"context"
	"slices"

	"github.com/exactclust/exactclust/internal/kernel"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/semidefinite"
)

// divide halves the points again and again, down to the least size or little more.
// Neighbours in the result are halves of one set. Nearly weightless points are left out.
func divide(ctx context.Context, p *problem.Problem, c problem.Clustering, least int) [][]int {
	points := slices.Concat(problem.Members(c.Labels, p.K)...)
	sets := [][]int{slices.DeleteFunc(points, func(i int) bool { return p.W[i] < semidefinite.LeastWeight })}
	for size := len(sets[0]); size >= 2*least && ctx.Err() == nil; size /= 2 {
		halves := make([][]int, 0, 2*len(sets))
		for _, set := range sets {
			left, right := halve(p, c, set)
			halves = append(halves, left, right)
		}
		sets = halves
	}
	return sets
}

// halve deals points, listed cluster by cluster, into two hands of equal size. Of
// each two points, the left hand takes the one that keeps the hands' sums closer, so
// that a cluster has nearly the same mean in both.
func halve(p *problem.Problem, c problem.Clustering, points []int) (left, right []int) {
	left, right = make([]int, 0, len(points)/2), make([]int, 0, (len(points)+1)/2)
	excess, change := make([]float64, p.D), make([]float64, p.D)
	for label := -1; len(points) >= 2; points = points[2:] {
		a, b := points[0], points[1]
		if c.Labels[a] == c.Labels[b] {
			if c.Labels[a] != label {
				label = c.Labels[a]
				clear(excess)
			}
			clear(change)
			kernel.Combine(change, change, p.W[b]-p.W[a], c.Centers[label*p.D:])
			kernel.Combine(change, change, p.W[a], p.Point(a))
			kernel.Combine(change, change, -p.W[b], p.Point(b))
			sign := 1.0
			if kernel.Dot(excess, change) > 0 {
				a, b, sign = b, a, -1
			}
			kernel.Combine(excess, excess, sign, change)
		}
		left, right = append(left, a), append(right, b)
	}
	return left, append(right, points...)
}

// joinPairs undoes one halving.
func joinPairs[T any](lists [][]T) (joined [][]T) {
	for pair := range slices.Chunk(lists, 2) {
		joined = append(joined, slices.Concat(pair...))
	}
	return joined
}
