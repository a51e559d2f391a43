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
		position := make([]float64, s.D)
		for slot := task * stretch; slot < min((task+1)*stretch, s.N); slot++ {
			state.Prices[slot], room[slot] = b.ownAndRoom(slot, best.Labels[s.Point[slot]], state.Columns, position)
		}
	})
	for slot, point := range s.Point {
		rooms[best.Labels[point]] += room[slot]
		sizes[best.Labels[point]]++
	}

	flat, even := b.evenPrice(best, state, room)
	state.Level = space.Tune("mu0", 0.8) * state.Unit
	for label, room := range rooms {
		state.Columns[label].Amount = 1
		if !s.Rationed {
			state.Level = min(state.Level, max(room, 0.3*state.Unit))
		}
	}
	for slot, point := range s.Point {
		label := best.Labels[point]
		if even {
			state.Prices[slot], state.Level = flat*s.Weight[slot], flat*state.Columns[0].Mass-best.Costs[0]
		} else if s.ByWeight {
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
		state.Scales[slot] = part * (best.Costs[label] + max(state.Level, 0.3*state.Unit)) / 2
	}
	return state
}

// evenPrice looks for one price per unit of weight that suits the incumbent: every
// point prefers its own cluster, and all clusters gain the same. Symmetric data, such
// as a circle, have so many optimal clusterings that little else proves them.
func (b *Bounder) evenPrice(best problem.Clustering, state pool.State, room []float64) (price float64, ok bool) {
	least, most := 0.0, math.Inf(1)
	for slot, weight := range b.space.Weight[:b.space.N] {
		if weight > 0 {
			least, most = max(least, state.Prices[slot]/weight), min(most, (state.Prices[slot]+room[slot])/weight)
		}
	}
	price = (least + most) / 2
	first := state.Columns[0].Mass
	for label, c := range state.Columns {
		if math.Abs(c.Mass-first) > 1e-9*first {
			price = (best.Costs[label] - best.Costs[0]) / (c.Mass - first)
		}
	}
	for label, c := range state.Columns {
		if math.Abs(price*(c.Mass-first)-(best.Costs[label]-best.Costs[0])) > 1e-10*state.Unit {
			return 0, false
		}
	}
	return price, least <= price && price <= most && most < 2*least
}

// ownAndRoom returns what a slot adds to its own cluster's cost, and how much more it would pay elsewhere.
func (b *Bounder) ownAndRoom(slot, label int, columns []pool.Column, position []float64) (own, room float64) {
	s, next := b.space, math.Inf(1)
	s.Position(slot, position)
	for other := range columns {
		c := &columns[other]
		charge := problem.SquaredDistance(position, c.Center)
		if s.ByWeight {
			charge = c.Mass*charge + c.Level
		}
		if other == label {
			own = s.Objective.Distance(charge)
		} else if charge < next {
			next = charge
		}
	}
	if len(columns) == 1 {
		return s.Weight[slot] * own, s.Weight[slot] * (own + 0x1p-500)
	}
	return s.Weight[slot] * own, s.Weight[slot] * max(0, s.Objective.Distance(next)-own)
}
