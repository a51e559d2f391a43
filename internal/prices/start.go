package prices

import (
	"math"

	"github.com/exactclust/exactclust/internal/prices/pool"
	"github.com/exactclust/exactclust/internal/prices/space"
	"github.com/exactclust/exactclust/internal/problem"
)

// columnsOf returns a clustering's centres as columns.
func (b *Bounder) columnsOf(c problem.Clustering) []pool.Column {
	s := b.space
	centers, columns := s.Apply(c.Centers), make([]pool.Column, s.K)
	for point, label := range c.Labels {
		columns[label].Mass += b.problem.W[point]
	}
	for label := range columns {
		column := &columns[label]
		column.Center = centers[label*s.D:][:s.D]
		if s.ByWeight && column.Mass > 0 {
			column.Level = c.Costs[label] / column.Mass
		}
	}
	return columns
}

// firstPrices guesses prices from the incumbent. At the optimum, a point's price
// lies between its costs at its own centre and at the next best, and all clusters
// gain the same.
func (b *Bounder) firstPrices(best problem.Clustering) pool.State {
	s := b.space
	state := pool.State{
		Prices: make([]float64, s.Stride), Scales: make([]float64, s.Stride),
		Unit: best.Cost / float64(s.K), Columns: b.columnsOf(best),
	}
	room, rooms, sizes := state.Scales, make([]float64, s.K), make([]float64, s.K)
	const stretch = 4096
	b.team.For((s.N+stretch-1)/stretch, func(task int) {
		for slot := task * stretch; slot < min((task+1)*stretch, s.N); slot++ {
			state.Prices[slot], room[slot] = b.ownAndRoom(slot, best.Labels[s.Point[slot]], state.Columns)
		}
	})
	for slot, point := range s.Point {
		rooms[best.Labels[point]] += room[slot]
		sizes[best.Labels[point]]++
	}

	state.Level = space.Tune("mu0", 0.8) * state.Unit
	for label, room := range rooms {
		state.Columns[label].Amount = 1
		if !s.Rationed {
			state.Level = min(state.Level, max(room, 0.3*state.Unit))
		}
	}
	for slot, point := range s.Point {
		label := best.Labels[point]
		if s.ByWeight {
			state.Level = state.Unit
		} else if s.Rationed {
			state.Prices[slot] += state.Level / sizes[label]
		} else if room[slot] > 0 {
			state.Prices[slot] += min(1, state.Level/rooms[label]) * room[slot]
		}
		part := 1 / sizes[label]
		if mass := state.Columns[label].Mass; mass > 0 && (s.ByWeight || !s.Rationed) {
			part = 0.999*s.Weight[slot]/mass + 0.001*part
		}
		state.Scales[slot] = part * (best.Costs[label] + state.Level) / 2
	}
	return state
}

// ownAndRoom returns what a slot adds to its own cluster's cost, and how much more it would pay elsewhere.
func (b *Bounder) ownAndRoom(slot, label int, columns []pool.Column) (own, room float64) {
	s, weight := b.space, b.space.Weight[slot]
	own = s.Distance(slot, columns[label].Center)
	if s.ByWeight {
		return weight * (columns[label].Mass*own + columns[label].Level), 0
	}
	var buffer [16]float64
	position := append(buffer[:0], columns[0].Center...)
	s.Position(slot, position)
	next := math.Inf(1)
	for other := range columns {
		if squared := problem.SquaredDistance(position, columns[other].Center); squared < next && other != label {
			next = squared
		}
	}
	if len(columns) == 1 {
		return weight * own, weight * (own + 0x1p-500)
	}
	return weight * own, weight * max(0, s.Objective.Distance(next)-own)
}
