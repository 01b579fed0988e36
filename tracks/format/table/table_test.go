package table

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"ghostline/tracks"
	"ghostline/tracks/format/centreline"
)

const header = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"

func TestEveryWayOfSavingGivesTheSameTrack(t *testing.T) {
	rows := curve(100, func(share float64) (x, y float64) {
		x, y = oval(share)
		return x + 1500, y
	})
	first, _, _ := strings.Cut(rows, "\n")
	replace := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	rewrite := func(pattern, with string) string { return regexp.MustCompile(pattern).ReplaceAllString(rows, with) }
	timed := func(newestFirst bool) string {
		lines := slices.Collect(strings.Lines(rows))
		for i := range lines {
			lines[i] = strconv.Itoa(i) + "," + lines[i]
		}
		if newestFirst {
			slices.Reverse(lines)
		}
		return strings.Join(lines, "")
	}
	want := load(t, header+rows).Track
	for name, text := range map[string]string{
		"no header":       rows,
		"pandas":          "0,1,2,3\n" + rows,
		"oldest first":    "time," + header[2:] + timed(false),
		"newest first":    "time," + header[2:] + timed(true),
		"no #":            header[2:] + rows,
		"title":           "My circuit\n\n" + header + rows,
		"comments":        "# surveyed 1999, 2000, 2001\n" + header + rows + "# end\n",
		"decimal commas":  replace(header+rows, ",", ";", ".", ","),
		"comment in cell": `"` + header[:len(header)-1] + "\";;;\n" + replace(rows, ",", ";"),
		"units":           header + "m,m,[m],(m)\n" + replace(rows, ",5.5", ",5.5 m"),
		"empty column":    header + replace(rows, ",5.5\n", ",\n"),
		"tabs":            replace(header+rows, ",", "\t"),
		"spaces":          replace(header+rows, ",", "   "),
		"padded":          replace(header+rows, ",", " , "),
		"quoted commas":   replace(rewrite(`[^,\n]+`, `"$0"`), ".", ","),
		"thousands":       replace(rewrite(`(?m)^1`, "1_"), ",", ";", ".", ",", "_", "."),
		"blank rows":      header + replace(rows, "\n", "\n\n,,,\n"),
		"trailing commas": replace(header+rows, "\n", ",\n"),
		"repeated first":  header + rows + first,
		"doubled rows":    rewrite(`.*\n`, "$0$0"),
		"reordered":       "Left (m),Note,Y,Right (m),X\n" + rewrite(`(.*),(.*),(.*),(.*)`, "$4,bend,$2,$3,$1"),
		"one width":       "x,y,width\n" + replace(rows, ",5.5,5.5", ",11"),
		"one edge":        "x,y,w_tr_left_m\n" + replace(rows, ",5.5,5.5", ",5.5"),
	} {
		if got, err := build(text); err != nil || !reflect.DeepEqual(got.Track, want) {
			t.Errorf("%s: got another track, or %v", name, err)
		}
	}
	if got := load(t, replace(rows, ",5.5,5.5", "")).MeanWidth(); math.Abs(got-centreline.DefaultWidthM) > 1e-9 {
		t.Errorf("with no widths it is %g m wide", got)
	}
}

func TestMistakesNameTheirLineOrLimit(t *testing.T) {
	for text, want := range map[string]string{
		header:                                           "no row holds numbers",
		header + "0,0,5,5\n300,oops\x1b,5,5\n":           `line 3: column 2 is "oops\x1b"`,
		header + "0,0,5,5\n300,NaN,5,5\n":                "line 3: column 2",
		header + "0,0,5,5\n\n300,0,5\n":                  "line 4: the row has nothing in column 4",
		header + "0,0,5,5\n300,0,-5,5\n":                 "line 3: a width is negative",
		header + "0,0,5,5\n300,0,5,5\n1,5,2,5,5,5,5,5\n": "line 4: the row has 8 cells",
		header + "0,0,5,5\n0,0,5,5\n":                    "at least 2 different points",
		header + "0,0,5,5\n60000,0,5,5\n":                "60000 m long, and the limit is 50000 m",
		header + "0,0,5,5\n#REF!,0,5,5\n300,0,5,5\n":     `line 3: column 1 is "#REF!"`,
		header + "1,5,2,5,5,5,5,5\n":                     "put semicolons between",
		"0,0\n300,1\n0,2\n300,3\n0,4\n300,5\n":           "turns back on itself",
		"up,down\n45.6,9.2\n45.7,9.3\n":                  "line 1: this is neither numbers nor a header",
		"45.6,9.2\n45.7,9.3\n":                           "these look like degrees",
		"1,2,3,4,5\n":                                    "line 1: there are 5 columns",
		strings.Repeat("1,2\n", centreline.MaxPoints+1):  "limit of 1000000 rows",
	} {
		_, err := build(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(header + curve(12, oval))
	f.Add("x;y;z\n0;0;1,5\n300;0;2\n300;200;9\n")
	f.Add("0,0\n300,0\n0,1\n300,2\n")
	f.Fuzz(func(t *testing.T, text string) {
		road, err := build(text)
		if err != nil {
			if strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Errorf("%q is not one plain line", err)
			}
			return
		}
		if _, err := tracks.Compile(road.Track); err != nil {
			t.Error(err)
		}
	})
}
