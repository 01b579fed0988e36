package centreline

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ghostline/internal/geom"
)

const (
	maxRows       = 100_000
	maxColumns    = 1000
	sampleBytes   = 16 << 10 // the separator is told from this much of the file
	defaultWidthM = 12
)

// point is one row of the file, or a place between two.
type point struct {
	pos             geom.Vec
	heightM, widthM float64
	middleM         float64 // how far to the right the middle of the road is
	line            int
}

type row struct {
	cells []string
	line  int
}

// The columns that have a meaning.
const (
	xColumn = iota
	yColumn
	rightColumn
	leftColumn
	widthColumn
	heightColumn
	columnCount
)

// layout is the place in a row of each column, or -1.
type layout [columnCount]int

func readPoints(text []byte) ([]point, error) {
	mark, _ := separator(text)
	rows, err := readRows(text, mark)
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(rows, row.numeric)
	if first < 0 {
		return nil, errors.New("line 1: no row holds numbers; a centre line has rows of x_m,y_m,w_tr_right_m,w_tr_left_m")
	}
	columns, first, err := findLayout(rows, first)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows[first:], func(r row) bool { return r.comment() || r.units() })
	for column := rightColumn; column < columnCount; column++ {
		filled := func(r row) bool { return columns[column] < len(r.cells) && r.cells[columns[column]] != "" }
		if columns[column] >= 0 && !slices.ContainsFunc(rows, filled) {
			columns[column] = -1
		}
	}
	decimalComma := usesDecimalComma(rows)
	points := make([]point, len(rows))
	for i, r := range rows {
		// Decimal commas between commas would otherwise be read as other columns.
		if extra := r.cells[min(len(r.cells), len(rows[0].cells)):]; len(extra) > 0 && (row{cells: extra}).numeric() {
			return nil, fmt.Errorf("line %d: the row has %d cells, and the first has %d", r.line, len(r.cells), len(rows[0].cells))
		}
		if points[i], err = columns.point(r, decimalComma); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	return points, nil
}

// separator returns the one that splits most of the first rows into numbers, and how many. A comma comes late,
// since it may be a decimal mark.
func separator(text []byte) (best rune, most int) {
	best = ','
	for _, mark := range ";\t|, " {
		rows, _ := readRows(text[:min(len(text), sampleBytes)], mark)
		if count := len(slices.DeleteFunc(rows, func(r row) bool { return !r.numeric() })); count > most+most/4 {
			best, most = mark, count
		}
	}
	return best, most
}

// readRows returns the rows that are not blank.
func readRows(text []byte, separator rune) ([]row, error) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	var rows []row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		if len(rows) == maxRows || len(cells) > maxColumns {
			return nil, fmt.Errorf("line %d: the file is beyond the limit of %d rows and %d columns", line, maxRows, maxColumns)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			rows = append(rows, row{cells, line})
		}
	}
}

func (r row) numeric() bool {
	count := 0
	for _, cell := range r.cells {
		if _, ok := number(cell, strings.LastIndex(cell, ",") > strings.LastIndex(cell, ".")); ok {
			count++
		}
	}
	return count >= 2 && !r.comment()
}

// comment tells a comment from a spreadsheet's error, such as #REF! or #N/A, which is a point that has been lost.
func (r row) comment() bool {
	cell := r.cells[0]
	failed := len(r.cells) > 1 && cell == strings.ToUpper(cell) && (strings.ContainsAny(cell, "!?/") || strings.HasPrefix(cell, "###"))
	return strings.HasPrefix(cell, "#") && !failed
}

// units reports whether the row only says that its columns are in metres.
func (r row) units() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Trim(cell, "[()]m") != "" })
}

