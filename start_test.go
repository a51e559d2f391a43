package exactclust_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/exactclust/exactclust"
)

// sevenValues is best split before its last two values, at a cost of 176.5.
func sevenValues(k int) exactclust.Problem {
	return exactclust.Problem{Points: [][]float64{{5}, {9}, {15}, {17}, {19}, {24}, {33}}, K: k}
}

func TestStartIsMeasuredAgainstTheResult(t *testing.T) {
	square := exactclust.Problem{Points: [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, K: 2}
	repeated := exactclust.Problem{Points: [][]float64{{0}, {0}, {10}, {12}}, K: 2}
	linked := square
	linked.MustLink, linked.CannotLink = [][2]int{{0, 3}}, [][2]int{{0, 1}, {0, 2}}
	for name, c := range map[string]struct {
		p               exactclust.Problem
		start           []int
		startCost, cost float64
		moved, warnings int
	}{
		"any two values":         {sevenValues(2), []int{7, 7, 7, 7, 7, 7, -3}, 1421.0 / 6, 176.5, 1, 0},
		"one of two optima":      {square, []int{1, 1, 0, 0}, 1, 1, 0, 0},
		"the other":              {square, []int{1, 0, 1, 0}, 1, 1, 0, 0},
		"equal rows split":       {repeated, []int{0, 1, 0, 0}, 248.0 / 3, 2, 1, 0},
		"breaks the constraints": {linked, []int{1, 1, 0, 0}, 1, 2, 2, 1},
	} {
		given := slices.Clone(c.start)
		r, err := exactclust.Solve(t.Context(), c.p, exactclust.Options{Start: given, Method: exactclust.Brute})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if math.Abs(r.StartCost-c.startCost)+math.Abs(r.Cost-c.cost) > 1e-9 || r.Moved != c.moved || len(r.Warnings) != c.warnings {
			t.Errorf("%s: got %+v, want %+v", name, r, c)
		}
		if !slices.Equal(given, c.start) {
			t.Errorf("%s: the start was changed", name)
		}
	}
}

func TestStoppedRunIsNoWorseThanItsStart(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r, err := exactclust.Solve(ctx, sevenValues(2), exactclust.Options{Start: []int{0, 0, 0, 0, 0, 1, 1}, Method: exactclust.Prices})
	if err != nil || r.Cost != r.StartCost || r.Moved != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestBadStartIsRefused(t *testing.T) {
	for want, start := range map[string][]int{
		"2 labels, but there are 7 rows": {0, 1},
		"0 labels":                       {},
		"3 different labels, but k is 2": {0, 1, 2, 2, 2, 2, 2},
	} {
		if _, err := exactclust.Solve(t.Context(), sevenValues(2), exactclust.Options{Start: start}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRangeAgreesWithSingleSolves(t *testing.T) {
	seen := map[int]bool{}
	options := exactclust.Options{Start: []int{0, 0, 1, 1, 1, 2, 2}, Progress: func(p exactclust.Progress) { seen[p.K] = true }}
	results, err := exactclust.SolveRange(t.Context(), sevenValues(0), 1, 7, options)
	if err != nil || len(results) != 7 {
		t.Fatalf("got %d results, %v", len(results), err)
	}
	for at, r := range results {
		single, _ := exactclust.Solve(t.Context(), sevenValues(at+1), exactclust.Options{Method: exactclust.Brute})
		if r.K != at+1 || !seen[r.K] || math.Abs(r.Cost-single.Cost) > 1e-9 || (r.StartCost > 0) != (r.K == 3) {
			t.Errorf("k = %d: got %+v, but the optimum is %v", at+1, r, single.Cost)
		}
	}
}

func TestRangeLeavesOutInfeasibleK(t *testing.T) {
	p, options := sevenValues(0), exactclust.Options{Method: exactclust.Brute}
	p.MinSize, p.MaxSize = 2, 3
	results, err := exactclust.SolveRange(t.Context(), p, 2, 4, options)
	if err != nil || len(results) != 1 || results[0].K != 3 || len(results[0].Warnings) != 2 {
		t.Errorf("got %+v, %v", results, err)
	}
	if _, err := exactclust.SolveRange(t.Context(), p, 4, 6, options); !errors.Is(err, exactclust.ErrInfeasible) {
		t.Errorf("got %v, want an infeasible problem", err)
	}
}

func TestStoppedRangeKeepsWhatItHas(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := exactclust.Options{Method: exactclust.Prices, Progress: func(p exactclust.Progress) {
		if p.K == 3 {
			cancel()
		}
	}}
	results, err := exactclust.SolveRange(ctx, sevenValues(0), 2, 5, options)
	if err != nil || len(results) < 2 || results[0].Status != exactclust.Optimal {
		t.Fatalf("got %+v, %v", results, err)
	}
	for _, r := range results[1:] {
		if r.Status != exactclust.Interrupted || len(r.Sizes) != r.K || slices.Contains(r.Sizes, 0) {
			t.Errorf("got %+v", r)
		}
	}
}

func TestBadRangeIsRefused(t *testing.T) {
	for _, ends := range [][2]int{{0, 3}, {3, 2}, {2, 8}, {3, 5}} {
		options := exactclust.Options{Start: []int{0, 0, 0, 0, 1, 1, 1}, Progress: func(exactclust.Progress) { t.Error("the search began") }}
		if _, err := exactclust.SolveRange(t.Context(), sevenValues(0), ends[0], ends[1], options); err == nil {
			t.Errorf("k from %d to %d was accepted", ends[0], ends[1])
		}
	}
}
