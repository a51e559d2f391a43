package grid

import (
	"errors"
	"slices"
	"strings"

	"github.com/exactclust/exactclust/internal/table/number"
)

// A Separator is what stands between the cells of a text table.
type Separator string

// The separators.
const (
	Tab       Separator = "\t"
	Semicolon Separator = ";"
	Comma     Separator = ","
	Bar       Separator = "|"
	Spaces    Separator = " "  // any run of spaces and tabs
	Aligned   Separator = "  " // the same, but a single space is part of a cell
)

// Separators gives the separators by the names that users know.
var Separators = map[string]Separator{"tab": Tab, "semicolon": Semicolon, "comma": Comma, "bar": Bar, "space": Spaces, "aligned": Aligned}

// IsSpace reports whether the separator is a run of blanks.
func (s Separator) IsSpace() bool { return s == Spaces || s == Aligned }

func (s Separator) describe() string {
	for name, separator := range Separators {
		if separator == s && s != Aligned {
			return name + "-separated text"
		}
	}
	return "aligned text"
}

func openDelimited(t *text, options Options) (*Grid, error) {
	s := splitter{content: t.content, separator: options.Separator, skip: options.Skip, comments: hasComments(t.content)}
	first := strings.Trim(t.content[:lineEnd(t.content, 0)], `"`)
	if hint, ok := strings.CutPrefix(first, "sep="); ok && hint != "" && strings.Contains("\t;,| ", hint[:1]) {
		s.skip = max(s.skip, 1)
		if s.separator == "" {
			s.separator = Separator(hint[:1])
		}
	}
	format := ""
	if s.separator == "" {
		if isJSON(t.content) {
			return nil, errors.New("it is JSON, not a table: save it as CSV")
		}
		best := chooseSeparator(s, options.Decimal)
		if s.separator = best.separator; best.width == 1 {
			format = "text"
		}
	}
	if format == "" {
		format = s.separator.describe()
	}
	return &Grid{Format: format, Rows: s.rows, RowsHint: countLineEnds(t.content) + 1, Separator: s.separator, text: t}, nil
}

func isJSON(content string) bool {
	head := strings.Join(strings.Fields(content[:min(len(content), 100)]), "")
	return strings.HasPrefix(head, `{"`) || strings.HasPrefix(head, "[{") || strings.HasPrefix(head, "[[")
}

// hasComments is false when the lines that start with # are the only ones with
// digits, below the first: then they are rows named like #1 or #ff8800.
func hasComments(content string) bool {
	glued := false
	for n, line := range lines(content) {
		switch {
		case !strings.ContainsAny(line, "0123456789"):
		case CommentMark(line) == "" && (n > 1 || !glued && strings.IndexAny(line, "0123456789") < 2):
			return true
		case len(line) > 1 && line[0] == '#' && line[1] > ' ':
			glued = true
		}
	}
	return !glued
}

func isMissing(cell string) bool { return number.Parse(cell, 0).Kind == number.Missing }

// Sample returns the first rows of a grid: enough to see its layout.
func (g *Grid) Sample() ([]Row, error) {
	const (
		enoughRows  = 64     // with digits
		enoughCells = 10_000 // once there are fewRows
		fewRows     = 12
		mostCells   = 2_000_000
	)
	var sample []Row
	withDigits, cells := 0, 0
	for row, err := range g.Rows {
		if err != nil {
			return sample, err
		}
		copied := *row
		copied.Cells = slices.Clone(row.Cells)
		sample, cells = append(sample, copied), cells+len(row.Cells)
		if !row.Comment && slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.IsNumber || strings.ContainsAny(c.Text, "0123456789") }) {
			withDigits++
		}
		if withDigits >= enoughRows || withDigits >= fewRows && cells >= enoughCells || cells >= mostCells {
			break
		}
	}
	return sample, nil
}

// CommonWidth returns the commonest length of the rows, and among equals the first.
func CommonWidth(rows []Row) int {
	counts, common := map[int]int{}, 0
	for _, row := range rows {
		counts[len(row.Cells)]++
	}
	for _, row := range rows {
		if counts[len(row.Cells)] > counts[common] {
			common = len(row.Cells)
		}
	}
	return common
}

// A trial is how well one separator explains the start of a text.
type trial struct {
	separator Separator
	rows      []Row // from the first that holds a number
	width     int
	digits    int  // in the numbers of the rows of that width
	headed    bool // a row of names of that width stands above them
	uniform   bool // all the rows have that width
	onlyNums  bool // and nothing but numbers
}

