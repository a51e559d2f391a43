package solver

import (
	"context"

	"github.com/exactclust/exactclust/internal/heuristic"
	"github.com/exactclust/exactclust/internal/problem"
	"github.com/exactclust/exactclust/internal/search"
)

var methods = map[string]method{
	"prices": {
		refuses: func(*problem.Problem) error { return nil },
		solve:   afterHeuristic(func(context.Context, *search.Run, *heuristic.Searcher) {}),
	},
}
