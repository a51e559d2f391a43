package gain

import "math"

// A term is an item, and how it behaves on the present cell.
type term struct {
	from, to    int // its part of search.rows
	size        float64
	top, bottom float64 // its range, less size times any variation of the level
	magnitude   float64
	share       float64
	doubt       float64 // its slack for each unit of its range
}

// A sharing sums up a choice of shares, at the cell's level.
type sharing struct {
	taken     float64 // Σ rᵢsᵢ
	slack     float64
	magnitude float64
}

// measure finds each term's range from its points' least and greatest distances to the cell.
func (w *walker) measure(terms []term) {
	d, fuzz := w.D, w.fuzz
	middle, half := w.middle[:d], w.half[:d]
	for i := range terms {
		t := &terms[i]
		var top, bottom, magnitude float64
		for at := t.from; at < t.to; at += d + 2 {
			price, weight, near, far := w.rows[at], w.rows[at+1], 0.0, 0.0
			for j, x := range w.rows[at+2:][:d] {
				offset := math.Abs(x - middle[j])
				gap := offset*(1-4*Epsilon) - half[j]
				gap += math.Abs(gap) // twice its positive part
				near, far = near+gap*gap, far+(offset+half[j])*(offset+half[j])
			}
			near, far = near*(1-fuzz)/4, far*(1+fuzz)
			if w.Objective != KMeans {
				near, far = math.Sqrt(near), math.Sqrt(far)
			}
			if w.Objective == GreatCircle {
				near, far = arcOver(near-Blur)*(1-fuzz), arcOver(far+Blur)*(1+fuzz)
			}
			top += price + fuzz*math.Abs(price) - weight*near
			bottom += price - fuzz*math.Abs(price) - weight*far
			magnitude += math.Abs(price) + weight*far
		}
		t.top, t.bottom, t.magnitude = top, bottom, magnitude
	}
}

// share gives each term the share of its chord, which makes its slack least.
func (w *walker) share(terms []term, level float64) (s sharing) {
	for from := w.rivals; from < len(terms); from += block {
		var part sharing
		for i := from; i < min(from+block, len(terms)); i++ {
			t := &terms[i]
			part.slack += t.chord(level)
			if t.share > 0 {
				part.taken += t.share * t.size
				part.magnitude += t.share*t.magnitude + math.Abs(level)*t.size
			}
		}
		s.add(part)
	}
	for i := range w.pieces {
		s.add(w.pieces[i].share(terms, level))
	}
	return s
}

func (s *sharing) add(part sharing) {
	s.taken, s.slack, s.magnitude = s.taken+part.taken, s.slack+part.slack, s.magnitude+part.magnitude
}

// chord sets a term's share, and returns its slack.
func (t *term) chord(level float64) (slack float64) {
	u, l := t.top-level*t.size, t.bottom-level*t.size
	switch {
	case u <= 0:
		t.share, t.doubt = 0, 0
	case l >= 0:
		t.share, t.doubt = 1, 0
	default:
		t.share = u / (u - l)
		t.doubt, slack = t.share*(1-t.share), -t.share*l
	}
	return slack
}

// margin returns the rounding error of a bound made from so many terms.
func (w *walker) margin(terms int, magnitude float64) float64 {
	return 2 * (w.fuzz + Epsilon*(additions(terms)+float64(w.rivals))) * magnitude
}

// ration moves the cell's level until the shares take an amount that is allowed, by
// Newton's method within a bracket. That makes the bound least.
func (w *walker) ration(c *cell, least, most float64) sharing {
	below, above, step := math.Inf(-1), math.Inf(1), 0.0
	for steps := 0; ; steps++ {
		s := w.share(c.terms, c.level)
		var doubtful, fall, width, sizes float64
		for i := range c.terms {
			t := &c.terms[i]
			if width, sizes = width+t.top-t.bottom, sizes+t.size; t.doubt > 0 && t.share > 0 && t.share < 1 {
				doubtful, fall = doubtful+t.doubt*t.size, fall+t.size*t.size/(t.top-t.bottom)
			}
		}
		excess := s.taken - clamp(s.taken, least, most)
		if c.level > 0 {
			excess = s.taken - most
		} else if c.level < 0 {
			excess = s.taken - least
		}
		if excess > 0 {
			below = c.level
		} else {
			above = c.level
		}
		// The bound is convex in the level, with slope −excess.
		if math.Abs(excess) <= 0.1*doubtful+4*Epsilon*s.taken || math.Abs(excess)*(above-below) <= 0.02*s.slack+Epsilon*s.magnitude || steps == 200 {
			return s
		}
		step = max(3*step, width/sizes)
		next := c.level + math.Copysign(min(step, math.Abs(excess)/fall), excess)
		if least < most && next*c.level < 0 {
			next = 0
		}
		if !(below < next && next < above) {
			next = (below + above) / 2
		}
		if !(below < next && next < above) {
			return s
		}
		c.level = next
	}
}

// keep moves the terms that pass a test to the front, and returns them. Rivals always stay.
func (w *walker) keep(terms []term, test func(*term) bool) []term {
	end := len(terms)
	for i := w.rivals; i < end; {
		if test(&terms[i]) {
			i++
		} else if end--; test(&terms[end]) {
			terms[i], terms[end] = terms[end], terms[i]
		}
	}
	return terms[:end]
}

// Every bound here also holds for clusters that take parts of conflict-free items. Such a
// cluster never needs an item if, all over the cell, others that would fill it gain more for
// their size: it could trade. Nor does it need one that loses, if better ones reach its least.

// outranked returns a level such that no item wholly below it is needed.
func (w *walker) outranked(c *cell) float64 {
	level := w.sureLevel(c.terms, c.most)
	if w.Objective != Pairwise && level < 0 && c.least < c.most {
		level = min(0, w.sureLevel(c.terms, c.least))
	}
	return level
}

type ranked struct{ level, size float64 }

// sureLevel returns the highest level that conflict-free items of a given amount never fall below.
func (w *walker) sureLevel(terms []term, amount float64) float64 {
	if amount == 0 {
		return math.Inf(1)
	}
	if w.Ration.Quantum == 0 {
		amount *= 1 + 4*Epsilon*float64(len(w.Weights)+1)
	}
	open, sure, level := w.ranked[:0], 0.0, math.Inf(-1)
	for i := w.rivals; i < len(terms); i++ {
		if t := &terms[i]; t.size > 0 {
			open = append(open, ranked{t.bottom / t.size, t.size})
		}
	}
	for w.ranked = open; len(open) > 0; { // quickselect
		pivot, higher, lower, reached := open[len(open)/2].level, 0, len(open), sure
		for i := 0; i < lower; {
			switch item := open[i]; {
			case item.level < pivot:
				lower--
				open[i], open[lower] = open[lower], item
			case item.level > pivot:
				open[i], open[higher] = open[higher], item
				higher++
				fallthrough
			default:
				reached, i = reached+item.size, i+1
			}
		}
		if reached >= amount {
			open, level = open[:higher], pivot
		} else {
			open, sure = open[lower:], reached
		}
	}
	return level
}

// dropBelow leaves out of a cell's parts the items that are wholly below a level.
func (w *walker) dropBelow(c *cell, level float64) {
	if !math.IsInf(level, -1) {
		c.terms = w.keep(c.terms, func(t *term) bool { return t.top >= level*t.size })
	}
}
