package exactclust

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/exactclust/exactclust/internal/parallel"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/proof"
	"github.com/exactclust/exactclust/internal/search"
	"github.com/exactclust/exactclust/internal/verify"
)

// The wait for a checkpoint doubles from the first to the longest. That leaves the
// search's present step, and the writing, a quarter of a minute.
const firstCheckpoint, longestCheckpoint = time.Second, 45 * time.Second

// A recorder makes the proofs of one run.
type recorder struct {
	problem  *Problem
	prepared *problem.Prepared
	run      *search.Run
	data     func() proof.Data
}

func newRecorder(p *Problem, prepared *problem.Prepared, run *search.Run) *recorder {
	return &recorder{p, prepared, run, sync.OnceValue(func() proof.Data { return proof.Identify(p.Points, p.Weights) })}
}

// proof returns the evidence for a result that the run has just reached. It shares nothing that the run will change.
func (r *recorder) proof(result *Result) *Proof {
	units := &r.prepared.Units
	content := proof.Proof{
		Data: r.data(), Problem: r.problem.stated(), Claim: proof.Claim{LowerBound: result.LowerBound},
		Units: proof.Units{Origin: units.Origin, LengthExponent: units.LengthExponent, WeightExponent: units.WeightExponent},
		Tree:  proof.Tree{Frame: r.run.Frame}, Whole: r.run.Whole,
	}
	if result.Labels != nil {
		content.Claim.Cost, content.Claim.Labels, content.Claim.Centers = result.Cost, slices.Clone(result.Labels), slices.Concat(result.Centers...)
	}
	for _, leaf := range r.run.Leaves {
		content.Tree.Leaves = append(content.Tree.Leaves, new(*leaf))
	}
	return &Proof{content: content}
}

// checkpoint makes the run hand out its proof from time to time, unless save is nil.
func (r *recorder) checkpoint(ctx context.Context, save func(*Proof)) {
	if save == nil {
		return
	}
	notify, wait, last := r.run.Notify, firstCheckpoint, time.Now()
	r.run.Notify = func(e search.Event) {
		if notify != nil {
			notify(e)
		}
		if time.Since(last) < wait || ctx.Err() != nil {
			return
		}
		if result, err := conclude(ctx, r.run, r.prepared, nil); err == nil {
			save(r.proof(&result))
		}
		wait, last = min(2*wait, longestCheckpoint), time.Now()
	}
}

// A resumption is an earlier proof, with every bound in it derived again. A nil one does nothing.
type resumption struct {
	labels []int
	units  proof.Units
	tree   proof.Tree
	whole  *proof.Certificate
}

// resume checks Options.Resume against a problem for each k from one to another, and keeps the outcome.
func (o *Options) resume(ctx context.Context, p Problem, fromK, toK int) error {
	if len(o.Resume) == 0 {
		return nil
	}
	team := parallel.NewTeam(o.Threads)
	defer team.Close()
	o.resumed = map[int]*resumption{}
	for _, earlier := range o.Resume {
		if earlier != nil {
			p.K = min(max(earlier.content.Problem.K, fromK), toK)
		}
		if err := earlier.concerns(&p); err != nil {
			return fmt.Errorf("cannot resume: %w", err)
		}
		if o.resumed[p.K] != nil {
			return fmt.Errorf("cannot resume from two proofs for k = %d", p.K)
		}
		tree, whole, err := verify.Rederive(ctx, team, p.Points, p.Weights, &earlier.content)
		if err != nil {
			return fmt.Errorf("cannot resume: %w", err)
		}
		o.resumed[p.K] = &resumption{earlier.content.Claim.Labels, earlier.content.Units, tree, whole}
	}
	o.Resume = nil
	return nil
}

// seed starts a run where the earlier one stopped.
func (r *resumption) seed(run *search.Run, prepared *problem.Prepared) error {
	if r == nil {
		return nil
	}
	if u := prepared.Units; !slices.Equal(r.units.Origin, u.Origin) || r.units.LengthExponent != u.LengthExponent || r.units.WeightExponent != u.WeightExponent {
		return errors.New("cannot resume: the proof holds, but is not in the units that this version would choose")
	}
	run.Frame, run.Whole = r.tree.Frame, r.whole
	for _, leaf := range r.tree.Leaves {
		run.Leaves = append(run.Leaves, new(*leaf))
	}
	if run.Bound = r.tree.Bound(); r.whole != nil {
		run.Bound = max(run.Bound, r.whole.Bound)
	}
	if r.labels != nil {
		if labels := prepared.CoreLabels(r.labels); prepared.Core.Feasible(labels) {
			run.Offer(prepared.Core.Evaluate(labels), "checkpoint")
		} else { // equal rows were in different clusters
			run.Hints = append(run.Hints, labels)
		}
	}
	return nil
}

// keep lets a later try at a result's k go on from it, and saves it once the range has run long enough to be missed.
func (s *series) keep(r Result) {
	if r.Proof == nil {
		return
	}
	if s.options.resumed == nil {
		s.options.resumed = map[int]*resumption{}
	}
	content := &r.Proof.content
	s.options.resumed[r.K] = &resumption{content.Claim.Labels, content.Units, content.Tree, content.Whole}
	if s.spent += r.Elapsed; s.spent >= firstCheckpoint && s.options.Checkpoint != nil && r.Status != Interrupted {
		s.options.Checkpoint(r.Proof)
	}
}