// findLayout reads the header above the first row of numbers, if there is one. It also returns where the data start.
func findLayout(rows []row, first int) (layout, int, error) {
	for i := first - 1; i >= 0; i-- {
		if rows[i].units() {
			continue
		}
		columns := layout{-1, -1, -1, -1, -1, -1}
		names := rows[i].cells
		if names[0] == "#" && len(names) > len(rows[first].cells) {
			names = names[1:]
		}
		if len(names) == 1 { // a spreadsheet keeps a comment in one cell
			names = strings.Split(names[0], ",")
		}
		for place, name := range names {
			if column := columnOf(name); column >= 0 && columns[column] < 0 {
				columns[column] = place
			}
		}
		if columns[xColumn] >= 0 && columns[yColumn] >= 0 {
			if cells := rows[first].cells; len(cells) > len(names) && (row{cells: cells[len(names):]}).numeric() {
				return columns, 0, fmt.Errorf("line %d: the row has %d cells, and the header has %d; "+
					"with decimal commas, put semicolons between the columns", rows[first].line, len(cells), len(names))
			}
			return columns, i + 1, nil
		}
		if len(names) > 1 && len(names) == len(rows[first].cells) && names[1] != "" && !strings.HasPrefix(names[0], "#") {
			return columns, 0, fmt.Errorf("line %d: this is neither numbers nor a header with x and y; name them x_m and y_m, in metres", rows[i].line)
		}
	}
	columns, err := usualLayout(rows[first])
	return columns, first, err
}

// usualLayout tells the columns of a file with no header by their number.
func usualLayout(first row) (layout, error) {
	cells := first.cells
	for cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	switch len(cells) {
	case 2:
		return layout{0, 1, -1, -1, -1, -1}, nil
	case 3:
		return layout{0, 1, -1, -1, 2, -1}, nil
	case 4:
		return layout{0, 1, 2, 3, -1, -1}, nil
	}
	return layout{}, fmt.Errorf("line %d: there are %d columns; add a header that names x_m and y_m", first.line, len(cells))
}

// columnOf returns the column that a header's cell names, or -1.
func columnOf(name string) int {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"m", "metres", "meters", "tr", "track", "pos", "ref"}, word)
	})
	switch strings.Join(words, "") {
	case "x", "xm", "east", "easting":
		return xColumn
	case "y", "ym", "north", "northing":
		return yColumn
	case "wright", "wtrrightm", "right", "widthright", "rightwidth", "wr":
		return rightColumn
	case "wleft", "wtrleftm", "left", "widthleft", "leftwidth", "wl":
		return leftColumn
	case "w", "width":
		return widthColumn
	case "z", "zm", "height", "elevation", "altitude":
		return heightColumn
	}
	return -1
}

func (l layout) point(r row, decimalComma bool) (point, error) {
	var values [columnCount]float64
	for column, place := range l {
		if place < 0 {
			continue
		}
		if place >= len(r.cells) {
			return point{}, fmt.Errorf("the row ends before column %d; complete it or remove it", place+1)
		}
		var ok bool
		if values[column], ok = number(r.cells[place], decimalComma); !ok {
			return point{}, fmt.Errorf("column %d is %.40q; it must be a number of metres, below 1e9", place+1, r.cells[place])
		}
	}
	right, left := values[rightColumn], values[leftColumn]
	if min(right, left, values[widthColumn]) < 0 {
		return point{}, errors.New("a width is negative; give the distance to each edge")
	}
	// The file's Y runs north, and a track's runs south.
	p := point{pos: geom.Vec{X: values[xColumn], Y: -values[yColumn]}, heightM: values[heightColumn], widthM: defaultWidthM, line: r.line}
	switch {
	case l[rightColumn] >= 0 && l[leftColumn] >= 0:
		p.widthM, p.middleM = right+left, float64((right-left)/2)
	case l[widthColumn] >= 0:
		p.widthM = values[widthColumn]
	case l[rightColumn] >= 0 || l[leftColumn] >= 0:
		p.widthM = float64(2 * (right + left))
	}
	return p, nil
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

// number reads a cell, with or without marks between its thousands.
func number(cell string, decimalComma bool) (float64, bool) {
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
	return x, err == nil && math.Abs(x) < 1e9
}