func try(s splitter, separator Separator) trial {
	s.separator = separator
	sample, _ := (&Grid{Rows: s.rows}).Sample() // an error comes back when the table is read
	sample = slices.DeleteFunc(sample, func(row Row) bool { return row.Comment })
	isNumber := func(c Cell) bool { return c.Read(0).Kind == number.Finite }
	numeric := slices.DeleteFunc(slices.Clone(sample), func(row Row) bool { return !slices.ContainsFunc(row.Cells, isNumber) })
	t := trial{separator: separator, width: CommonWidth(numeric), uniform: true, onlyNums: true}
	if len(numeric) == 0 {
		return trial{separator: separator, width: CommonWidth(sample)}
	}
	first := slices.IndexFunc(sample, func(row Row) bool { return len(row.Cells) == t.width && slices.ContainsFunc(row.Cells, isNumber) })
	t.rows = sample[first:]
	t.headed = first > 0 && len(sample[first-1].Cells) == t.width
	for _, row := range t.rows {
		if len(row.Cells) != t.width {
			t.uniform = false
			continue
		}
		for _, cell := range row.Cells {
			if !isNumber(cell) {
				t.onlyNums = false
				continue
			}
			for _, c := range []byte(cell.Text) {
				if c-'0' <= 9 {
					t.digits++
				}
			}
		}
	}
	return t
}

func (t trial) anyCell(test func(string) bool) bool {
	return slices.ContainsFunc(t.rows, func(row Row) bool {
		return slices.ContainsFunc(row.Cells, func(c Cell) bool { return test(c.Text) })
	})
}

// chooseSeparator takes the separator under which the header fits the rows,
// and then the one that leaves the most digits in numbers. So "1,5;2,25" is cut
// at the semicolon, and "1.5,2.25,a;b" at the commas.
func chooseSeparator(s splitter, decimal number.Decimal) trial {
	const headLength = 1 << 18
	head := s.content[:min(len(s.content), headLength)]
	var best trial
	for _, separator := range []Separator{Tab, Semicolon, Comma, Bar} {
		if !strings.Contains(head, string(separator)) {
			continue
		}
		t := try(s, separator)
		better := t.digits > best.digits
		if t.headed != best.headed {
			better = t.headed
		}
		if t.width > 1 && (better || best.width == 0) {
			best = t
		}
	}
	if best.width > 2 && !strings.ContainsAny(head, " \t") {
		return best
	}

	spaced := try(s, Spaces)
	switch {
	case best.headed && best.uniform && (best.separator != Comma || !spaced.headed):
		return best
	case spaced.width == 1 && best.separator == Comma:
		if spaced.onlyNums && !best.headed && isDecimalColumn(spaced, decimal) {
			return spaced
		}
		return best
	case spaced.digits > best.digits && best.digits == 0 && !best.headed && spaced.uniform,
		spaced.digits > best.digits && spaced.uniform && (!best.uniform && !best.headed || spaced.onlyNums):
	case best.width > 1:
		return best
	case spaced.digits == 0:
		return trial{separator: Tab, width: 1}
	}
	if aligned := try(s, Aligned); keepsPhrases(aligned, spaced) {
		return aligned
	}
	return spaced
}

// isDecimalColumn reports whether lines such as "1,5" are one number each, not
// two: they stand under a single name, or have a fraction such as ",05".
func isDecimalColumn(single trial, decimal number.Decimal) bool {
	if decimal != 0 {
		return decimal == number.Comma || single.headed
	}
	return single.headed || single.anyCell(func(cell string) bool {
		_, fraction, _ := strings.Cut(cell, ",")
		return len(fraction) > 1 && fraction[0] == '0' && !strings.ContainsAny(cell, ".eE")
	})
}

// keepsPhrases reports whether single spaces belong to cells, as in "New York".
func keepsPhrases(aligned, spaced trial) bool {
	if !aligned.uniform || aligned.width < 2 {
		return false
	}
	endsInNumber := func(cell string) bool {
		space := strings.LastIndexByte(cell, ' ')
		return space >= 0 && number.Parse(cell[space+1:], 0).Kind == number.Finite
	}
	return aligned.headed && !spaced.headed || !spaced.uniform && !aligned.anyCell(endsInNumber)
}
