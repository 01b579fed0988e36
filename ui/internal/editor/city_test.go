package editor

import (
	"reflect"
	"slices"
	"testing"

	"ghostline/tracks"
	"ghostline/tracks/streets"
)

func TestReversingAndMovingTheStartLeaveTheRoadOnItsStreets(t *testing.T) {
	first := Draft{Track: streets.Circuit(2)}
	was, d := must(tracks.Compile(first.Track)), first
	for i, edit := range []Edit{StartAt(333), Reverse, StartAt(901.5), Reverse} {
		d = must(edit(d))
		course := must(tracks.Compile(d.Track))
		for alongM := 0.0; alongM < course.LengthM; alongM += 50 {
			pos := first.Track.City.ToTrack(d.Track.City.FromTrack(course.At(alongM).Pos))
			if !slices.ContainsFunc(was.Points, func(p tracks.Point) bool { return p.Pos.Dist(pos) < 1 }) {
				t.Fatalf("after edit %d, the road has left its street at %g m", i, alongM)
			}
		}
	}
}

func TestACityIsKeptUntilAnotherThemeIsChosen(t *testing.T) {
	track, file, err := Read("Street-2")
	if err != nil || track.Track.Name != "My street-2" || file != (File{}) {
		t.Fatalf("opened %q from %+v: %v", track.Track.Name, file, err)
	}
	d, library := Draft{Track: track.Track}, Library(t.TempDir())
	for _, edit := range []Edit{Insert(tracks.StraightTile(30)), Close, Split, Describe(func(t *tracks.Track) { t.Name = "street-2" })} {
		d = must(edit(d))
	}
	must(Save(File{Path: library.PathFor(d.Track.Name)}, d.Track))
	if saved := library.Courses()[0].Track; !reflect.DeepEqual(saved.City, streets.Circuit(2).City) || saved.Name != "street-2 (2)" {
		t.Errorf("it is offered as %q, in the city %+v", saved.Name, saved.City)
	}
	if d = must(Describe(func(t *tracks.Track) { t.Theme = "desert" })(d)); d.Track.City != nil {
		t.Error("the city hides the desert")
	}
}
