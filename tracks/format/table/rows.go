package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	maxColumns  = 1000
	sampleBytes = 64 << 10 // the separator and the header are told from this much of the file
)

type row struct {
	cells []string
	line  int
}

// sample returns the first rows, split by the separator that makes numbers of most of them. A comma comes late, since
// it may be a decimal mark.
func sample(text []byte) (head []row, separator rune) {
	if len(text) > sampleBytes {
		text = text[:bytes.LastIndexByte(text[:sampleBytes], '\n')+1]
	}
	separator, most := ',', 0
	for _, mark := range ";\t|, " {
		var found []row
		count := 0
		for r, err := range rows(text, mark) {
			if err != nil {
				break // reading the whole file reports it
			}
			found = append(found, r)
			if r.numeric() {
				count++
			}
		}
		if count > most+most/4 || most == 0 && mark == ',' {
			head, separator, most = found, mark, count
		}
	}
	return head, separator
}

// rows yields the rows that are not blank, and ends after an error.
func rows(text []byte, separator rune) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma = separator
		reader.FieldsPerRecord = -1
		reader.LazyQuotes = true
		reader.TrimLeadingSpace = separator != '\t'
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(row{}, err)
				return
			}
			line, _ := reader.FieldPos(0)
			if len(cells) > maxColumns {
				yield(row{}, fmt.Errorf("line %d: the row is beyond the limit of %d columns", line, maxColumns))
				return
			}
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) && !yield(row{cells, line}, nil) {
				return
			}
		}
	}
}

func (r row) cell(place int) string {
	if place < 0 || place >= len(r.cells) {
		return ""
	}
	return r.cells[place]
}

func (r row) numeric() bool {
	count := 0
	for _, cell := range r.cells {
		if isNumber(cell) {
			count++
		}
		if count == 2 {
			return !r.comment()
		}
	}
	return false
}

func isNumber(cell string) bool {
	_, ok := degrees(cell, strings.LastIndex(cell, ",") > strings.LastIndex(cell, "."))
	return ok
}

// comment tells a comment from a spreadsheet's error, such as #REF! or #N/A, which is a point that has been lost.
func (r row) comment() bool {
	cell := r.cells[0]
	failed := len(r.cells) > 1 && cell == strings.ToUpper(cell) && (strings.ContainsAny(cell, "!?/") || strings.HasPrefix(cell, "###"))
	return strings.HasPrefix(cell, "#") && !failed
}

// usesDecimalComma reports whether more numbers have a comma than a point as their last mark.
func usesDecimalComma(rows []row) bool {
	lead := 0
	for _, r := range rows {
		for _, cell := range r.cells {
			if last := strings.LastIndexAny(cell, ",."); last >= 0 && cell[last] == ',' {
				lead++
			} else if last >= 0 {
				lead--
			}
		}
	}
	return lead > 0
}

// maxNumber is above any coordinate, even in the finest unit that a receiver has.
const maxNumber = 1e10

// number reads a cell, with or without marks between its thousands.
func number(cell string, decimalComma bool) (float64, bool) {
	if x, err := strconv.ParseFloat(cell, 64); err == nil && !decimalComma {
		return x, math.Abs(x) < maxNumber
	}
	decimal, grouping := ".", ","
	if decimalComma {
		decimal, grouping = ",", "."
	}
	cell = strings.TrimSpace(strings.TrimSuffix(cell, "m"))
	whole, fraction, _ := strings.Cut(strings.ReplaceAll(cell, "−", "-"), decimal)
	for _, mark := range []string{grouping, " ", "\u00a0", "\u202f", "'", "’"} {
		if groups := strings.Split(whole, mark); !slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 }) {
			whole = strings.Join(groups, "")
		}
	}
	if fraction != "" {
		whole += "." + fraction
	}
	x, err := strconv.ParseFloat(whole, 64)
	return x, err == nil && math.Abs(x) < maxNumber
}

// degrees is number for a cell that may be an angle, such as 33.9°S or 6°56'50.6"E.
func degrees(cell string, decimalComma bool) (float64, bool) {
	if x, ok := number(cell, decimalComma); ok || len(cell) > 40 {
		return x, ok
	}
	bare := strings.Trim(cell, "NSEW ")
	parts := strings.FieldsFunc(bare, func(r rune) bool { return strings.ContainsRune(`°'"′″`, r) })
	total, unit := 0.0, 1.0
	for _, part := range parts {
		x, ok := number(part, decimalComma)
		if !ok {
			return 0, false
		}
		total += unit * math.Abs(x)
		unit /= 60
	}
	if strings.ContainsAny(cell, "SW-−") {
		total = -total
	}
	return total, len(parts) > 0 && len(parts) <= 3
}
