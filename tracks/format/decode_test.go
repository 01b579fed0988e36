package format

import (
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"ghostline/tracks"
)

func fileText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func fixture(t testing.TB) string { return fileText(t, "testdata/v1.json") }

func fixtureTrack() tracks.Track {
	side := tracks.Side{RunOffM: 2.5, RunOff: tracks.Grass, Barrier: tracks.Fence}
	return tracks.Track{Name: "Côte d'Essai", Description: "Every key of version 1.", Theme: "alpine", Segments: []tracks.Segment{
		{Name: "Start", LengthM: 200.5, WidthM: 12, EndWidthM: 10, Surface: tracks.Concrete, Left: side, Right: side},
		{
			Shape: tracks.Arc, TurnDeg: -90, RadiusM: 40, WidthM: 10, EndWidthM: 10, BankDeg: -4, Surface: tracks.Concrete,
			Left: side, Right: tracks.Side{KerbM: 1, RunOffM: 2.5, RunOff: tracks.Sand, Barrier: tracks.Tyres},
		},
		{
			Shape: tracks.Spiral, TurnDeg: 45, RadiusM: 30, EndRadiusM: 90, WidthM: 12, EndWidthM: 12, SlopePct: 6,
			Surface: tracks.Snow, Left: tracks.Side{RunOffM: 2.5, RunOff: tracks.Grass, Barrier: tracks.Wall}, Right: side,
		},
	}}
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestVersion1IsReadHoweverItWasSaved(t *testing.T) {
	text := fixture(t)
	for name, variant := range map[string]string{
		"plain":           text,
		"byte-order mark": "\ufeff" + text,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16LE":        inUTF16("\ufeff"+text, binary.LittleEndian),
		"UTF-16BE":        inUTF16("\ufeff"+text, binary.BigEndian),
		"comments":        "/* a \"b\n */" + strings.ReplaceAll(text, "\n", " // it's [so\r"),
		"trailing commas": strings.NewReplacer("}\n  ]", "}, // end\n  ],", "10}", "10,}").Replace(text),
		"capitals":        strings.NewReplacer(`"arc"`, `"Arc"`, "alpine", " Alpine", `"snow"`, `"SNOW "`).Replace(text),
	} {
		if got, err := Decode([]byte(variant)); err != nil || !reflect.DeepEqual(got, fixtureTrack()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func checkMessage(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	} else if strings.ContainsFunc(err.Error(), unicode.IsControl) {
		t.Errorf("%q is not one plain line", err)
	}
}

func TestMistakesNameTheirLineAndRemedy(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"radius_m": 40`, `"radius": 40`, `line 10: the key "radius" is unknown here; did you mean "radius_m"?`},
		{`"theme"`, `"them"`, `line 5: the key "them" is unknown here; did you mean "theme"?`},
		{`"kerb_m"`, `"\u001b[2Jcolour"`, "use one of kerb_m, run_off_m, surface, barrier"},
		{`"tyres"`, `"tires"`, `line 10: the barrier "tires" is unknown; did you mean "tyres"?`},
		{`"slope_pct": 6`, `"slope_pct": 6, "slope_pct": 7`, `line 11: "slope_pct" is given twice`},
		{`200.5`, `"200,5"`, `line 9: "length_m" is text in quotes; it must be a number`},
		{`false`, `null`, `line 6: "closed" is null; it must be true or false`},
		{`"spiral"`, `"arc"`, `line 11: "end_radius_m" does not belong to this arc`},
		{`"turn": "left", `, ``, `line 10: this arc has no "turn"`},
		{`"shape": "straight", `, ``, `line 9: this segment has no "shape"`},
		{`"angle_deg": 90`, `"angle_deg": -90`, `line 10: "angle_deg" is negative`},
		{`"radius_m": 40`, `"radius_m": 4`, "line 10: segment 2: the radius is 4 m; it must be from 5"},
		{`200.5`, `1e999`, "line 9: segment 1: the length is +Inf"},
		{`"width_m": 12`, `"width_m": 120`, "line 7: in the defaults, the width is 120 m"},
		{`Côte`, `\u001b[2J`, "line 3: the name holds the control character U+001B"},
		{`Côte`, "C\xf4te", "line 3: the text is not in UTF-8"},
		{`"version": 1`, `"version": 4, "pits": []`, "line 2: the track has format version 4"},
		{`"version": 1`, `"version": 0`, `write "version": 1`},
		{`"version": 1,`, ``, `add "version": 1`},
		{`10},`, `10}`, "line 10: this is not JSON"},
		{"  ]\n}\n", "  ]", "line 12: this is not JSON"},
		{`"segments": [`, `"segments": [7,`, "line 8: this segment is a number"},
	} {
		_, err := Decode([]byte(strings.Replace(fixture(t), c.old, c.new, 1)))
		checkMessage(t, err, c.want)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                               "the file is empty",
		`[1]`:                               "not a track",
		`<?xml version="1.0"?>`:             "line 1: this is not JSON",
		`{"version": 1, "name": "a"}`:       `has no "segments"`,
		strings.Repeat("[", 100000):         "not JSON",
		strings.Repeat("/* ", 100000):       "not JSON",
		strings.Repeat(" ", MaxFileBytes+1): "the limit is 4000000",
		"[" + strings.Repeat("1,", maxValues) + "1]": "too many values",
	} {
		_, err := Decode([]byte(text))
		checkMessage(t, err, want)
	}
}

func TestTheManualsExampleIsALoop(t *testing.T) {
	_, rest, _ := strings.Cut(fileText(t, "../../docs/play/tracks.md"), "```json\n")
	example, _, _ := strings.Cut(rest, "```")
	track, err := Decode([]byte(example))
	if err != nil {
		t.Fatal(err)
	}
	if c, err := tracks.Compile(track); err != nil || !track.Closed || len(c.Overlaps()) > 0 {
		t.Errorf("it is no clean loop: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for version := firstVersion; version <= newestVersion; version++ {
		f.Add([]byte(fileText(f, fmt.Sprintf("testdata/v%d.json", version))))
	}
	f.Add([]byte(`/**/{"version":1,"name":"a","segments":[{"shape":"straight","length_m":300,},]}//`))
	f.Fuzz(func(t *testing.T, data []byte) {
		track, err := Decode(data)
		if err != nil {
			checkMessage(t, err, " ")
			return
		}
		checkRoundTrip(t, track)
	})
}

func TestOnlyCommentsCountAsComments(t *testing.T) {
	for text, want := range map[string]bool{
		`{"name": "a"} // mine`:              true,
		`{/* mine */ "name": "a"}`:           true,
		"\xff\xfe/\x00/\x00\n\x00{\x00}\x00": true,
		`{"name": "a // b /* c */ \" //"}`:   false,
		`{"segments": [{},],}`:               false,
	} {
		if HasComments([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
