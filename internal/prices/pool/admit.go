package pool

import (
	"cmp"
	"math"
	"slices"

	"github.com/exactclust/exactclust/internal/prices/space"
	"github.com/exactclust/exactclust/internal/problem"
)

var spacing = space.Tune("sp", 0.03)

// Admit adds up to most of the candidates, best first, and no two of them alike.
func (p *Pool) Admit(candidates []space.Candidate, most int) {
	slices.SortStableFunc(candidates, func(a, b space.Candidate) int { return cmp.Compare(b.Gain, a.Gain) })
	var admitted []*space.Candidate // in order of first coordinate
	for i := range candidates {
		c := &candidates[i]
		near := spacing * p.SquaredRadius(c.Mass)
		at, _ := slices.BinarySearchFunc(admitted, c, func(a, b *space.Candidate) int { return cmp.Compare(a.Center[0], b.Center[0]) })
		alike := false
		for _, way := range [2]int{-1, 1} {
			for other := at + min(way, 0); !alike && other >= 0 && other < len(admitted); other += way {
				a := admitted[other]
				if gap := a.Center[0] - c.Center[0]; gap*gap >= near {
					break
				}
				alike = problem.SquaredDistance(a.Center, c.Center) < near && (!p.space.ByWeight || math.Abs(a.Mass-c.Mass) <= 0.08*c.Mass)
			}
		}
		if alike {
			continue
		}
		p.Add(Column{Center: c.Center, Mass: p.space.Nearest(c.Mass), Level: c.Level})
		if admitted = slices.Insert(admitted, at, c); len(admitted) >= most {
			return
		}
	}
}

// SquaredRadius estimates the spread of a cluster of the given weight. It comes
// from the prices, so it is not 0 even for a single point.
func (p *Pool) SquaredRadius(mass float64) float64 {
	each := p.Unit / (mass + 0x1p-200)
	switch p.space.Objective {
	case problem.KMeans:
		return each
	case problem.Pairwise:
		return each / (mass + 0x1p-200)
	default:
		return each * each
	}
}
