package semidefinite

import "math"

const (
	// The penalty, times k, starts here. It grows to a limit, and shrinks in finishing.
	firstPenalty = 15
	penaltyLimit = 40
	hurriedLimit = 1e8
	leastPenalty = 0.5
	// The cuts have settled once none is violated by this share of its diagonal entry.
	settledViolation = 0.1
	// A node has stalled when this many rounds cover under this share of the way to its target.
	stallRounds = 3
	stallShare  = 0.2
	// finishingRounds is the most that one attempt at finishing may take, and a node makes few attempts.
	finishingRounds = 10
	mostAttempts    = 2
)

// A pace decides what kind of round comes next.
//
// Ordinary rounds add cuts and move the multipliers, which raises the value that
// the bound is heading for. But each move leaves noise in M, in proportion to the
// penalty, and the bound trails the value by that noise. So once the value has passed
// the target, finishing rounds add no cuts and shrink the penalty.
type pace struct {
	penalty, ceiling float64 // times k
	settled          bool
	finishing        int       // rounds into an attempt, or 0
	attempts         int       // at finishing
	values           []float64 // of the ordinary rounds since the last attempt
}

// advance takes a round's value less the target, and the noise. It reports whether the node has stalled.
func (p *pace) advance(surplus, noise float64) (stalled bool) {
	if p.finishing == 0 {
		p.values = append(p.values, surplus)
		last := len(p.values) - 1
		stalled = p.settled && last >= stallRounds && math.Abs(surplus-p.values[last-stallRounds]) < stallShare*math.Abs(surplus)
	}
	var finish bool
	switch {
	case p.finishing > 0:
		finish = surplus > 0 && p.finishing < finishingRounds
	case stalled: // one long shot is cheaper than two children
		finish = p.attempts == 0 && surplus > noise*0.01
	default:
		finish = p.settled && surplus > noise*0.05 && p.attempts < mostAttempts
	}
	if finish {
		p.finish()
		return false
	}
	switch {
	case noise < -0.1*surplus && (surplus < -1 || len(p.values) > 2*stallRounds):
		// Outliers or uneven weights need large multipliers, and the noise leaves room to hurry.
		p.ceiling = min(2*p.ceiling, hurriedLimit)
	case p.ceiling > penaltyLimit:
		p.ceiling = max(p.ceiling/2, penaltyLimit)
	case p.settled:
		p.ceiling = min(1.3*p.ceiling, penaltyLimit)
	}
	p.finishing, p.penalty = 0, min(p.ceiling, 2*p.penalty)
	return stalled
}

// finish makes the next round a finishing one.
func (p *pace) finish() {
	if p.finishing == 0 {
		p.attempts++
	}
	p.finishing++
	p.penalty, p.values = max(p.penalty/3, leastPenalty), nil
}
