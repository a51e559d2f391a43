package table

import (
	"math"
	"slices"
	"strings"

	"github.com/exactclust/exactclust/internal/table/grid"
	"github.com/exactclust/exactclust/internal/table/number"
)

// A column is the tally of one column's cells.
type column struct {
	ignored bool           // the user named others
	decimal number.Decimal // the mark to prefer
	leftOut string         // why it is no coordinate

	// values has NaN for each cell that is no number. It is nil until one is.
	values []float64
	counts [number.Text + 1]int
	firsts [number.Text + 1]sighting
	// marks holds the first cell for each set of decimal marks.
	marks    [number.Point | number.Comma + 1]sighting
	currency rune
	foreign  sighting // the first cell in another currency
}

// A sighting is a cell to show in a message. Its line is 0 if there was none.
type sighting struct {
	line int
	text string
}

func (s *sighting) seen() bool { return s.line > 0 }

func (s *sighting) note(line int, cell *grid.Cell) {
	if !s.seen() {
		*s = sighting{line, strings.Clone(cell.String())}
	}
}

// add takes the cell of the row-th row of data, and returns its kind.
func (c *column) add(cell *grid.Cell, row, line, capacity int) number.Kind {
	r := cell.Read(c.decimal)
	c.counts[r.Kind]++
	c.firsts[r.Kind].note(line, cell)
	if r.Kind != number.Finite {
		if c.values != nil {
			c.values = append(c.values, math.NaN())
		}
		return r.Kind
	}
	if c.values == nil {
		c.values = make([]float64, row, max(row, capacity))
		for i := range c.values {
			c.values[i] = math.NaN()
		}
	}
	c.values = append(c.values, r.Value)
	c.marks[r.Decimal].note(line, cell)
	if r.Decimal == number.Point|number.Comma && strings.Contains(cell.Text, ",") && !strings.Contains(c.twofold().text, ",") {
		*c.twofold() = sighting{line, strings.Clone(cell.Text)} // 1,200 is more in doubt than 1.200
	}
	if r.Currency != 0 && r.Currency != c.currency {
		if c.currency == 0 {
			c.currency = r.Currency
		} else {
			c.foreign.note(line, cell)
		}
	}
	return r.Kind
}

// lacking counts the cells without a value.
func (c *column) lacking() int {
	return c.counts[number.Blank] + c.counts[number.Missing] + c.counts[number.NonFinite]
}

// numeric is true if at least half of the cells that hold anything were meant as numbers.
func (c *column) numeric() bool {
	numbers, texts := c.counts[number.Finite]+c.counts[number.Marked], c.counts[number.Text]
	return numbers > 0 && numbers >= texts || texts == 0 && c.counts[number.NonFinite] > 0
}

// evidence returns the decimal marks that some cell of the column needs.
func (c *column) evidence() (marks number.Decimal) {
	for _, mark := range []number.Decimal{number.Point, number.Comma} {
		if c.marks[mark].seen() {
			marks |= mark
		}
	}
	return marks
}

// twofold returns the first cell whose value depends on the decimal mark.
func (c *column) twofold() *sighting { return &c.marks[number.Point|number.Comma] }

func (c *column) whole() bool {
	return !slices.ContainsFunc(c.values, func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) })
}

func (c *column) distinct() bool {
	return len(slices.Compact(slices.Sorted(slices.Values(c.values)))) == len(c.values)
}

// counting reports whether the column rises by 1 in every row, and is written without decimals.
func (c *column) counting() bool {
	for i, v := range c.values {
		if v != c.values[0]+float64(i) {
			return false
		}
	}
	return len(c.values) > 0 && c.evidence() == 0 && !c.twofold().seen()
}
