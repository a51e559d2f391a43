package grid

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/exactclust/exactclust/internal/table/number"
)

// A workbook is an xlsx file, and the sheet that was read from it.
type workbook struct {
	data  []byte
	sheet string
}

func (b *workbook) open() (*excelize.File, error) {
	file, err := excelize.OpenReader(bytes.NewReader(b.data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes, ShortDatePattern: datePattern})
	switch {
	case err != nil && strings.Contains(err.Error(), "unzip size exceeds"):
		return nil, errTooLarge
	case errors.Is(err, zip.ErrFormat), errors.Is(err, zip.ErrChecksum):
		return nil, errors.New("the xlsx workbook is damaged or cut short")
	case err != nil || len(file.GetSheetList()) == 0:
		return nil, errors.New("it is a zip archive, but no xlsx workbook that can be read: unpack it, or save it as .xlsx, .npy or CSV")
	}
	return file, nil
}

func openWorkbook(data []byte, options Options) (*Grid, error) {
	b := &workbook{data: data}
	file, err := b.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	showOnlyDates(file)
	if b.sheet, err = chooseSheet(file, options.Sheet); err != nil {
		return nil, err
	}
	rows, width, err := readSheet(file, b.sheet, MaxRows)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool { return row.Line <= options.Skip })
	findTextNumbers(file, b.sheet, rows)
	for i := range rows {
		rows[i].Cells = append(rows[i].Cells, make([]Cell, width-len(rows[i].Cells))...)
	}
	g := &Grid{Format: fmt.Sprintf("sheet %q of a workbook", b.sheet), Rows: storedRows(rows), RowsHint: len(rows), Width: width, workbook: b}
	return g, checkCalculated(file, b.sheet, rows)
}

// chooseSheet takes the sheet asked for, or else the only visible one with numbers.
func chooseSheet(file *excelize.File, wanted string) (string, error) {
	sheets := file.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(sheets, func(s string) bool { return strings.EqualFold(s, wanted) }); i >= 0 {
			return sheets[i], nil
		}
		if i, err := strconv.Atoi(wanted); err == nil && i >= 1 && i <= len(sheets) {
			return sheets[i-1], nil
		}
		return "", fmt.Errorf("there is no sheet %q; the sheets are %q", wanted, sheets)
	}
	if len(sheets) == 1 {
		return sheets[0], nil
	}
	const rowsToSee = 100
	var tables []string
	for _, sheet := range sheets {
		rows, _, _ := readSheet(file, sheet, rowsToSee)
		rows = slices.DeleteFunc(rows, func(row Row) bool {
			return !slices.ContainsFunc(row.Cells, isNumber)
		})
		if visible, _ := file.GetSheetVisible(sheet); visible && len(rows) > 1 {
			tables = append(tables, sheet)
		}
	}
	if len(tables) > 1 {
		return "", fmt.Errorf("the sheets %q all hold numbers: choose one with --sheet", tables)
	}
	return append(tables, sheets[0])[0], nil
}

// Dates and truth values are stored as numbers, and only their display tells
// them apart. But the display rounds numbers. So a sheet is read both ways at
// once, with every number format other than a date's taken away.
const (
	generalFormat   = 0
	shortDateFormat = 14
	datePattern     = "yyyy-mm-dd hh:mm:ss"
)

func showOnlyDates(file *excelize.File) {
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return
	}
	custom := map[int]string{}
	if file.Styles.NumFmts != nil {
		for _, f := range file.Styles.NumFmts.NumFmt {
			custom[f.NumFmtID] = f.FormatCode
		}
		file.Styles.NumFmts = nil
	}
	for i, style := range file.Styles.CellXfs.Xf {
		shown := generalFormat
		if style.NumFmtID != nil && isDateFormat(*style.NumFmtID, custom) {
			shown = shortDateFormat
		}
		file.Styles.CellXfs.Xf[i].NumFmtID = &shown
	}
}

func isDateFormat(id int, custom map[int]string) bool {
	code, isCustom := custom[id]
	if !isCustom { // the built-in formats of ECMA-376, part 1, §18.8.30
		return id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
	}
	parser := nfp.NumberFormatParser()
	return slices.ContainsFunc(parser.Parse(code), func(section nfp.Section) bool {
		return slices.ContainsFunc(section.Items, func(token nfp.Token) bool {
			return token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes
		})
	})
}

