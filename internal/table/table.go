// Package table reads users' files as points, and writes their rows back with
// a cluster column.
//
// A proof about a misread table is worse than none. So the reader reports all
// that it leaves out, and where two readings are plausible it refuses, and names
// the flag that settles the matter. It works in three steps:
//
//	layout.go   finds the header (header.go) and the first row of data, from a sample
//	scan.go     reads every cell, and tallies what each column holds, apart from totals (totals.go)
//	choose.go   picks the coordinates, and checks them
package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/exactclust/exactclust/internal/table/grid"
)

// Options say how to read a file. The zero value lets the reader decide.
type Options struct {
	grid.Options
	// Columns names the coordinates by header, by number counted from 1, or by a range such as 2-5.
	Columns []string
	// Weights names the column of weights.
	Weights string
	// At most one of Header and NoHeader may be set.
	Header, NoHeader bool
	// DropMissing leaves out the rows that have a missing, NaN or infinite value.
	DropMissing bool
	// Standardize gives each coordinate mean 0 and standard deviation 1.
	Standardize bool
	// Geo says that Columns names a latitude and a longitude.
	Geo bool
}

// A Table is the points that a file holds.
type Table struct {
	// Points has one row for each row that was read and not dropped.
	Points [][]float64
	// Original is Points in the file's own units: the same, unless they were standardized.
	Original [][]float64
	// Weights is nil unless a column of weights was named.
	Weights []float64
	// Columns names the coordinates.
	Columns []string
	// Report says what was read and what was left out, in lines for a person.
	Report []string
	// Hints point out what the user may not have meant.
	Hints []string

	name   string
	source *source
	place  string  // "line" or "row"
	lines  []int32 // of each row that was read
	rows   []int32 // of each point, among the rows read; nil if none was dropped
	scales []scale // nil unless the points were standardized
}

// A source is a file, and what was learned of it.
type source struct {
	grid    *grid.Grid
	options Options
	layout
	columns []column
	lines   []int32 // of the rows of data
	used    []int   // the coordinates' columns
	hints   []string
	weights int // the weights' column, or -1
}

// Read reads a whole file. Its name is for messages, and its size is 0 if it is not known.
func Read(name string, r io.Reader, size int64, options Options) (*Table, error) {
	t, err := read(name, r, size, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func read(name string, r io.Reader, size int64, options Options) (*Table, error) {
	s, err := open(r, size, options)
	if err != nil {
		return nil, err
	}
	if err := s.findNamedColumns(); err != nil {
		return nil, err
	}
	if err := s.scan(); err != nil {
		return nil, err
	}
	if err := s.chooseColumns(); err != nil {
		return nil, err
	}
	t := &Table{name: name, source: s, place: s.grid.RowWord(), lines: s.lines}
	if t.gather(); len(t.Points) == 0 {
		return nil, errors.New("there is no data: every row has a missing value")
	}
	t.Hints = t.hints()
	if options.Standardize {
		t.standardize()
	}
	t.Report = t.report()
	return t, nil
}

func open(r io.Reader, size int64, options Options) (*source, error) {
	g, err := grid.Open(r, size, options.Options)
	if err != nil {
		return nil, err
	}
	s := &source{grid: g, options: options, weights: -1}
	return s, s.findLayout()
}

// gather turns the chosen columns into points, without the rows that lack a value.
func (t *Table) gather() {
	s, n, d := t.source, len(t.lines), len(t.source.used)
	var missing []bool
	for _, j := range s.needed() {
		if c := &s.columns[j]; c.lacking() > 0 {
			missing = append(missing, make([]bool, n-len(missing))...)
			for i := range missing {
				missing[i] = missing[i] || c.values == nil || math.IsNaN(c.values[i])
			}
		}
	}
	all := make([]float64, 0, n*d)
	t.Points = make([][]float64, 0, n)
	for i := range n {
		if missing != nil {
			if missing[i] {
				continue
			}
			t.rows = append(t.rows, int32(i))
		}
		for _, j := range s.used {
			all = append(all, s.columns[j].values[i])
		}
		t.Points = append(t.Points, slices.Clip(all[len(all)-d:]))
		if s.weights >= 0 {
			t.Weights = append(t.Weights, s.columns[s.weights].values[i])
		}
	}
	t.Original = t.Points
	for _, j := range s.used {
		t.Columns = append(t.Columns, s.title(j))
	}
	for j := range s.columns {
		s.columns[j].values = nil
	}
}

// Release frees the file's own contents. WriteRows cannot be used afterwards.
func (t *Table) Release() { t.source.grid.Release() }

// RowsRead counts the rows of data, with those that were dropped.
func (t *Table) RowsRead() int { return len(t.lines) }

// Row returns the row that a point came from, counted from 0 over the rows read.
func (t *Table) Row(point int) int {
	if t.rows == nil {
		return point
	}
	return int(t.rows[point])
}

// point inverts Row. It is false for a dropped row.
func (t *Table) point(row int) (int, bool) {
	if t.rows == nil {
		return row, true
	}
	return slices.BinarySearch(t.rows, int32(row))
}

// Place says where in the file a point is, as in "data.csv: line 5".
func (t *Table) Place(point int) string {
	return fmt.Sprintf("%s: %s %d", t.name, t.place, t.lines[t.Row(point)])
}

// RowLabels turns a label for each point into one for each row read, with -1 for dropped rows.
func (t *Table) RowLabels(labels []int) []int {
	if t.rows == nil {
		return labels
	}
	all := slices.Repeat([]int{-1}, len(t.lines))
	for point, label := range labels {
		all[t.rows[point]] = label
	}
	return all
}
