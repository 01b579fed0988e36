package shape

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

// stadium is two straights and two half circles, each cut into so many segments.
func stadium(straightM, radiusM, widthM float64, cuts int) *tracks.Track {
	straight, turn := tracks.StraightTile(straightM/float64(cuts)), tracks.TurnTile(180/float64(cuts), radiusM)
	straight.WidthM, straight.EndWidthM, turn.WidthM, turn.EndWidthM = widthM, widthM, widthM, widthM
	half := slices.Concat(slices.Repeat([]tracks.Segment{straight}, cuts), slices.Repeat([]tracks.Segment{turn}, cuts))
	return &tracks.Track{Closed: true, Segments: slices.Concat(half, half)}
}

func (f Features) named(name string) float64 { return f.Values[slices.Index(f.Names, name)] }

func TestFeaturesDoNotDependOnHowTheRoadIsCut(t *testing.T) {
	for _, of := range []func(*tracks.Track) Features{Paper, Driven} {
		whole, cut := of(stadium(301, 30, 12, 1)), of(stadium(301, 30, 12, 97))
		for i, name := range whole.Names {
			if !(math.Abs(whole.Values[i]-cut.Values[i]) < 1e-6) {
				t.Errorf("%s is %v whole and %v cut", name, whole.Values[i], cut.Values[i])
			}
		}
	}
}

func TestAStadiumHasTwoOfEverything(t *testing.T) {
	track := stadium(300, 30, 12, 6)
	paper, zones := Paper(track), math.Expm1(Driven(track).named("braking_zones"))
	if paper.named("straights") != 2 || paper.named("turns") != 2 || math.Round(zones) != 2 {
		t.Errorf("%v, and %v braking zones", paper, zones)
	}
}

func TestACircleIsDrivenAtTheLimitOfGrip(t *testing.T) {
	got, want := math.Exp(Driven(stadium(0.001, 50, 12, 1)).named("centre_speed")), math.Sqrt(game.Classic.CorneringMPS2*50)
	if math.Abs(got-want) > 0.01 {
		t.Errorf("the speed is %v, not %v", got, want)
	}
}

func TestAWiderRoadHasAFasterLine(t *testing.T) {
	square := func(widthM float64) Features {
		side := stadium(300, 30, widthM, 2).Segments[1:3]
		return Driven(&tracks.Track{Closed: true, Segments: slices.Repeat(side, 4)})
	}
	narrow, wide := square(7), square(20)
	speeds := []float64{narrow.named("centre_speed"), narrow.named("line_speed") - 0.02, wide.named("line_speed") - 0.05}
	if !slices.IsSorted(speeds) {
		t.Errorf("centre, narrow line and wide line give %v", speeds)
	}
}
