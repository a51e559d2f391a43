package problem

import (
	"errors"
	"math"
	"math/bits"
	"slices"
)

// Prepared is a checked Input, in the two forms that methods work on.
type Prepared struct {
	// Rows has one point for each row of the input, exactly shifted and scaled.
	Rows *Problem
	// Core has the same optimum as Rows. Without constraints, it holds the distinct
	// rows of positive weight in order of first appearance; if these are fewer than
	// k, its K is their number.
	Core *Problem
	// Units leads back to the user's numbers.
	Units Units

	pointOf []int // each row's point of Core, or -1; nil when Core is Rows
}

// Prepare checks the input and rescales it. It copies what it changes.
func Prepare(in *Input) (*Prepared, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	n := len(in.Points)
	rows := &Problem{
		N: n, D: len(in.Points[0]), K: in.K, Objective: in.Objective,
		MinSize: max(in.MinSize, 1), MaxSize: n, Together: in.Together, Apart: in.Apart,
	}
	if in.MaxSize > 0 {
		rows.MaxSize = min(in.MaxSize, n)
	}
	if err := rows.Contradiction(); err != nil {
		return nil, err
	}
	pr := &Prepared{Rows: rows, Core: rows}
	if !pr.Units.apply(in, rows) {
		return nil, ErrRange
	}
	if !rows.Constrained() {
		pr.mergeRows()
	}
	return pr, nil
}

// mergeRows builds Core. Some optimal clustering keeps equal rows together under
// every objective, since each would choose the cluster that the other does.
func (pr *Prepared) mergeRows() {
	rows := pr.Rows
	pointOf, firsts := make([]int, rows.N), make([]int, 0, rows.N)
	// An open-addressed table of point+1: a map keyed by slices would cost more than many solves.
	shift := bits.LeadingZeros64(uint64(2 * rows.N))
	table := make([]uint32, 1<<(64-shift))
	for i := range rows.N {
		if rows.W[i] == 0 {
			pointOf[i] = -1
			continue
		}
		point := rows.Point(i)
		slot := hash(point) >> shift
		for table[slot] != 0 && !slices.Equal(point, rows.Point(firsts[table[slot]-1])) {
			slot = (slot + 1) & uint64(len(table)-1)
		}
		if table[slot] == 0 {
			firsts = append(firsts, i)
			table[slot] = uint32(len(firsts))
		}
		pointOf[i] = int(table[slot]) - 1
	}
	if len(firsts) == rows.N {
		return
	}
	pr.Core, pr.pointOf = rows.Subset(firsts), pointOf
	weights := make([]Sum, len(firsts))
	for i, point := range pointOf {
		if point >= 0 {
			weights[point].Add(rows.W[i])
		}
	}
	for point := range weights {
		pr.Core.W[point] = weights[point].Value()
	}
}

func hash(point []float64) uint64 {
	var h uint64
	for _, v := range point {
		high, low := bits.Mul64(h^math.Float64bits(v+0), 0x9e3779b97f4a7c15) // adding 0 turns -0 into 0
		h = (high ^ low) * 0xd6e8feb86659fd93
	}
	return h
}

// CoreLabels restricts labels of the rows to Core. Equal rows take the label of the first.
func (pr *Prepared) CoreLabels(rowLabels []int) []int {
	if pr.pointOf == nil {
		return slices.Clone(rowLabels)
	}
	labels := make([]int, pr.Core.N)
	for i, point := range slices.Backward(pr.pointOf) {
		if point >= 0 {
			labels[point] = min(rowLabels[i], pr.Core.K-1)
		}
	}
	return labels
}

// RowClustering extends a clustering of Core to every row. Weightless rows join
// the nearest centre, and spare rows fill the clusters that Core has no points for.
func (pr *Prepared) RowClustering(core Clustering) Clustering {
	if pr.pointOf == nil {
		return core
	}
	rows := pr.Rows
	labels, held, nextEmpty := make([]int, rows.N), make([]bool, pr.Core.N), pr.Core.K
	for i, point := range pr.pointOf {
		switch {
		case nextEmpty < rows.K && (point < 0 || held[point]):
			labels[i] = nextEmpty
			nextEmpty++
		case point < 0:
			labels[i] = nearest(rows.Point(i), core.Centers)
		default:
			labels[i], held[point] = core.Labels[point], true
		}
	}
	return rows.Evaluate(labels)
}

func nearest(point, centers []float64) int {
	best, least := 0, math.Inf(1)
	for label := 0; label*len(point) < len(centers); label++ {
		if squared := SquaredDistance(point, centers[label*len(point):]); squared < least {
			best, least = label, squared
		}
	}
	return best
}

// Errors for costs that float64 cannot hold.
var (
	ErrOverflow  = errors.New("the cost overflows float64: divide the coordinates or the weights by a constant")
	ErrUnderflow = errors.New("the cost underflows float64: multiply the coordinates or the weights by a constant")
	ErrRange     = errors.New("the values span too many orders of magnitude for float64 to compare costs")
)

// SmallestCost is the least scaled cost beside which underflow is negligible.
const SmallestCost = 0x1p-400

// CheckCost returns an error unless float64 holds the cost of a clustering of
// Rows, both scaled and in the user's units.
func (pr *Prepared) CheckCost(c Clustering) error {
	cost := pr.Units.Cost(c.Cost)
	switch {
	case c.Cost < SmallestCost && (pr.Units.flushed || !pr.costless(c.Labels)):
		return ErrRange
	case math.IsInf(cost, 1):
		return ErrOverflow
	case c.Cost > 0 && cost < 0x1p-1022:
		return ErrUnderflow
	}
	return nil
}

// costless reports whether each cluster's weight lies all at one place.
func (pr *Prepared) costless(labels []int) bool {
	places := make([][]float64, pr.Rows.K)
	for i, label := range labels {
		switch {
		case pr.Rows.W[i] == 0:
		case places[label] == nil:
			places[label] = pr.Rows.Point(i)
		case !slices.Equal(places[label], pr.Rows.Point(i)):
			return false
		}
	}
	return true
}
