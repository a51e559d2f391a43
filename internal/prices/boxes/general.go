package boxes

import (
	"math"

	"github.com/exactclust/exactclust/internal/kernel"
	"github.com/exactclust/exactclust/internal/prices/space"
	"github.com/exactclust/exactclust/internal/problem"
)

// boundGeneral is the bound of shares.go, for size limits, pairwise and the sphere.
// It tries a constant level first, and then one that follows the doubtful items.
func (w *worker) boundGeneral(here *state, enough float64) estimate {
	t, points := &w.terms, w.plan.general
	if here.table >= 0 {
		points = *w.tables[here.table]
	}
	least, most := w.least, w.most
	if w.space.ByWeight {
		least = (least + most) / 2
		most = least
	}
	w.measure(&points)
	s := w.share(&t.absolute, here.level, least, most)
	here.level = s.level
	e := estimate{upper: math.Inf(1)}
	if !w.space.ByWeight {
		if e = w.sizedPeak(&points, s, s.level, s.level, here.peak, enough); e.upper <= enough {
			return e
		}
	}

	shared, tilt := w.linearize(&points), w.tilt[:w.axes()]
	clear(tilt)
	deciding := &t.absolute
	if s.level == 0 && !w.space.ByWeight {
		w.relate(tilt) // only to share out the blame
		w.blameWidth(kernel.Dot(t.doubt, t.bend) + 0.1*(e.upper-e.lower))
	} else {
		if doubtful := kernel.Dot(t.doubt, t.size); doubtful > 0 {
			for j := range tilt {
				tilt[j] = kernel.Dot(t.doubt, t.slopes[j]) / doubtful
			}
		}
		w.relate(tilt)
		s = w.share(&t.relative, s.level, least, most)
		constant := e.upper
		if w.space.ByWeight {
			e = w.pairwisePeak(s, tilt, here.peak)
		} else {
			swing := 0.0
			for j, h := range w.half {
				swing += math.Abs(tilt[j]) * h
			}
			lowest := s.level - swing - shared*kernel.Dot(w.half, w.half)
			e = w.sizedPeak(&points, s, lowest, s.level+swing, here.peak, enough)
			w.blameWidth(kernel.Dot(t.doubt, t.bend) + 0.1*(e.upper-e.lower))
		}
		if e.upper = min(e.upper, constant); least == most {
			deciding = &t.relative
		}
	}
	if e.upper > enough {
		w.dropOutranked(&points, deciding, here)
	}
	return e
}

// sizedPeak completes the bound for k-means, Euclidean and the sphere, given the range of θ(c).
func (w *worker) sizedPeak(points *kernel.Points, s sharing, lowest, highest float64, peak []float64, enough float64) estimate {
	t, fewer, more := &w.terms, w.least-s.taken, w.most-s.taken
	unused := max(fewer*lowest, fewer*highest, more*lowest, more*highest)
	margin := s.margin + roundoff(points.N, w.space.D)*(math.Abs(unused)+s.taken*max(-lowest, highest))
	extra := s.slack + unused + margin

	var e estimate
	if w.space.Objective == problem.KMeans {
		w.sum.reset(w.box.Mid)
		t.addTo(&w.sum, points)
		e = w.sum.peak(&w.box, peak)
	} else {
		w.pulls = grown(w.pulls, len(t.share))
		kernel.Multiply(w.pulls, t.share, 1, points.Weight)
		income, weight := kernel.Dot(t.share, points.Price), 0.0
		w.place(peak)
		for i, pull := range w.pulls {
			if w.space.Objective == problem.GreatCircle && pull > 0 {
				at := [3]float64{points.Coords[i], points.Coords[points.Stride+i], points.Coords[2*points.Stride+i]}
				intercept, slope := arcTangent(math.Sqrt(problem.SquaredDistance(at[:], peak)))
				income, w.pulls[i] = income-pull*intercept, pull*slope
				w.Work += 30
			}
			weight += w.pulls[i]
		}
		e = w.medianPeak(points, income, weight, peak, enough-extra)
	}
	e.upper, e.margin = e.upper+extra, e.margin+margin
	e.lower += (min(max(s.taken, w.least), w.most) - s.taken) * s.level
	return e
}

// dropOutranked leaves out of the box's halves the unlinked points that a best
// cluster never needs: those below enough others to fill it, and those that lose
// while enough others meet its minimum.
func (w *worker) dropOutranked(points *kernel.Points, r *ranges, here *state) {
	t, linked := &w.terms, w.linkedPoints()
	floor := w.sureLevel(r, w.most, here.level)
	if r == &t.absolute && floor < 0 {
		floor = max(floor, min(0, w.sureLevel(r, w.least, here.level)))
	}
	kept := linked
	for i := linked; i < points.N; i++ {
		if r.top[i] >= floor*t.size[i] {
			kept++
		}
	}
	if math.IsInf(floor, -1) || 8*kept > 7*points.N {
		return
	}
	here.table++
	out := w.table(here.table, kept)
	for i := range points.N {
		if i < linked || r.top[i] >= floor*t.size[i] {
			copyPoint(out, points, i, w.space.D)
		}
	}
	pad(out)
}

// sureLevel returns a level that unlinked points making up the given amount exceed all over the box.
func (w *worker) sureLevel(r *ranges, amount, guess float64) float64 {
	t, first := &w.terms, lanes(w.linkedPoints())
	if amount == 0 {
		return math.MaxFloat32
	}
	sizes, width := 0.0, 0.0
	for i := first; i < len(t.size); i++ {
		sizes, width = sizes+t.size[i], width+r.top[i]-r.bottom[i]
		t.scratch[i] = 8 * r.steepness[i]
	}
	sure := math.Inf(-1)
	if sizes < 1.1*amount {
		return sure
	}
	// The ramp takes less than is truly above the level, and that is a whole number of quanta.
	needed := amount*(1+1e-9) - w.space.Quantum/2
	search := space.LevelSearch{Level: guess, Least: 1.02 * amount, Most: 1.02 * amount, Step: width / sizes}
	for range 8 {
		taken, fall := kernel.Ramp(t.share[first:], r.bottom[first:], t.size[first:], t.scratch[first:], search.Level)
		w.Work += float64(len(t.share)/3 + 20)
		if taken > needed {
			sure = max(sure, search.Level)
		}
		if taken > needed && taken < 1.05*amount || !search.Advance(taken, fall) {
			break
		}
	}
	return sure
}
