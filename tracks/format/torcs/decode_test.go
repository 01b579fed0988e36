package torcs

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

const oval = `<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE params SYSTEM "params.dtd" [<!ENTITY default-surfaces SYSTEM "surfaces.xml">]>
<params name="file"><section name="Surfaces">&default-surfaces;</section>
<section name="Header"><attstr name="name" val="Ovalo &amp; Co"/><attstr name="author" val="the tests"/></section>
<section name="Main Track"><attnum name="width" val="12"/><attnum name="profil steps length" val="5"/>
<section name="Right Side"><attnum name="width" val="7"/><attstr name="surface" val="b-road1-sand3"/></section>
<section name="Pits"><attstr name="side" val="left"/><attstr name="entry" val="in"/><attstr name="start" val="home"/>
<attstr name="end" val="line"/><attstr name="exit" val="out"/></section>
<section name="Track Segments">
<section name="line"><attstr name="type" val="str"/><attnum name="lg" val="50"/></section>
<section name="out"><attstr name="type" val="str"/><attnum name="lg" val="100"/><attnum name="grade" unit="%" val="2"/></section>
<section name="one"><attstr name="type" val="lft"/><attnum name="radius" val="60"/><attnum name="arc" unit="deg" val="180"/>
<attnum name="banking start" unit="deg" val="-8"/><attnum name="banking end" unit="deg" val="-8"/>
<section name="Right Border"><attnum name="width" val="9"/><attstr name="style" val="curb"/></section>
<section name="Right Barrier"><attstr name="surface" val="tire-wall"/></section></section>
<section name="back"><attstr name="type" val="str"/><attnum name="lg" val="300"/><attnum name="z end" val="0"/>
<attstr name="surface" val="dirt-b"/><attnum name="grade" val="0"/></section>
<section name="two"><attstr name="type" val="lft"/><attnum name="radius" val="60"/><attnum name="arc" unit="deg" val="180"/></section>
<section name="in"><attstr name="type" val="str"/><attnum name="lg" val="100"/></section>
<section name="home"><attstr name="type" val="str"/><attnum name="lg" val="50"/></section>
</section></section></params>`

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(oval) }

func load(t testing.TB, text string) *tracks.Course {
	t.Helper()
	track, err := Decode([]byte(text), "test", new(adapt.Changes))
	if err != nil {
		t.Fatal(err)
	}
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	return course
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

func TestWhatTheModelHoldsIsCarriedOver(t *testing.T) {
	c := load(t, oval)
	const turnM = 60 * math.Pi
	near(t, "the length", c.LengthM, 600+2*turnM, 0.001)
	near(t, "the whole turn", geom.Degrees(c.Track.End().Heading), -360, 0.001)
	near(t, "the summit, with the grade inherited", c.At(150+turnM).HeightM, 0.02*(100+turnM), 0.1)
	turn := c.Track.Segments[c.At(151).Segment]
	near(t, "the banking", turn.BankDeg, -8, 0.001)
	if want := (tracks.Side{KerbM: 3, RunOffM: 7, RunOff: tracks.Sand, Barrier: tracks.Tyres}); turn.Right != want || turn.Name != "one" {
		t.Errorf("the turn is %+v", turn)
	}
	if last := c.Track.Segments[len(c.Track.Segments)-1]; last.Surface != tracks.Dirt || c.Track.Name != "Ovalo & Co" || c.Track.Description != "(by the tests)" {
		t.Errorf("got %q, %q, %+v", c.Track.Name, c.Track.Description, last)
	}
	if c.Track.Pit == nil || !c.Track.Pit.Left {
		t.Fatalf("the pit lane is %+v", c.Track.Pit)
	}
	for i, want := range []float64{c.LengthM - 150, c.LengthM - 50, 50, 150} {
		near(t, "a place of the pit lane", pitMarks(c.Track.Pit)[i], want, 0.001)
	}
}

func TestOtherSpellingsGiveTheSameTrack(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret.xml")
	if err := os.WriteFile(secret, []byte(`<attnum name="width" val="30"/>`), 0o600); err != nil {
		t.Fatal(err)
	}
	want := load(t, oval).Track
	for name, text := range map[string]string{
		"external entity": edited("surfaces.xml", secret, `"Main Track">`, `"Main Track">&default-surfaces;`),
		"units":           edited(`val="300"`, `unit="km" val="0.3"`, `val="12"`, `unit="cm" val="1200"`),
		"repeated value":  edited(`val="300"/>`, `val="300"/><attnum name="lg" val="9"/> --> <!-- <section> -->`),
		"no type":         edited(`<section name="in">`, `<section name="note"></section><section name="in">`),
		"version 3": edited("Track Segments", "segments",
			`<section name="Right Side"><attnum name="width" val="7"/><attstr name="surface" val="b-road1-sand3"/></section>`,
			`<attnum name="rside width" val="7"/><attstr name="rside surface" val="sand"/>`,
			`<section name="Pits">`, "", `val="out"/></section>`, `val="out"/>`, `"side"`, `"pit side"`,
			`"entry"`, `"pit entry"`, `"start"`, `"pit start"`, `"end"`, `"pit end"`, `"exit"`, `"pit exit"`),
	} {
		if got := load(t, text).Track; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives another track", name)
		}
	}
}

