package cli

import (
	"github.com/spf13/cobra"

	"github.com/exactclust/exactclust"
	"github.com/exactclust/exactclust/internal/table"
)

// problemFlags define a clustering problem on a table.
type problemFlags struct {
	inputFlags
	k         clusterCounts
	objective exactclust.Objective
}

// register adds the flags. Set k.rangeAllowed first if the command takes a range of k.
func (f *problemFlags) register(cmd *cobra.Command) {
	usage := "number of clusters"
	if f.k.rangeAllowed {
		usage += ", or a range such as 2-10"
	}
	cmd.Flags().VarP(&f.k, "clusters", "k", usage)
	addChoice(cmd, &f.objective, "objective", "cost of a cluster", exactclust.KMeans, exactclust.Euclidean, exactclust.Pairwise)
	f.inputFlags.register(cmd)
}

// load reads the table and states the problem. For a range of k, it holds the first.
func (f *problemFlags) load(cmd *cobra.Command, path string) (*table.Table, exactclust.Problem, error) {
	if f.k.from == 0 {
		return nil, exactclust.Problem{}, usageErrorf("give the number of clusters, as in -k 3")
	}
	t, err := f.read(cmd, path)
	if err != nil {
		return nil, exactclust.Problem{}, err
	}
	return t, exactclust.Problem{Points: t.Points, Weights: t.Weights, K: f.k.from, Objective: f.objective}, nil
}
