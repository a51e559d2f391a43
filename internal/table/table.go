// Package table reads users' files as points, and writes their rows back with
// a cluster column.
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// Options say how to read a file. The zero value lets the reader decide.
type Options struct{}

// A Table is the points that a file holds.
type Table struct {
	// Points has one row for each row that was read and not dropped.
	Points [][]float64
	// Weights is nil unless a column of weights was named.
	Weights []float64
	// Columns names the coordinates.
	Columns []string
	// Report says what was read and what was left out, in lines for a person.
	Report []string
}

// Read reads a whole file. The name is for messages.
func Read(name string, r io.Reader, _ Options) (*Table, error) {
	records, err := csv.NewReader(r).ReadAll()
	if err != nil {
		return nil, err
	}
	t := &Table{}
	for i, record := range records {
		point := make([]float64, len(record))
		for j, cell := range record {
			if point[j], err = strconv.ParseFloat(cell, 64); err != nil {
				break
			}
		}
		switch {
		case err == nil:
			t.Points = append(t.Points, point)
		case i == 0:
			t.Columns = record
		default:
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(t.Points) == 0 {
		return nil, errors.New("there is no data")
	}
	for len(t.Columns) < len(t.Points[0]) {
		t.Columns = append(t.Columns, fmt.Sprintf("column %d", len(t.Columns)+1))
	}
	t.Report = []string{fmt.Sprintf("read %d rows from %s", len(t.Points), name)}
	return t, nil
}