func TestASpiralFollowsItsSteps(t *testing.T) {
	const spiral = `<params><section name="Ghostline"><attstr name="closed" val="no"/></section><section name="Main Track">
<section name="segments"><section><attstr name="type" val="rgt"/><attnum name="radius" val="400"/>
<attnum name="end radius" val="100"/><attnum name="arc" val="2"/><attnum name="profil steps" val="4"/></section></section></section></params>`
	stepM := 2 / (1.0/400 + 1.0/300 + 1.0/200 + 1.0/100)
	var want tracks.Track
	for _, radiusM := range []float64{400, 300, 200, 100} {
		want.Segments = append(want.Segments, tracks.TurnTile(geom.Degrees(stepM/radiusM), radiusM))
	}
	got := load(t, spiral).Track
	near(t, "the length", got.Length(), 4*stepM, 1e-6)
	near(t, "the turn", got.End().Heading, 2, 1e-9)
	near(t, "the miss", got.End().Pos.Dist(want.End().Pos), 0, 0.05)
}

func TestANearMissIsClosedAndAWideOneIsLeft(t *testing.T) {
	c := load(t, edited(`val="300"`, `val="301.5"`))
	near(t, "the length", c.LengthM, 601.5+120*math.Pi, 0.5)
	track, err := Decode([]byte(edited(`val="300"`, `val="400"`)), "test", new(adapt.Changes))
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the gap", track.End().Pos.Len(), 100, 0.001)
}

func TestValuesBeyondTheLimitsAreClamped(t *testing.T) {
	c := load(t, edited(`val="12"`, `val="3"`, `val="-8"`, `val="-50"`, "Ovalo", "\u202e"+strings.Repeat("é&#10;", 99)))
	near(t, "the width", c.MeanWidth(), tracks.MinWidthM, 1e-9)
	near(t, "the banking", c.Track.Segments[c.At(151).Segment].BankDeg, -35, 0)
}

func TestMistakesNameTheirLineOrLimit(t *testing.T) {
	for text, want := range map[string]string{
		edited(`val="300"`, `val="far"`):                          `line 16: "lg" is "far"`,
		edited(`val="300"`, `val="NaN"`):                          `line 16: "lg" is "NaN"`,
		edited(`val="300"`, `val="-3"`):                           `line 16: "lg" is negative`,
		edited(`val="300"`, `val="3e6"`):                          "line 16: the track is longer than 50000 m",
		edited(`val="300"`, `unit="yd" val="3"`):                  `line 16: "lg" has the unknown unit "yd"`,
		edited(`"lg" val="300"`, `"length" val="300"`):            `line 16: the segment "back" has no "lg"`,
		edited(`val="60"`, `val="0"`):                             `line 12: the turn "one" needs a radius`,
		edited(`unit="deg" val="180"`, `val="180"`):               `is unit="deg" missing?`,
		edited("lft", "left"):                                     "line 12: the segment's type",
		edited("Main Track", "Engine"):                            "this is not a track",
		edited(`val="50"/></section>`, `val="50"/>`):              "line 21: the tags do not pair up",
		edited(`<section name="in">`, `<section name="in"<`):      "line 19: this is not XML",
		edited("]>", `<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>`): "line 2: an entity is defined by other entities",
		oval[:len(oval)/2]:                                        "cut short",
		"<html></html>":                                           "not a TORCS or Speed Dreams track",
		"<params>" + strings.Repeat("<section>", 1000):            "more than 32 deep",
	} {
		if _, err := Decode([]byte(text), "test", new(adapt.Changes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(oval)
	f.Add(edited(`<attnum name="radius" val="60"/>`, `<attnum name="radius" val="90"/><attnum name="end radius" val="40"/>`))
	f.Fuzz(func(t *testing.T, text string) {
		track, err := Decode([]byte(text), "test", new(adapt.Changes))
		if err == nil {
			if err := track.Validate(); err != nil {
				t.Error(err)
			}
		} else if strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Errorf("%q is not one plain line", err)
		}
	})
}
