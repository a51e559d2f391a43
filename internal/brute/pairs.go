package brute

import (
	"context"
	"math"

	"github.com/exactclust/exactclust/internal/partition"
	"github.com/exactclust/exactclust/internal/problem"
)

// walkPairs returns a walker for the squared objectives, which updates costs as items are placed.
func walkPairs(p *problem.Problem, space *partition.Space) walker {
	pairs := partition.NewPairs(p, space)
	return func(ctx context.Context, prefix []int) tally {
		w := &pairWalk{ctx: ctx, placed: space.Start(prefix), costs: pairs.NewScatter(p.K), seen: tally{lower: math.Inf(1)}}
		for item, label := range prefix {
			w.costs.Join(label, item)
		}
		w.descend(len(prefix))
		w.seen.lower *= 1 - pairs.Error
		return w.seen
	}
}

type pairWalk struct {
	ctx    context.Context
	placed *partition.Partial
	costs  *partition.Scatter
	seen   tally
	steps  int
}

// descend tries every cluster for an item, and reports false if the context has ended.
func (w *pairWalk) descend(item int) bool {
	if item == w.placed.Items()-1 {
		w.finish(item)
		return true
	}
	const stepsPerCheck = 1 << 12
	if w.steps++; w.steps%stepsPerCheck == 0 && w.ctx.Err() != nil {
		return false
	}
	for label := range w.placed.Choices() {
		if !w.placed.Allows(label) {
			continue
		}
		w.placed.Push(label)
		w.costs.Join(label, item)
		if !w.descend(item + 1) {
			return false
		}
		w.costs.Leave(label, item)
		w.placed.Pop()
	}
	return true
}

// finish tries every cluster for the last item.
func (w *pairWalk) finish(item int) {
	for label := range w.placed.Choices() {
		if !w.placed.Allows(label) {
			continue
		}
		cost := w.costs.CostWith(label, item)
		for other := range w.placed.K {
			if other != label {
				cost += w.costs.Cost(other)
			}
		}
		if w.seen.visited++; cost < w.seen.lower {
			w.seen.lower, w.seen.labels = cost, append(append(w.seen.labels[:0], w.placed.Labels...), label)
		}
	}
}