// readSheet returns at most limit rows that are not blank, and their greatest length.
func readSheet(file *excelize.File, sheet string, limit int) (rows []Row, width int, err error) {
	stored, err := file.Rows(sheet)
	if err != nil {
		return nil, 0, err
	}
	defer stored.Close()
	shown, err := file.Rows(sheet)
	if err != nil {
		return nil, 0, err
	}
	defer shown.Close()

	for line := 1; len(rows) < limit && stored.Next() && shown.Next(); line++ {
		values, valuesErr := stored.Columns(excelize.Options{RawCellValue: true})
		displays, displaysErr := shown.Columns()
		if err := errors.Join(valuesErr, displaysErr); err != nil {
			return nil, 0, fmt.Errorf("row %d: %w", line, err)
		}
		row := Row{Line: line, Cells: make([]Cell, len(values))}
		for j, value := range values[:min(len(values), len(displays))] {
			row.Cells[j] = sheetCell(value, displays[j])
		}
		if !isBlank(&row) {
			rows, width = append(rows, row), max(width, len(values))
		}
		// Each cell is held in memory, so a sheet's limit is that of its unpacked size.
		if len(rows)*width > MaxBytes/len(`<c r="A1"><v>0</v></c>`) {
			return nil, 0, errTooLarge
		}
	}
	return rows, width, stored.Error()
}

func sheetCell(stored, shown string) Cell {
	v, err := strconv.ParseFloat(stored, 64)
	zeroPadded := len(stored) > 1 && stored[0] == '0' && stored[1] != '.'
	if err != nil || zeroPadded || strings.ContainsAny(stored, "xXnN_+") && !strings.Contains(strings.ToLower(stored), "e+") {
		return Cell{Text: strings.TrimSpace(stored)}
	}
	if _, err := strconv.ParseFloat(shown, 64); err != nil {
		return Cell{Text: strings.TrimSuffix(shown, " 00:00:00")}
	}
	return Cell{Text: stored, Value: v, IsNumber: true}
}

// findTextNumbers tells the text "1.200" from the number 1.2, in a sheet whose
// texts have decimal commas. Asking for a cell's type is slow, so others are spared it.
func findTextNumbers(file *excelize.File, sheet string, rows []Row) {
	hasComma := func(c Cell) bool { return !c.IsNumber && c.Read(0).Decimal == number.Comma }
	if !slices.ContainsFunc(rows, func(row Row) bool { return slices.ContainsFunc(row.Cells, hasComma) }) {
		return
	}
	for _, row := range rows {
		for j, cell := range row.Cells {
			if !cell.IsNumber || !strings.Contains(cell.Text, ".") {
				continue
			}
			name, _ := excelize.CoordinatesToCellName(j+1, row.Line)
			if kind, _ := file.GetCellType(sheet, name); kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber {
				row.Cells[j] = Cell{Text: cell.Text}
			}
		}
	}
}

// checkCalculated refuses a column of formulas that were saved without their
// values, which would otherwise be left out as empty.
func checkCalculated(file *excelize.File, sheet string, rows []Row) error {
	if len(rows) < 2 {
		return nil
	}
	middle := len(rows) / 2
	for j := range rows[middle].Cells {
		filled := func(row Row) bool { return !row.Cells[j].Blank() }
		if slices.ContainsFunc(rows[middle:], filled) || !slices.ContainsFunc(rows[:middle], filled) {
			continue
		}
		name, _ := excelize.CoordinatesToCellName(j+1, rows[middle].Line)
		formula, _ := file.GetCellFormula(sheet, name)
		// A formula that gave an empty text has that type.
		if kind, _ := file.GetCellType(sheet, name); formula != "" && kind == excelize.CellTypeUnset {
			return fmt.Errorf("cell %s holds a formula that was never calculated: open the workbook in a spreadsheet, and save it", name)
		}
	}
	return nil
}

func (g *Grid) extendWorkbook(w io.Writer, path string, extra Extra) error {
	file, err := g.workbook.open()
	if err != nil {
		return err
	}
	defer file.Close()
	for row, err := range g.Rows {
		if err != nil {
			return err
		}
		cell, width, ok := extra(row)
		if !ok || cell.Blank() {
			continue
		}
		name, err := excelize.CoordinatesToCellName(width+1, row.Line)
		if err != nil {
			return err
		}
		if err := file.SetCellValue(g.workbook.sheet, name, sheetValue(cell)); err != nil {
			return err
		}
	}
	return saveWorkbook(w, path, file)
}

// saveWorkbook declares the content type that the path's extension needs.
func saveWorkbook(w io.Writer, path string, file *excelize.File) error {
	file.Path = Extension(path)
	return file.Write(w)
}

// sheetValue is a number or a string, which excelize never takes for a formula.
func sheetValue(c Cell) any {
	switch {
	case c.Blank():
		return nil
	case c.IsNumber && number.Of(c.Value).Kind == number.Finite && (c.Text == "" || max(c.Value, -c.Value) < 1<<53):
		return c.Value
	}
	return c.String()
}
