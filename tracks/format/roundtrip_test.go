package format

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// checkRoundTrip compares printed values, which unlike == tells -0 from 0.
func checkRoundTrip(t rapid.TB, want tracks.Track) {
	got, err := Decode(Encode(want))
	if err != nil || printed(got) != printed(want) {
		t.Fatalf("came back as %+v, %v from\n%s", got, err, Encode(want))
	}
}

func printed(t tracks.Track) string {
	pit, city := t.Pit, t.City
	t.Pit, t.City = nil, nil // or their addresses would be printed
	return fmt.Sprintf("%#v %#v %#v", t, pit, city)
}

func TestBuiltinsSurviveARoundTrip(t *testing.T) {
	for _, track := range tracks.Builtins() {
		checkRoundTrip(t, track)
	}
}

func TestAnyValidTrackSurvivesARoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "number") }
		pick := func(count uint8) uint8 { return rapid.Uint8Max(count-1).Draw(t, "word") }
		text := func() string {
			return rapid.StringOfN(rapid.RuneFrom([]rune(`"\/*,]}<& `), unicode.Letter, unicode.So), 0, 20, -1).Draw(t, "text")
		}
		side := func() tracks.Side {
			return tracks.Side{KerbM: number(0, 3), RunOffM: number(0, 30), RunOff: tracks.Surface(pick(8)), Barrier: tracks.Barrier(pick(4))}
		}
		track := tracks.Track{Name: "a" + text(), Description: text(), Theme: strings.ToLower(strings.TrimSpace(text())), Closed: pick(2) == 0}
		if pick(2) > 0 {
			track.City = &tracks.City{
				Seed: rapid.Uint64().Draw(t, "seed"), Size: tracks.MinCityTiles + int(pick(150)),
				Origin: geom.Vec{X: number(-5e4, 5e4), Y: number(-5e4, 5e4)}, HeadingDeg: number(-360, 360),
			}
		}
		for range 1 + pick(8) {
			s := tracks.StraightTile(number(0.001, 1000))
			if pick(3) > 0 {
				s = tracks.TurnTile(math.Copysign(number(1e-6, 360), number(-1, 1)), number(5, 500))
				if pick(2) > 0 {
					s.Shape, s.EndRadiusM = tracks.Spiral, number(5, 500)
				}
			}
			s.Name, s.WidthM, s.EndWidthM, s.Surface = text(), number(6, 40), number(6, 40), tracks.Surface(pick(8))
			s.SlopePct, s.BankDeg, s.Left, s.Right = number(-35, 35), math.Copysign(number(0, 35), number(-1, 1)), side(), side()
			track.Segments = append(track.Segments, s)
		}
		checkRoundTrip(t, track)
	})
}

func TestTheLongestSurveyedTrackFits(t *testing.T) {
	track, r := tracks.Track{Name: "long"}, rand.New(rand.NewPCG(1, 1)).Float64
	for i := range tracks.MaxSegments {
		s := tracks.TurnTile(r(), 50+r())
		s.Name, s.Shape, s.EndRadiusM = fmt.Sprint("Segment number ", i), tracks.Spiral, 60+r()
		s.WidthM, s.EndWidthM, s.SlopePct, s.BankDeg, s.Left.RunOffM, s.Right.RunOffM = 9+r(), 9+r(), r(), r(), r(), r()
		track.Segments = append(track.Segments, s)
	}
	checkRoundTrip(t, track)
}

func TestATypicalSegmentIsOneShortLine(t *testing.T) {
	turn := tracks.TurnTile(-30, 45)
	text := string(Encode(tracks.Track{Name: "a", Segments: []tracks.Segment{turn, turn, tracks.StraightTile(80)}}))
	want := `
    {"shape": "arc", "turn": "left", "angle_deg": 30, "radius_m": 45},
    {"shape": "straight", "length_m": 80, "sides": {"kerb_m": 0}}
`
	if !strings.Contains(text, want) {
		t.Errorf("it is written as\n%s", text)
	}
}
