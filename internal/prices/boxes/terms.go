package boxes

import (
	"math"

	"github.com/exactclust/exactclust/internal/kernel"
	"github.com/exactclust/exactclust/internal/problem"
)

// terms describes how each item's term varies over the current box. An item is a
// point or a must-linked group, whose rows are summed onto its first point. Every
// row has one value for each point, padded for the kernels.
type terms struct {
	near, mid, far []float64 // squared distances, for each point
	value          []float64 // the term at the box's middle
	size           []float64 // what the item counts for in the ration
	magnitude      []float64 // |price| plus the greatest cost: the scale of its rounding errors
	absolute       ranges    // of the term itself
	relative       ranges    // of the term less the level's variation

	// With v the offset from the box's middle, value + slope·v − bend ≤ term ≤ value + slope·v.
	slopes [][]float64
	bend   []float64

	share, doubt, scratch []float64
	memory                []float64
	rivals                []float64 // scratch for a component's groups
}

// ranges bound each item's term.
type ranges struct{ top, bottom, steepness []float64 }

func (t *terms) resize(n, axes int) {
	rows := [...]*[]float64{
		&t.near, &t.mid, &t.far, &t.value, &t.size, &t.magnitude, &t.bend, &t.share, &t.doubt, &t.scratch,
		&t.absolute.top, &t.absolute.bottom, &t.absolute.steepness, &t.relative.top, &t.relative.bottom, &t.relative.steepness,
	}
	t.memory, t.slopes = grown(t.memory, n*(len(rows)+axes)), t.slopes[:0]
	for i, row := range rows {
		*row = t.memory[i*n:][:n]
	}
	for j := range axes {
		t.slopes = append(t.slopes, t.memory[(len(rows)+j)*n:][:n])
	}
}

// fuzz widens a range for rounding, relative to the numbers that went into it.
func (w *worker) fuzz() float64 { return float64(4*w.space.D+32+w.linkedPoints()) * problem.Epsilon }

func (w *worker) linkedPoints() int { return w.plan.leaders[len(w.plan.leaders)-1] }

// merge sums each group's values onto its first point.
func (w *worker) merge(rows ...[]float64) {
	leaders := w.plan.leaders
	for g, first := range leaders[:len(leaders)-1] {
		for i := first + 1; i < leaders[g+1]; i++ {
			for _, row := range rows {
				row[first], row[i] = row[first]+row[i], 0
			}
		}
	}
}

// measure fills in each item's value, size, magnitude and absolute range.
func (w *worker) measure(points *kernel.Points) {
	t, n, objective := &w.terms, lanes(points.N), w.space.Objective
	t.resize(n, w.space.D+1)
	w.Work += float64((n + 30) * (w.space.D + 10))
	count := points.N
	points.N = n
	kernel.Reach(points, &w.box, t.near, t.mid, t.far)
	points.N = count

	lightest, mass, heaviest, fuzz := 1.0, 1.0, 1.0, w.fuzz()
	if w.space.ByWeight {
		lightest, mass, heaviest = w.least, (w.least+w.most)/2, w.most
	}
	for i, weight := range points.Weight[:n] {
		price, near, mid, far := points.Price[i], t.near[i], t.mid[i], t.far[i]
		if !objective.Squared() {
			near, mid, far = objective.Distance(near*(1-fuzz)), math.Sqrt(mid), objective.Distance(far*(1+fuzz))
		}
		t.value[i], t.size[i], t.magnitude[i] = price-weight*mass*mid, w.space.Size(weight), math.Abs(price)+weight*heaviest*far
		least := weight * lightest * near
		t.absolute.top[i] = price - least + fuzz*(math.Abs(price)+least)
		t.absolute.bottom[i] = price - weight*heaviest*far - fuzz*t.magnitude[i]
	}
	clear(t.size[count:])
	w.merge(t.value, t.size, t.magnitude, t.absolute.top, t.absolute.bottom)
}

