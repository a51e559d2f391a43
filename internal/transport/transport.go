// Package transport assigns items to clusters at the least total cost, within limits on
// each cluster's count.
//
// It is a min-cost flow, solved by successive shortest paths on a graph of only the k clusters
// and a sink. Each cluster has a surcharge, and each item always sits where its cost plus
// surcharge is least. An arc from a to b moves the item of a that minds it least. Surcharges
// from a similar problem leave few items to move.
package transport

import (
	"context"
	"math"
)

// Costs says what items pay. +Inf forbids a cluster.
type Costs interface {
	// All returns what an item pays in each cluster. The next call may overwrite it.
	All(item int) []float64
	// Extra returns how much more an item pays in cluster b than in a.
	Extra(item, a, b int) float64
}

// A Solver holds the memory for solving. The zero value is ready to use.
type Solver struct {
	// Steps counts the work done, other than in Costs.
	Steps int

	costs       Costs
	labels      []int
	least, most []int
	members     [][]int32 // with items that have since left
	quota       []int     // the flow from each cluster to the sink
	rows        []row
	spareRows   []row
	rowsHeld    int

	// These have an entry for each cluster, and a last for the sink.
	surcharge, distance []float64
	excess, parent      []int
	settled             []bool
}

// Solve sets labels[item] for each of the items, so that cluster b gets from least[b] to most[b]
// of them. It starts from the given surcharges, and updates them. It reports false if
// there is no such assignment, or the context ends.
func (s *Solver) Solve(ctx context.Context, costs Costs, items, labels, least, most []int, surcharges []float64) bool {
	k := len(surcharges)
	if len(s.quota) != k {
		s.members, s.quota, s.rows, s.spareRows = make([][]int32, k), make([]int, k), make([]row, k), nil
		s.surcharge, s.distance = make([]float64, k+1), make([]float64, k+1)
		s.excess, s.parent, s.settled = make([]int, k+1), make([]int, k+1), make([]bool, k+1)
	}
	s.costs, s.labels, s.least, s.most = costs, labels, least, most
	s.surcharge = append(append(s.surcharge[:0], surcharges...), 0)
	s.forgetRows()
	if !s.assign(ctx, items) {
		return false
	}
	for source := range s.excess {
		for s.excess[source] > 0 {
			end := s.shortestPath(ctx, source)
			if end < 0 {
				return false
			}
			s.push(source, end)
		}
	}
	for b := range surcharges {
		surcharges[b] = s.surcharge[b] - s.surcharge[k]
	}
	return true
}

// assign gives each item its cheapest cluster, and sets quotas that agree with the surcharges.
func (s *Solver) assign(ctx context.Context, items []int) bool {
	k := len(s.quota)
	for b := range s.members {
		s.members[b] = s.members[b][:0]
	}
	for _, item := range items {
		best, lowest := -1, math.Inf(1)
		for b, cost := range s.costs.All(item) {
			if cost += s.surcharge[b]; cost < lowest {
				best, lowest = b, cost
			}
		}
		if best < 0 || ctx.Err() != nil {
			return false
		}
		s.labels[item], s.members[best] = best, append(s.members[best], int32(item))
	}
	s.Steps += k * len(items)
	s.excess[k] = -len(items)
	for b, members := range s.members {
		switch {
		case s.surcharge[b] > 0:
			s.quota[b] = s.most[b]
		case s.surcharge[b] < 0:
			s.quota[b] = s.least[b]
		default:
			s.quota[b] = min(max(len(members), s.least[b]), s.most[b])
		}
		s.excess[b] = len(members) - s.quota[b]
		s.excess[k] += s.quota[b]
	}
	return true
}

// shortestPath finds the nearest node that is short of items, by Dijkstra's method, and raises
// surcharges until the way there costs nothing. It returns −1 if there is none.
func (s *Solver) shortestPath(ctx context.Context, source int) int {
	sink := len(s.quota)
	for v := range s.distance {
		s.distance[v], s.settled[v] = math.Inf(1), false
	}
	s.distance[source] = 0
	u := source
	for s.excess[u] >= 0 {
		s.settled[u] = true
		var arcs row
		if u != sink {
			arcs = s.row(u)
		}
		next, nearest, base := -1, math.Inf(1), s.distance[u]-s.surcharge[u]
		for v, done := range s.settled {
			if done {
				continue
			}
			length := math.Inf(1)
			switch {
			case u != sink && v != sink:
				length = arcs[v].extra
			case u == sink && s.quota[v] > s.least[v], v == sink && s.quota[u] < s.most[u]:
				length = 0
			}
			if d := base + length + s.surcharge[v]; d < s.distance[v] {
				s.distance[v], s.parent[v] = d, u
			}
			if s.distance[v] < nearest {
				next, nearest = v, s.distance[v]
			}
		}
		s.Steps += sink + 4
		if u = next; u < 0 || ctx.Err() != nil {
			return -1
		}
	}
	for v, done := range s.settled {
		if done {
			s.surcharge[v] += s.distance[u] - s.distance[v]
		}
	}
	return u
}

// push sends one item's worth of flow along the path, unless an arc on it was out of date.
func (s *Solver) push(source, end int) {
	sink, current := len(s.quota), true
	for v := end; v != source; v = s.parent[v] {
		if u := s.parent[v]; u != sink && v != sink && s.refresh(u, v) {
			current = false
		}
	}
	if !current {
		return
	}
	for v := end; v != source; v = s.parent[v] {
		switch u := s.parent[v]; {
		case u == sink:
			s.quota[v]--
		case v == sink:
			s.quota[u]++
		default:
			s.move(s.row(u)[v].item, v)
		}
	}
	s.excess[source]--
	s.excess[end]++
}
