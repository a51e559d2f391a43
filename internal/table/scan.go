package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/exactclust/exactclust/internal/table/grid"
	"github.com/exactclust/exactclust/internal/table/number"
)

// A pass is what one reading of the rows found, beside the columns' tallies.
type pass struct {
	ragged    error // the first row of the wrong width
	notesFrom int   // the line at which the closing rows of text begin, or 0
	comments  int
	summaries []summary
}

// A summary is a row with a word such as "Total" in it.
type summary struct {
	row    int
	label  string
	isMean bool
}

// scan reads the data. Notes and totals below it show only at the end, so a
// file that has them is read again without them.
func (s *source) scan() error {
	p, err := s.readRows()
	if err == nil && p.notesFrom > 0 {
		s.endLine = p.notesFrom
		s.remarks = append(s.remarks, "skipped the notes from "+s.grid.Place(s.endLine)+" on")
		p, err = s.readRows()
	}
	if err == nil && !s.grid.Declared {
		if err = s.findTotals(p.summaries); err == nil && len(s.totals) > 0 {
			p, err = s.readRows()
		}
	}
	switch {
	case err != nil:
		return err
	case p.ragged != nil:
		return p.ragged
	case len(s.lines) == 0 && s.headerLine > 0:
		return fmt.Errorf("%w: there are no rows below the header", errNoData)
	case len(s.lines) == 0:
		return errNoData
	case p.comments > 0:
		s.remarks = append(s.remarks, "skipped "+Count(p.comments, "comment line"))
	}
	return nil
}

// isData reports whether a row is one of the table's, by the layout so far.
func (s *source) isData(row *grid.Row) bool {
	return row.Line >= s.firstLine && !row.Comment && (s.endLine == 0 || row.Line < s.endLine) && !s.totals[row.Line]
}

func (s *source) readRows() (pass, error) {
	for j, c := range s.columns {
		s.columns[j] = column{ignored: c.ignored, decimal: c.decimal}
	}
	capacity := min(s.grid.RowsHint, grid.MaxRows, grid.MaxCells/s.width)
	s.lines = make([]int32, 0, capacity)
	var p pass
	previousLine := 0
	for row, err := range s.grid.Rows {
		if err != nil {
			return p, err
		}
		if row.Comment && row.Line != s.headerLine {
			if p.comments++; s.couldBeData(row) {
				return p, fmt.Errorf("%s could be a comment, or a row named %q: put a space after the mark to skip it, or the name in quotes to keep it",
					s.grid.Place(row.Line), row.Cells[0].Text)
			}
		}
		if !s.isData(row) {
			continue
		}
		if err := grid.CheckShape(len(s.lines)+1, s.width); err != nil {
			return p, err
		}
		if len(row.Cells) != s.width && p.ragged == nil {
			p.ragged = s.checkWidth(row)
		}
		if s.readRow(row, &p, capacity) || !s.isNote(row, previousLine, p.notesFrom > 0) {
			p.notesFrom = 0
		} else if p.notesFrom == 0 {
			p.notesFrom = row.Line
		}
		s.lines, previousLine = append(s.lines, int32(row.Line)), row.Line
	}
	return p, nil
}

// readRow adds a row to the columns, and reports whether it gave them two numbers, or all that they take.
func (s *source) readRow(row *grid.Row, p *pass, capacity int) bool {
	numbers := 0
	for j := range s.columns {
		cell := cellAt(row, j)
		if c := &s.columns[j]; !c.ignored && c.add(cell, len(s.lines), row.Line, capacity) == number.Finite {
			numbers++
		} else if isSum, isMean := summaryKind(cell.Text); isSum || isMean {
			p.summaries = append(p.summaries, summary{len(s.lines), cell.Text, isMean})
		}
	}
	return numbers >= min(2, s.width)
}

var blankCell grid.Cell

func cellAt(row *grid.Row, j int) *grid.Cell {
	if j < len(row.Cells) {
		return &row.Cells[j]
	}
	return &blankCell
}

func (s *source) checkWidth(row *grid.Row) error {
	if n := len(row.Cells); n >= s.least && filled(grid.Row{Cells: row.Cells[min(n, s.width):]}) == 0 {
		return nil
	}
	others, hint := "the other rows have", ""
	if s.headerLine > 0 && !s.rowNames {
		others = "the header has"
	}
	switch {
	case s.grid.Separator == grid.Comma && s.width+len(row.Cells) == 3 && len(s.names) < 2:
		hint = "; for one column with decimal commas, use --decimal comma"
	case s.grid.Separator == grid.Comma && len(row.Cells) > s.width:
		hint = "; a cell with a comma in it needs quotes"
	case s.grid.Separator.IsSpace() && len(row.Cells) > s.width:
		hint = "; a cell with a space in it needs quotes"
	}
	return fmt.Errorf("%s has %s, but %s %d%s", s.grid.Place(row.Line), Count(len(row.Cells), "field"), others, s.width, hint)
}

// couldBeData is true of a comment such as "#1 Main Street,1.5,2.25" among rows that start with a name.
func (s *source) couldBeData(row *grid.Row) bool {
	if len(row.Cells) != s.width || s.width == 1 || !hasNumbers(grid.Row{Cells: row.Cells[1:]}) {
		return false
	}
	name := strings.TrimPrefix(row.Cells[0].Text, grid.CommentMark(row.Cells[0].Text))
	return name != "" && name[0] > ' ' && !s.numeric[0] && (row.Line >= s.firstLine || !strings.ContainsAny(name, ":=#"))
}

