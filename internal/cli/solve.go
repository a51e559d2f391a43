package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/exactclust/exactclust"
)

type solveFlags struct {
	problemFlags
	search exactclust.Options
	json   bool
	paths  []string // of solveOutputs; empty where one is not wanted
}

func newSolveCommand() *cobra.Command {
	f := &solveFlags{paths: make([]string, len(solveOutputs))}
	cmd := &cobra.Command{
		Use:   "solve FILE -k K",
		Short: "Find the best clustering, and prove it",
		Args:  files("FILE"),
		RunE:  func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.problemFlags.register(cmd)

	addChoice(cmd, &f.search.Method, "method", "way to prove the bound",
		exactclust.Auto, exactclust.Brute, exactclust.Disjunctive, exactclust.Prices, exactclust.Line, exactclust.Semidefinite)
	flags.Float64Var(&f.search.Gap, "gap", exactclust.DefaultGap, "stop at this relative gap; 0 is the tightest that float64 can prove")
	flags.Var((*duration)(&f.search.TimeLimit), "time-limit", "stop the search after this long, such as 30s or 5m; a bare number is seconds")
	flags.IntVar(&f.search.Threads, "threads", 0, "most threads to use (default: one for each processor)")

	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	for i, o := range solveOutputs {
		flags.StringVarP(&f.paths[i], o.flag, o.shorthand, "", o.usage)
	}
	return cmd
}

func (f *solveFlags) run(cmd *cobra.Command, path string) error {
	t, p, err := f.load(cmd, path)
	if err != nil {
		return err
	}
	j := &job{cmd: cmd, table: t, problem: p, options: f.search}
	if j.options.Gap == 0 {
		j.options.Gap = exactclust.TightestGap
	}
	if !f.quiet {
		j.options.Progress = logTo(cmd.ErrOrStderr())
	}
	if err := f.prepareOutputs(cmd, path, j); err != nil {
		return err
	}

	ctx, stop := interruptible(cmd.Context())
	defer stop()
	result, err := exactclust.Solve(ctx, j.problem, j.options)
	if err != nil {
		return err
	}
	if result.Labels == nil {
		return exitError{exitUndecided, errors.New("stopped before any clustering that meets the constraints was found")}
	}
	j.results = []exactclust.Result{result}
	return errors.Join(f.writeOutputs(cmd, j), f.print(cmd.OutOrStdout(), j))
}

func logTo(w io.Writer) func(exactclust.Progress) {
	next := time.Duration(0)
	return func(p exactclust.Progress) {
		if p.Message != "" {
			fmt.Fprintln(w, p.Message)
		} else if p.Source != "" || p.Elapsed >= next {
			fmt.Fprintf(w, "%12s %7d %7d %18.12g %18.12g %9.2e %8.3fs\n", p.Source, p.Nodes, p.Open, p.LowerBound, p.Cost, p.Gap, p.Elapsed.Seconds())
			next = p.Elapsed + time.Second
		}
	}
}

func (f *solveFlags) print(w io.Writer, j *job) error {
	r := j.results[0]
	if !f.json {
		_, err := fmt.Fprintf(w, "%s: cost %v, lower bound %v, gap %.2g, %s, %d nodes, %v\n", r.Status, r.Cost, r.LowerBound, r.Gap, r.Method, r.Nodes, r.Elapsed)
		return err
	}
	return json.NewEncoder(w).Encode(map[string]any{
		"status": r.Status, "objective": j.problem.Objective, "k": j.problem.K, "cost": r.Cost, "lower_bound": r.LowerBound,
		"gap": r.Gap, "labels": r.Labels, "centers": r.Centers, "sizes": r.Sizes, "cluster_costs": r.ClusterCosts,
		"columns": j.table.Columns, "method": r.Method, "nodes": r.Nodes, "seconds": r.Elapsed.Seconds(),
	})
}

// eachFile visits the files to write. The index is that of the file's k, or -1 if it covers them all.
func (f *solveFlags) eachFile(visit func(o output, path string, index int)) {
	for i, o := range solveOutputs {
		switch path := f.paths[i]; {
		case path == "":
		case o.eachK && f.k.isRange:
			for k := f.k.from; k <= f.k.to; k++ {
				visit(o, pathForK(path, k), k-f.k.from)
			}
		default:
			visit(o, path, -1)
		}
	}
}

func (f *solveFlags) prepareOutputs(cmd *cobra.Command, input string, j *job) error {
	for i, o := range solveOutputs {
		if f.paths[i] != "" && o.prepare != nil {
			if err := o.prepare(f.paths[i], j); err != nil {
				return err
			}
		}
	}
	var paths []string
	f.eachFile(func(_ output, path string, _ int) { paths = append(paths, path) })
	return checkDestinations(cmd, []string{input}, paths...)
}

// writeOutputs writes every file, even if another fails.
func (f *solveFlags) writeOutputs(cmd *cobra.Command, whole *job) error {
	var errs []error
	f.eachFile(func(o output, path string, index int) {
		j := whole
		if index >= 0 {
			j = whole.only(index)
		}
		errs = append(errs, writeTo(cmd, path, func(w io.Writer) error { return o.write(w, path, j) }))
	})
	return errors.Join(errs...)
}
