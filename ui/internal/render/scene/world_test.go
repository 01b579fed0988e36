package scene

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

func TestSceneryNeverStandsOnARoad(t *testing.T) {
	for _, track := range append(everyTrack(), generate.Stage(1)) {
		b, count := build(compile(t, track)), 0
		for _, cell := range b.taken.cells {
			for _, plot := range cell {
				count++
				for i := range b.course.Points {
					p := &b.course.Points[i]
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
		b := build(compile(t, track))
		for i := range b.slices {
			s := &b.slices[i]
			if _, nearBridge := b.decked(s.along, 10); nearBridge {
				continue
			}
			for _, on := range bothSides() {
				if edge := s.at(s.wall(on, 0)); math.Abs(b.land(edge.Plan()).Z-edge.Z) > 1 {
					t.Fatalf("%s at %.0f m: the road is at %.1f m, and the land at %.1f m", track.Name, s.along, edge.Z, b.land(edge.Plan()).Z)
				}
			}
		}
	}
}

func TestATrackAlwaysGetsTheSameScenery(t *testing.T) {
	if !slices.Equal(builtin(t, "flyover").mesh.Pieces, builtin(t, "flyover").mesh.Pieces) {
		t.Error("two worlds of one track differ")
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

func TestEveryCarColourIsItsOwn(t *testing.T) {
	for i := range paintCount {
		for j := range i {
			a, b := PaintOf(i).colour(), PaintOf(j).colour()
			apart := math.Abs(float64(a.R-b.R)) + math.Abs(float64(a.G-b.G)) + math.Abs(float64(a.B-b.B))
			if apart < 0.3 || PaintOf(i).Name == PaintOf(j).Name {
				t.Errorf("%s and %s are too alike", PaintOf(i).Name, PaintOf(j).Name)
			}
		}
	}
	names := map[string]bool{}
	for i := range game.Colours {
		names[PaintName(i)] = true
	}
	if len(names) != game.Colours {
		t.Errorf("%d liveries share %d names", game.Colours, len(names))
	}
	if PaintOf(-1) != PaintOf(paintCount-1) || PaintOf(paintCount) != PaintOf(0) {
		t.Error("colours out of range do not wrap round")
	}
}

func BenchmarkNewWorld(b *testing.B) {
	for _, track := range []tracks.Track{tracks.Builtins()[0], straight(tracks.MaxLengthM)} {
		b.Run(track.Name, func(b *testing.B) {
			course := compile(b, track)
			b.ReportAllocs()
			for b.Loop() {
				NewWorld(course)
			}
		})
	}
}
