package torcs

import (
	"encoding/xml"
	"testing"

	"ghostline/tracks"
	"ghostline/tracks/generate"
)

func written(t *testing.T, track tracks.Track) string {
	t.Helper()
	data, err := Encode(track, "a&b")
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(data, new(struct{})); err != nil {
		t.Errorf("%s is not strict XML: %v", track.Name, err)
	}
	return string(data)
}

func TestAWrittenTrackIsReadBackInShape(t *testing.T) {
	all := append(tracks.Builtins(), load(t, oval).Track)
	for seed := range uint64(8) {
		all = append(all, generate.Track(seed))
	}
	for i, track := range all {
		track.Closed = i != len(all)-1
		want, err := tracks.Compile(track)
		if err != nil {
			t.Fatal(err)
		}
		got := load(t, written(t, track))
		near(t, track.Name+": the length", got.LengthM, want.LengthM, 0.2)
		near(t, track.Name+": the width", got.MeanWidth(), want.MeanWidth(), 0.001)
		for _, startM := range want.SegmentStartM {
			a, b := got.At(startM+0.01), want.At(startM+0.01)
			near(t, track.Name+": a miss", a.Pos.Dist(b.Pos), 0, 0.3)
			near(t, track.Name+": a height", a.HeightM-got.At(0).HeightM, b.HeightM-want.At(0).HeightM, 0.5)
			near(t, track.Name+": a banking", a.Bank, b.Bank, 0.05)
		}
		if got.Track.Closed != track.Closed || got.Track.Theme != track.Theme || (got.Lane == nil) != (want.Lane == nil) {
			t.Fatalf("%s: closed %v, theme %s, pit %+v", track.Name, got.Track.Closed, got.Track.Theme, got.Track.Pit)
		}
		if track.Pit != nil {
			for k, atM := range pitMarks(got.Track.Pit) {
				near(t, track.Name+": a place of the pit lane", want.Gap(atM, pitMarks(track.Pit)[k]), 0, 0.3)
			}
		}
	}
}

func TestPeoplesTextStaysText(t *testing.T) {
	const text = `"/><section name='a/b'> &amp; --> Łódź`
	track := generate.Track(1)
	track.Name, track.Description, track.Segments[0].Name, track.Segments[1].Name = text, text, text, text
	got := load(t, written(t, track)).Track
	if got.Name != text || got.Description != text || got.Segments[0].Name != text {
		t.Errorf("got %q, %q and %q", got.Name, got.Description, got.Segments[0].Name)
	}
}

func TestTheModelBuilderIsGivenItsStep(t *testing.T) {
	root, err := parse([]byte(written(t, generate.Track(1))))
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the step", extra(root.child("Graphic").child("Terrain Generation"), "track step", 0), profileStepM, 0)
}