// isNote is true of a row such as "Source: survey", which ends the data if no
// more follows. A row that is only a name is one with missing values instead.
func (s *source) isNote(row *grid.Row, previousLine int, afterNote bool) bool {
	first := row.Cells[0]
	if s.grid.Declared || len(s.lines) == 0 || first.IsNumber || kindOf(first) != number.Text && !strings.HasPrefix(first.Text, "(") {
		return false
	}
	if len(row.Cells) == s.width && hasNumbers(*row) {
		return false
	}
	setApart := row.Line > previousLine+1 && (s.width > 1 || strings.Contains(first.Text, " "))
	return afterNote || setApart && !hasNumbers(*row) || strings.Contains(first.Text+" ", ": ") ||
		strings.ContainsAny(first.Text[:1], "*([") || strings.HasPrefix(first.Text, "©") || among(strings.ToLower(first.Text), "eof end")
}

// summaryKind reports whether a cell could label a row of sums or of means.
func summaryKind(cell string) (isSum, isMean bool) {
	const longest = 24
	if len(cell) < len("sum") || len(cell) > longest || cell[0] < 'A' {
		return false, false
	}
	cell = strings.TrimRight(cell, ":")
	first, _, _ := strings.Cut(cell, " ")
	last := cell[strings.LastIndexByte(cell, ' ')+1:]
	is := func(word string) bool { return strings.EqualFold(word, first) || strings.EqualFold(word, last) }
	return slices.ContainsFunc(sumWords, is), slices.ContainsFunc(meanWords, is)
}

// findTotals marks the rows that hold the sums or means of the rows above. Their
// arithmetic is checked, because Total is also a name, and average a rating.
func (s *source) findTotals(summaries []summary) error {
	n := len(s.lines)
	summaries = slices.CompactFunc(summaries, func(a, b summary) bool { return a.row == b.row })
	if len(summaries) == 0 && s.endsInUnlabelledSums() {
		summaries = []summary{{row: n - 1}}
	}
	if len(summaries) == 0 {
		return nil
	}
	s.totals = map[int]bool{}
	all, group, next := newSums(s.columns), newSums(s.columns), 0
	for i, candidate := range summaries {
		for ; next < candidate.row; next++ {
			all.add(next)
			group.add(next)
		}
		line, closing := int(s.lines[candidate.row]), n-candidate.row == len(summaries)-i
		const rounding = 1e-3
		tolerance := rounding
		if candidate.label == "" {
			tolerance = 1e-9
		}
		switch {
		case candidate.isMean && closing && len(summaries) == n-candidate.row+len(s.totals) && all.match(candidate.row, true, 5*rounding),
			!candidate.isMean && (all.match(candidate.row, false, tolerance) || group.match(candidate.row, false, tolerance)):
			s.totals[line], group, next = true, newSums(s.columns), next+1
			if len(s.totals) <= mostListed {
				s.remarks = append(s.remarks, "skipped "+s.grid.Place(line)+", which sums up the rows above it")
			}
		case closing && isSummaryAlone(candidate.label) && !slices.ContainsFunc(summaries[:i], func(other summary) bool { return other.label == candidate.label }):
			return fmt.Errorf("%s is labelled %q, but its numbers do not sum up the rows above: remove it, or rename it if it is a point",
				s.grid.Place(line), candidate.label)
		}
	}
	return nil
}

func isSummaryAlone(label string) bool {
	return slices.Contains(sumWords, strings.TrimPrefix(strings.Join(words(label), " "), "grand "))
}

// endsInUnlabelledSums is true if, under a header, the last row has no text and
// is far out in every numeric column, as sums would be.
func (s *source) endsInUnlabelledSums() bool {
	const fewestRows = 5
	n, numeric := len(s.lines), 0
	for _, c := range s.columns {
		if n < fewestRows || c.values == nil || math.IsNaN(c.values[n-1]) {
			continue
		}
		if slices.ContainsFunc(c.values[:n-1], func(v float64) bool { return math.Abs(v) >= math.Abs(c.values[n-1]) }) {
			return false
		}
		numeric++
	}
	return s.headerLine > 0 && numeric >= 2
}

// sums adds up rows of the numeric columns.
type sums struct {
	columns []column
	sum     []float64
	count   []float64
}

func newSums(columns []column) sums {
	return sums{columns, make([]float64, len(columns)), make([]float64, len(columns))}
}

func (t sums) add(row int) {
	for j, c := range t.columns {
		if c.values != nil && !math.IsNaN(c.values[row]) {
			t.sum[j] += c.values[row]
			t.count[j]++
		}
	}
}

// match reports whether most of a row's numbers are the sums, or the means, so far.
func (t sums) match(row int, means bool, tolerance float64) bool {
	matched, numbers := 0, 0
	for j, c := range t.columns {
		if c.values == nil || math.IsNaN(c.values[row]) || t.count[j] == 0 {
			continue
		}
		expected := t.sum[j]
		if means {
			expected /= t.count[j]
		}
		if numbers++; math.Abs(c.values[row]-expected) <= tolerance*math.Abs(expected) {
			matched++
		}
	}
	return 2*matched > numbers
}
