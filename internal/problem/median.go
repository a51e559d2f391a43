package problem

import "math"

// fitMedian finds the geometric median by Weiszfeld's iteration, from the mean.
func (p *Problem) fitMedian(members []int, anchor int, center []float64) (cost, lower float64) {
	weight := p.meanOffset(members, anchor, center)
	origin := p.Point(anchor)
	pull := make([]float64, p.D)
	for range 2000 {
		clear(pull)
		var total Sum
		stiffness, resting, farthest := 0.0, 0.0, 0.0
		for _, i := range members {
			squared := 0.0
			for j, v := range p.Point(i) {
				squared += (v - origin[j] - center[j]) * (v - origin[j] - center[j])
			}
			r := math.Sqrt(squared)
			total.Add(p.W[i] * r)
			farthest = max(farthest, r)
			if r == 0 {
				resting += p.W[i]
				continue
			}
			stiffness += p.W[i] / r
			for j, v := range p.Point(i) {
				pull[j] += p.W[i] / r * (v - origin[j] - center[j])
			}
		}
		force := math.Sqrt(SquaredDistance(pull, make([]float64, p.D)))
		cost = total.Value()
		lower = max(0, cost*(1-64*Epsilon)-max(0, force-resting)*farthest)
		if force-resting <= 64*Epsilon*weight {
			break
		}
		for j := range center {
			center[j] += pull[j] / stiffness * (1 - resting/force)
		}
	}
	for j, v := range origin {
		center[j] += v
	}
	return cost, lower
}
