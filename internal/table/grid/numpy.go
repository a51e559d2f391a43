package grid

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npy/float16"
)

func openNumPy(data []byte) (*Grid, error) {
	const versionAt, lengthAt = 6, 8
	if len(data) < lengthAt+4 || data[versionAt] > 1 && int64(binary.LittleEndian.Uint32(data[lengthAt:])) > int64(len(data)) {
		return nil, errors.New("the .npy file is cut short")
	}
	in := bytes.NewReader(data)
	reader, err := npy.NewReader(in)
	if err != nil {
		return nil, fmt.Errorf("the .npy file is damaged: %w", err)
	}
	array := reader.Header.Descr
	// The type is checked first, because an array of objects is a pickle.
	plain := regexp.MustCompile(`^'?[<>|=]?[fiub]([1248])'?$`).FindStringSubmatch(array.Type)
	if plain == nil {
		return nil, fmt.Errorf("the array's type is %.60s, but must be integers or floats of up to 64 bits: use astype(float)", array.Type)
	}
	if len(array.Shape) < 1 || len(array.Shape) > 2 {
		return nil, fmt.Errorf("the array has %d dimensions, but must have 1 or 2", len(array.Shape))
	}
	rows, columns := array.Shape[0], append(array.Shape, 1)[1]
	if rows <= 0 || columns <= 0 {
		return nil, errors.New("there is no data: the array is empty")
	}
	if err := CheckShape(rows, columns); err != nil {
		return nil, err
	}
	if size, _ := strconv.Atoi(plain[1]); in.Len() != rows*columns*size {
		return nil, fmt.Errorf("the .npy file promises %d × %d numbers, but holds %d", rows, columns, in.Len()/size)
	}
	var values npy.Array
	if err := reader.Read(&values); err != nil {
		return nil, fmt.Errorf("the .npy file is damaged: %w", err)
	}

	at, rowStep, columnStep := elements(values.Data()), columns, 1
	if array.Fortran {
		rowStep, columnStep = 1, rows
	}
	visit := func(yield func(*Row, error) bool) {
		row := Row{Cells: make([]Cell, columns)}
		for i := range rows {
			for j := range row.Cells {
				row.Cells[j] = Number(at(i*rowStep + j*columnStep))
			}
			if row.Line = i + 1; !yield(&row, nil) {
				return
			}
		}
	}
	return &Grid{Format: "a NumPy array", Rows: visit, RowsHint: rows, Width: columns, Declared: true}, nil
}

// elements gives access to a slice of any type of number.
func elements(slice any) func(int) float64 {
	switch s := slice.(type) {
	case []float64:
		return func(i int) float64 { return s[i] }
	case []float16.Num:
		return func(i int) float64 { return float64(s[i].Float32()) }
	case []bool:
		value := map[bool]float64{true: 1}
		return func(i int) float64 { return value[s[i]] }
	}
	s := reflect.ValueOf(slice)
	return func(i int) float64 {
		switch element := s.Index(i); {
		case element.CanInt():
			return float64(element.Int())
		case element.CanUint():
			return float64(element.Uint())
		default:
			return element.Float()
		}
	}
}
