package search

import (
	"context"
	"fmt"
)

// Past this much work, a race is given to the leader.
const longestRace = 4e10

// An Entrant is a way of bounding that takes part in a race.
type Entrant struct {
	Name string
	// Delay is the work that the others may do before this one starts.
	Delay float64
	// Start readies the bounder, for a run of its own.
	Start func(*Run) Bounder

	tree *tree
	work float64
}

// Race grows a tree for each entrant, always giving the next step to the one that
// has done least work, until one finishes or the context ends. The first wins outright
// if it leads after its root. They share the
// incumbent, and the run holds the leader's proof. It returns the leader's name.
func Race(ctx context.Context, run *Run, improve Improver, entrants ...*Entrant) string {
	leader, pacer, total := entrants[0], newPacer(improve), 0.0
	for ctx.Err() == nil && !run.Closed() {
		next, decided := leader, total > longestRace || leader == entrants[0] && leader.tree != nil && leader.tree.Nodes > 1
		for _, e := range entrants {
			if e.Delay+e.work < next.Delay+next.work && !decided {
				next = e
			}
		}
		if next.tree == nil {
			own := NewRun(run.Problem, run.Team, run.Gap)
			own.Best, own.DiscardEvidence = run.Best, run.DiscardEvidence
			own.Notify = func(e Event) { run.Offer(own.Best, e.Source) }
			next.tree = newTree(own, next.Start(own))
			if next.Delay > 0 {
				run.Tell(Event{Message: fmt.Sprintf("racing %s against %s", next.Name, leader.Name)})
			}
		}
		t := next.tree
		t.Best = run.Best
		open := t.activate()
		if open {
			t.step(ctx, max(total, entrants[len(entrants)-1].Delay)/2)
		} else {
			t.publish()
		}
		total, next.work = total+t.work-next.work, t.work
		if leader.tree == nil || t.Bound >= leader.tree.Bound {
			leader = next
			run.Frame, run.Leaves, run.Nodes, run.Open = t.Frame, t.Leaves, t.Nodes, t.Open
			run.Raise(t.Bound)
		}
		if !open {
			break
		}
		pacer.keepUp(ctx, run, total)
	}
	return leader.Name
}
