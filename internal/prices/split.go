package prices

import (
	"cmp"
	"math"
	"slices"

	"github.com/exactclust/exactclust/internal/prices/pool"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/search"
)

// split asks for two children. Counts move the bound most, but only pairs can
// always settle a node, so pairs take over when counts are whole or stop helping.
func (t *task) split(clusters []pool.Cluster, report *search.Report) {
	heir := &inheritance{state: t.pool.State, searchWork: t.searchWork, bound: t.bound}
	if t.parent != nil && t.bound-t.parent.bound < T("stallf", 0.02)*(t.cost-t.parent.bound) {
		heir.stalls = t.parent.stalls + 1
	}
	if heir.stalls < int(T("stalls", 4)) {
		report.Split = t.countSplit(clusters)
	}
	if report.Split == nil {
		report.Split = t.pairSplit(clusters)
	}
	report.Warm, report.WarmBytes = heir, 8*t.space.N+(100+8*t.space.D)*len(t.pool.Columns)
}

// countSplit returns the cube, around a centre of the fractional solution, whose
// count stays fractional over the widest range of widths.
func (t *task) countSplit(clusters []pool.Cluster) *proof.Decision {
	type neighbour struct{ distance, amount float64 }
	var best *proof.Decision
	bestScore, around := 0.0, make([]neighbour, len(clusters))
	for _, c := range clusters {
		radius := math.Sqrt(t.pool.SquaredRadius(c.Mass))
		for i, other := range clusters {
			around[i] = neighbour{0, other.Amount}
			for j, v := range c.Center {
				around[i].distance = max(around[i].distance, math.Abs(other.Center[j]-v))
			}
		}
		slices.SortFunc(around, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
		for i := 1; i < len(around); i++ {
			around[i].amount += around[i-1].amount
		}
		for inner := 0; inner+1 < len(around) && around[inner].amount < T("maxc", 3); inner++ {
			count := math.Floor(around[inner].amount)
			for outer := inner; outer+1 < len(around) && around[outer].amount < count+1; outer++ {
				fraction := min(around[inner].amount-count, count+1-around[outer].amount)
				from, to := around[inner].distance, around[outer+1].distance
				score := fraction * (to - from) / math.Pow(radius, T("rp", 1))
				if score <= bestScore || fraction < 0.02 || to-from < 0.02*radius {
					continue
				}
				bestScore, best = score, &proof.Decision{Kind: proof.AtMost, Count: int(count)}
				for _, v := range c.Center {
					best.Lo, best.Hi = append(best.Lo, v-(from+to)/2), append(best.Hi, v+(from+to)/2)
				}
			}
		}
	}
	return best
}

// pairSplit returns the undecided pair of points on which the fractional solution
// would lose most either way. A cluster that takes both loses the smaller term if
// they must part, and one that takes just one loses that term, or what the other
// costs it, if they must join.
func (t *task) pairSplit(clusters []pool.Cluster) *proof.Decision {
	s, links := t.space, t.rules.Links
	if links == nil {
		links = problem.NewGroups(s.N, nil, nil)
	}
	undecided := func(a, b int) bool {
		_, apart := slices.BinarySearch(links.Conflicts[links.Of[a]], links.Of[b])
		return links.Of[a] != links.Of[b] && !apart
	}
	slots := t.sharedSlots(clusters)
	terms := make([]float64, len(slots)*len(clusters))
	for c := range clusters {
		place := map[int32]int{}
		for at, slot := range clusters[c].Slots {
			place[slot] = at
		}
		for i, slot := range slots {
			if at, taken := place[int32(slot)]; taken {
				terms[i*len(clusters)+c] = clusters[c].Terms[at]
			} else if term := t.pool.Term(&clusters[c].Column, slot); term < 0 {
				terms[i*len(clusters)+c] = term
			} else {
				terms[i*len(clusters)+c] = -term // kept out by a link
			}
		}
	}

	best, bestScore := [2]int{-1, -1}, -1.0
	for i := range slots {
		for j := range i {
			parting, joining := 0.0, 0.0
			for c := range clusters {
				a, b := terms[i*len(clusters)+c], terms[j*len(clusters)+c]
				if a > 0 && b > 0 {
					parting += clusters[c].Amount * min(a, b)
				} else if a > 0 || b > 0 {
					joining += clusters[c].Amount * min(math.Abs(a), math.Abs(b))
				}
			}
			pair := [2]int{int(s.Point[slots[i]]), int(s.Point[slots[j]])}
			if score := parting * joining; score > bestScore && undecided(pair[0], pair[1]) {
				best, bestScore = pair, score
			}
		}
	}
	for a := 0; best[0] < 0 && a < s.N; a++ {
		for b := range a {
			if undecided(a, b) {
				best = [2]int{a, b}
				break
			}
		}
	}
	return &proof.Decision{Kind: proof.Together, Pair: best}
}

// sharedSlots returns the slots that are most divided among clusters, few enough to try every pair.
func (t *task) sharedSlots(clusters []pool.Cluster) []int {
	const most = 160
	total, largest := make([]float64, t.space.N), make([]float64, t.space.N)
	for _, c := range clusters {
		for at, slot := range c.Slots {
			total[slot] += c.Amount * c.Terms[at]
			largest[slot] = max(largest[slot], c.Amount*c.Terms[at])
		}
	}
	slots := make([]int, t.space.N)
	for slot := range slots {
		slots[slot] = slot
		total[slot] = (total[slot] - largest[slot]) * (1 + t.random.Float64())
	}
	slices.SortFunc(slots, func(a, b int) int { return cmp.Or(cmp.Compare(total[b], total[a]), a-b) })
	return slots[:min(most, len(slots))]
}
