package study

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"

	"ghostline/lab/internal/csvtext"
)

const (
	byteOrderMark = "\ufeff" // without it, Excel reads UTF-8 as the system's old encoding
	textMark      = "'"
	decimals      = 4
)

var (
	// Digits with nothing but punctuation, a month, an exponent or am and pm: 1-2, 3 May, 1e5, 50%.
	numberLike = regexp.MustCompile(`(?i)^(\PL|e|[ap]m?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)*$`)
)

// cell is one value of a table. The zero value is a missing one.
type cell struct {
	value   string
	decimal bool
}

// textCell holds words, and marks those that a spreadsheet would run, or would turn into something else.
func textCell[S ~string](words S) cell {
	s, bare := csvtext.Inert(string(words)), strings.TrimSpace(string(words))
	converted := notText.MatchString(bare) || strings.EqualFold(bare, "n/a") ||
		strings.ContainsAny(bare, "0123456789") && numberLike.MatchString(bare)
	if converted && !strings.HasPrefix(s, textMark) {
		s = textMark + s
	}
	return cell{value: s}
}

// codeCell puts a name before a hash, seed or version, which would otherwise be rounded as a number.
func codeCell(name, code string) cell {
	if code == "" {
		return cell{}
	}
	return cell{value: name + "_" + code}
}

func intCell(n int) cell { return cell{value: strconv.Itoa(n)} }

func floatCell(x float64) cell {
	s := strconv.FormatFloat(x, 'f', decimals, 64)
	return cell{strings.TrimSuffix(strings.TrimRight(s, "0"), "."), true}
}

// flagCell is 1 or 0, since Excel knows TRUE only in English.
func flagCell(yes bool) cell {
	if yes {
		return intCell(1)
	}
	return intCell(0)
}

// dialect is how a part of the world writes CSV.
type dialect struct {
	folder  string
	comma   rune
	decimal string
}

func plainCSV() dialect { return dialect{"", ',', "."} }

// semicolonCSV is what Excel expects wherever decimals are written with a comma.
func semicolonCSV() dialect { return dialect{"semicolon", ';', ","} }

func (d dialect) encode(header []string, rows [][]cell) []byte {
	out := bytes.NewBufferString(byteOrderMark)
	w := csv.NewWriter(out)
	w.Comma = d.comma
	_ = w.Write(header) // a buffer takes everything
	line := make([]string, len(header))
	for _, row := range rows {
		for i, c := range row {
			line[i] = c.value
			if c.decimal {
				line[i] = strings.Replace(c.value, ".", d.decimal, 1)
			}
		}
		_ = w.Write(line)
	}
	w.Flush()
	return out.Bytes()
}
