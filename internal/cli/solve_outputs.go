package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/exactclust/exactclust"
	"github.com/exactclust/exactclust/internal/report"
	"github.com/exactclust/exactclust/internal/table"
)

// A job is one run of solve: what was asked, and then what was found.
type job struct {
	cmd     *cobra.Command
	table   *table.Table
	problem exactclust.Problem
	options exactclust.Options
	// results has an entry for each k, from problem.K up, in the coordinates of problem.Points.
	results []exactclust.Result
	// histories has an entry for each k, when a report is wanted.
	histories map[int]report.History
}

// only returns the part of a job that concerns its i-th result.
func (j job) only(i int) *job {
	j.problem.K += i
	j.results = j.results[i : i+1]
	return &j
}

// An output is a kind of file that solve can write, named by a flag.
type output struct {
	flag, shorthand, usage string
	// eachK makes a range of k write one file for each, from a job with one result.
	eachK bool
	// prepare, if set, runs before the search. It may refuse the path, or change the job's options.
	prepare func(path string, j *job) error
	write   func(w io.Writer, path string, j *job) error
}

var solveOutputs = []output{plotOutput, reportOutput}

// pathForK names one file of a range of k: out.csv becomes out-k3.csv.
func pathForK(path string, k int) string {
	stem := strings.TrimSuffix(path, ".gz")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	return fmt.Sprintf("%s-k%d%s", stem, k, path[len(stem):])
}