// linearize fills in each item's slopes and bend, and returns the curvature that
// bend leaves out because every row shares it.
//
// For k-means the term is value + slope·v − w‖v‖². A distance r grows by at most
// min(‖v‖²/2r, 2‖v‖) more than its tangent does. For pairwise, see pairwise.go.
func (w *worker) linearize(points *kernel.Points) (shared float64) {
	t, d, n := &w.terms, w.space.D, lanes(points.N)
	pull, reach := t.scratch, kernel.Dot(w.half, w.half)
	weights := points.Weight[:n]
	switch w.space.Objective {
	case problem.Pairwise:
		kernel.Combine(pull, weights, 1, weights)
		kernel.Multiply(t.slopes[d], weights, -1, t.mid)
		clear(t.bend)
	case problem.KMeans:
		shared = math.Inf(1)
		for _, weight := range weights[:points.N] {
			if weight < shared {
				shared = weight
			}
		}
		for i, weight := range weights {
			pull[i], t.bend[i] = 2*weight, max(0, weight-shared)*reach
		}
	default:
		for i, weight := range weights {
			r := math.Sqrt(t.mid[i])
			pull[i], t.bend[i] = 0, 2*math.Sqrt(reach)
			if r > 0 {
				pull[i], t.bend[i] = weight/r, min(t.bend[i], reach/(2*r))
			}
			if w.space.Objective == problem.GreatCircle {
				intercept, slope := arcTangent(r)
				above := func(squared float64) float64 {
					return problem.GreatCircle.Distance(squared*(1+w.fuzz())) - intercept - slope*min(2, math.Sqrt(squared))
				}
				pull[i], t.bend[i] = pull[i]*slope, t.bend[i]*slope+max(above(t.near[i]), above(t.far[i]))
				t.value[i] = points.Price[i] - weight*(intercept+slope*r)
				t.magnitude[i] = math.Abs(points.Price[i]) + 2*weight*slope*math.Sqrt(t.far[i])
			}
			t.bend[i] *= weight
		}
		if w.space.Objective == problem.GreatCircle {
			w.merge(t.value, t.magnitude)
		}
	}
	for j, mid := range w.box.Mid {
		slope := t.slopes[j]
		for i, x := range points.Coords[j*points.Stride:][:n] {
			slope[i] = pull[i] * (x - mid)
		}
	}
	w.merge(t.slopes[:w.axes()]...)
	w.merge(t.bend)
	return shared
}

// axes counts the directions in which a region extends.
func (w *worker) axes() int {
	if w.space.ByWeight {
		return w.space.D + 1
	}
	return w.space.D
}

// halfWidth returns how far the offset v reaches along an axis.
func (w *worker) halfWidth(axis int) float64 {
	switch {
	case !w.space.ByWeight:
		return w.half[axis]
	case axis < w.space.D:
		return w.most * w.half[axis]
	}
	mass := (w.least + w.most) / 2
	return max(w.most-mass, mass-w.least)
}

// relate fills in the ranges of term − size·tilt·v, and blames each axis for its part in them.
func (w *worker) relate(tilt []float64) {
	t, fuzz := &w.terms, w.fuzz()
	radius := t.scratch
	clear(radius)
	for j, slope := range t.slopes[:w.axes()] {
		w.blame[j] = kernel.Spread(radius, slope, t.size, t.doubt, tilt[j], w.halfWidth(j))
	}
	for i, value := range t.value {
		reach := radius[i] + fuzz*(radius[i]+t.magnitude[i])
		t.relative.top[i], t.relative.bottom[i] = value+reach, value-reach-t.bend[i]
	}
	w.Work += float64((len(radius) + 30) * (w.space.D + 6))
}

// addTo adds Σ sᵢtᵢ(c) to a quadratic that is expanded about the box's middle.
func (t *terms) addTo(q *quadratic, points *kernel.Points) {
	q.value += kernel.Dot(t.share, t.value)
	for i, share := range t.share[:points.N] {
		if share == 0 {
			continue
		}
		pull := share * points.Weight[i]
		q.weight += pull
		for j, about := range q.about {
			q.moment[j] += pull * (points.Coords[j*points.Stride+i] - about)
		}
	}
}
