package format

import (
	"reflect"
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

func TestVersion3HoldsACity(t *testing.T) {
	text := fileText(t, "testdata/v3.json")
	want := &tracks.City{Seed: 18446744073709551557, Size: 12, Origin: geom.Vec{X: 140.5, Y: -40}, HeadingDeg: 270}
	for _, text := range []string{text, strings.Replace(text, `"size": 12`, `"size": 12.0`, 1)} {
		got, err := Decode([]byte(text))
		if err != nil || !reflect.DeepEqual(got.City, want) || got.Pit == nil {
			t.Fatalf("got %+v, %v", got.City, err)
		}
		checkRoundTrip(t, got)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"version": 3`, `"version": 2`, `line 2: a track with a city needs "version": 3`},
		{`"version": 3`, `"version": 2.5`, `line 2: there is no format version 2.5`},
		{`"size": 12`, `"size": 161`, `line 8: "size" is 161; it must be a whole number from 9 to 160`},
		{`"size": 12`, `"size": 12.5`, `line 8: "size" is 12.5`},
		{`"size": 12, `, ``, `line 8: this city has no "size"`},
		{`18446744073709551557`, `-1`, `line 8: "seed" is -1`},
		{`18446744073709551557`, `1.8446744073709552e19`, `in plain digits`},
		{`140.5`, `1e999`, `line 8: the track's x in the city is +Inf`},
		{`"heading_deg"`, `"heading"`, `did you mean "heading_deg"?`},
	} {
		_, err := Decode([]byte(strings.Replace(text, c.old, c.new, 1)))
		checkMessage(t, err, c.want)
	}
}
