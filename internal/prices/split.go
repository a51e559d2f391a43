package prices

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/exactclust/exactclust/internal/prices/pool"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/search"
)

// split asks for two children. Counts move the bound most, but only pairs can
// always settle a node, so pairs take over when counts are whole or stop helping.
func (t *task) split(ctx context.Context, w *pool.Workspace, clusters []pool.Cluster, report *search.Report) {
	heir := &inheritance{state: t.pool.State, searchWork: t.searchWork, bound: t.bound}
	if t.parent != nil && t.bound-t.parent.bound < T("stallf", 0.02)*(t.cost-t.parent.bound) {
		heir.stalls = t.parent.stalls + 1
	}
	if heir.stalls < int(T("stalls", 4)) {
		report.Split = t.strongest(ctx, w, t.countSplits(clusters, int(T("sb", 1))))
	}
	if report.Split == nil {
		report.Split = t.pairSplit(clusters)
	}
	if T("vs", 0) > 0 {
		r := math.Sqrt(t.pool.SquaredRadius(t.space.Total / float64(t.space.K)))
		var wd []float64
		for j := range report.Split.Lo {
			wd = append(wd, (report.Split.Hi[j]-report.Split.Lo[j])/r)
		}
		println(fmt.Sprintf("d%d rounds %d lp %.2e bound %.2e sup %d stalls %d -> kind %d count %d width %.2f", len(t.leaf.Path), len(t.history), 1-t.history[len(t.history)-1].fractional/t.cost, 1-t.bound/t.cost, len(clusters), heir.stalls, report.Split.Kind, report.Split.Count, wd))
	}
	report.Warm, report.WarmBytes = heir, 8*t.space.N+(100+8*t.space.D)*len(t.pool.Columns)
}

// strongest returns the decision whose two sides raise the pool's own bound most, in a few trial rounds.
func (t *task) strongest(ctx context.Context, w *pool.Workspace, decisions []proof.Decision) *proof.Decision {
	if len(decisions) == 0 {
		return nil
	}
	best, bestScore := 0, 0.0
	base := t.history[len(t.history)-1].fractional
	for i := 0; i < len(decisions) && len(decisions) > 1; i++ {
		score := 1.0
		for _, side := range [2]proof.Decision{decisions[i], decisions[i].Opposite()} {
			rules := t.space.NewRules(t.problem, append(slices.Clip(t.leaf.Path), side))
			trial := pool.New(t.space, rules, t.pool.State, t.team)
			value := 0.0
			for round := range int(T("sbr", 2)) {
				pace := t.pace
				pace.Gap, pace.Steps = max(pace.Gap, math.Ldexp(T("sbg", 0.002), -round)), int(T("sbs", 30))
				hidden := trial.Improve(ctx, w, pace)
				income, _ := trial.Income()
				value = income - float64(t.space.K)*trial.Level + hidden
			}
			score *= max(min(value, t.cost)-base, 0.01*(t.cost-base))
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return &decisions[best]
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
