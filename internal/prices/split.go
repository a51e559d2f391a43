package prices

import (
	"fmt"
	"math"

	"github.com/exactclust/exactclust/internal/prices/pool"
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
