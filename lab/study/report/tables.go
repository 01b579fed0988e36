package report

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Table is one kind of result, tidy and to ten significant digits. Its columns are named as the JSON fields are, and a figure that
// the data does not give is an empty cell.
type Table struct {
	Name   string // fit for a file, without an extension
	Header []string
	Rows   [][]string
}

// Tables returns the results of all cohorts, for CSV files. Studies and flags are written as study.Export writes them.
func Tables(s Summary) []Table {
	return []Table{
		table(s, "results_ratings", func(c Cohort) []rating { return c.Ratings }),
		table(s, "results_friedman", func(c Cohort) []omnibus { return c.Friedman }),
		table(s, "results_pairs", func(c Cohort) []pair { return c.Pairs }),
		table(s, "results_equivalence", func(c Cohort) []equivalence { return c.Equivalence }),
		table(s, "results_errors", func(c Cohort) []ghostError { return c.Errors }),
		table(s, "results_checks", func(c Cohort) []check { return c.Checks }),
	}
}

func table[Row any](s Summary, name string, rows func(Cohort) []Row) Table {
	t := Table{Name: name, Header: []string{"study", "simulated"}}
	flatten(reflect.ValueOf(new(Row)), "", true, func(column, _ string) { t.Header = append(t.Header, column) })
	for _, c := range s.Cohorts {
		for _, row := range rows(c) {
			cells := []string{"study_" + c.StudyHash, cellText(reflect.ValueOf(c.Simulated))}
			flatten(reflect.ValueOf(row), "", true, func(_, cell string) { cells = append(cells, cell) })
			t.Rows = append(t.Rows, cells)
		}
	}
	return t
}

// flatten emits every field inside a value. What a nil pointer would have held is emitted empty.
func flatten(v reflect.Value, column string, present bool, emit func(column, cell string)) {
	within := func(name string) string { return strings.Trim(column+"_"+name, "_") }
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v, present = reflect.New(v.Type().Elem()), false
		}
		flatten(v.Elem(), column, present, emit)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" || field.Anonymous {
				flatten(value, within(name), present, emit)
			}
		}
	case reflect.Array:
		for i := range v.Len() {
			flatten(v.Index(i), within(strconv.Itoa(i+1)), present, emit)
		}
	default:
		cell := ""
		if present {
			cell = cellText(v)
		}
		emit(column, cell)
	}
}

func cellText(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Bool:
		if v.Bool() {
			return "1"
		}
		return "0"
	case reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', 10, 64)
	}
	return fmt.Sprint(v)
}
