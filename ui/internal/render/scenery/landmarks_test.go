package scenery

import (
	"math"
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

func surveyed(t *testing.T, track tracks.Track) *builder {
	t.Helper()
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	b := newBuilder(course, art.Weather{})
	b.survey()
	return b
}

func TestEveryBuiltInLandmarkFindsRoomBothWaysRound(t *testing.T) {
	for _, forwards := range tracks.Builtins() {
		if !strings.Contains(strings.ToLower(art.ThemeNames), forwards.Theme) {
			t.Errorf("%s has the unknown theme %q", forwards.Name, forwards.Theme)
		}
		for _, track := range []tracks.Track{forwards, forwards.Reversed()} {
			b, count := surveyed(t, track), 0
			work := func() (n int) {
				for range b.flats.Near(geom.Vec{}, 2000) {
					n++
				}
				return n + len(b.m.Pieces)
			}
			for i, s := range track.Segments {
				if build := namesakeOf(s.Name, namesakes()); build != nil {
					before := work()
					build(b.outsideOf(i))
					count++
					if work() == before {
						t.Errorf("%s: nothing stands at %s", track.Name, s.Name)
					}
				}
			}
			if count < 3 {
				t.Errorf("%s has %d landmarks", track.Name, count)
			}
		}
	}
}

func TestALandmarkKeepsItsPlaceWhenTheTrackIsReversed(t *testing.T) {
	for _, track := range tracks.Builtins() {
		forwards, back := surveyed(t, track), surveyed(t, track.Reversed())
		for i, s := range track.Segments {
			a, b := forwards.outsideOf(i), back.outsideOf(len(track.Segments)-1-i)
			if s.Name != "" && (a.on != -b.on || math.Abs(a.middleM+b.middleM-forwards.Course.LengthM) > 0.01) {
				t.Errorf("%s: %s is on side %v at %.0f m, and reversed on %v at %.0f m", track.Name, s.Name, a.on, a.middleM, b.on, b.middleM)
			}
		}
	}
}

func TestOnlyAWholeWordNamesALandmark(t *testing.T) {
	for name, want := range map[string]bool{"LIGHTHOUSE": true, "Old Mine": true, "Turn One": true, "Jasmine": false, "Turn": false, "": false} {
		if got := namesakeOf(name, namesakes()) != nil; got != want {
			t.Errorf("%q names a landmark: %v", name, got)
		}
	}
}

// Anyone may give any name to any segment, of any track.
func TestNoLandmarkStandsOnAnAwkwardRoad(t *testing.T) {
	for _, n := range namesakes() {
		track := extremeTrack()
		for i := range track.Segments {
			track.Segments[i].Name, _, _ = strings.Cut(n.words, ",")
		}
		b := surveyed(t, track)
		b.raiseLandmarks()
		for p := range b.taken.Near(geom.Vec{}, 1000) {
			if b.clearance(p.pos, p.radiusM) < p.radiusM {
				t.Errorf("%s: %+v is on the road", n.words, p)
			}
		}
	}
}

func TestTheBandsOfAShoreCoverItsFacet(t *testing.T) {
	ring := []node{{mesh.P(0, 0, 0), -4}, {mesh.P(10, 0, 0), 6}, {mesh.P(0, 10, 0), -4}}
	area := func(points []mesh.V) (sum float64) {
		for i, p := range points {
			sum += p.Plan().Cross(points[(i+1)%len(points)].Plan()) / 2
		}
		return sum
	}
	if dry, wet := area(band(ring, -100, 0)), area(band(ring, 0, 100)); math.Abs(dry-32) > 1e-9 || math.Abs(wet-18) > 1e-9 {
		t.Errorf("%v m² are dry and %v wet; want 32 and 18", dry, wet)
	}
}
