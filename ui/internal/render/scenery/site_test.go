package scenery

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/tracks/generate"
	"ghostline/ui/internal/render/art"
)

func TestSceneryNeverStandsOnARoad(t *testing.T) {
	for _, track := range append(tracks.Builtins(), extremeTrack(), generate.Stage(1)) {
		b, count := buildTrack(t, track), 0
		for _, cell := range b.taken.cells {
			for _, plot := range cell {
				count++
				for i := range b.Course.Points {
					p := &b.Course.Points[i]
					if at := plot.pos.Sub(p.Pos).Local(p.Dir); math.Abs(at.X) < 0.5 && at.Y > p.LeftWall-plot.radiusM && at.Y < p.RightWall+plot.radiusM {
						t.Fatalf("%s: %+v is on the road at %d m", track.Name, plot, i)
					}
				}
			}
		}
		if count < 300 {
			t.Errorf("%s has only %d pieces of scenery", track.Name, count)
		}
	}
}

func TestTheLandMeetsTheRoad(t *testing.T) {
	for _, track := range tracks.Builtins() {
		b := buildTrack(t, track)
		for i := range b.Slices {
			s := &b.Slices[i]
			if _, nearBridge := b.Decked(s.Along, 10); nearBridge {
				continue
			}
			for _, on := range art.BothSides() {
				if edge := s.at(s.Wall(on, 0)); math.Abs(b.terrain.land(edge.Plan()).Z-edge.Z) > 1 {
					t.Fatalf("%s at %.0f m: the road is at %.1f m, and the land at %.1f m", track.Name, s.Along, edge.Z, b.terrain.land(edge.Plan()).Z)
				}
			}
		}
	}
}

func TestOneMoreLampLightsEachSecondUntilGreen(t *testing.T) {
	for _, c := range []struct {
		toGoS float64
		lit   int
		green bool
	}{{4, 0, false}, {3.01, 0, false}, {3, 1, false}, {1.5, 2, false}, {0.01, 3, false}, {0, 3, true}, {-60, 3, true}} {
		if lit, green := startSignal(float64(game.StartTick) - c.toGoS*game.TicksPerSecond); lit != c.lit || green != c.green {
			t.Errorf("with %v s to go, %d lamps are lit and green is %v; want %d and %v", c.toGoS, lit, green, c.lit, c.green)
		}
	}
}

func buildTrack(t *testing.T, track tracks.Track) *builder {
	t.Helper()
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	return build(course, art.Weather{}, nil)
}

// extremeTrack is as steep, wide and banked as a road may be.
func extremeTrack() tracks.Track {
	up, turn, down := tracks.StraightTile(200), tracks.TurnTile(180, 90), tracks.StraightTile(300)
	up.SlopePct, down.SlopePct, turn.BankDeg = 35, -35, 35
	down.EndWidthM, down.Left.RunOffM = tracks.MaxWidthM, 30
	return tracks.Track{Name: "extreme", Segments: []tracks.Segment{up, turn, down}}
}
