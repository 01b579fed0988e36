package shell

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ghostline/ui/internal/render/scene"
)

// rates are the frames a second that a machine draws at each quality.
type rates [scene.Low + 1]float64

// race shows a new race for a minute, in frames that vary by a share, and returns the qualities in turn.
func (g *governor) race(fps rates, jitter float64) []scene.Quality {
	random := rand.New(rand.NewPCG(1, 2))
	g.show(view{new(scene.World), 1})
	seen := []scene.Quality{g.quality}
	for now := time.Duration(0); now < time.Minute; {
		gap := time.Duration(float64(time.Second) / fps[g.quality] * (1 + jitter*(2*random.Float64()-1)))
		now += gap
		g.frame(gap)
		seen = append(seen, g.quality)
	}
	return slices.Compact(seen)
}

func TestTheQualitySettlesOnTheBestThatIsSmooth(t *testing.T) {
	const high, medium, low = scene.High, scene.Medium, scene.Low
	for name, c := range map[string]struct {
		fps    rates
		jitter float64
		want   []scene.Quality
	}{
		"a fast machine":       {rates{60, 60, 60}, 0.2, []scene.Quality{high}},
		"a little too slow":    {rates{53, 61, 70}, 0.2, []scene.Quality{high, medium}},
		"slow":                 {rates{45, 52, 62}, 0.2, []scene.Quality{high, medium, low}},
		"too slow for any":     {rates{30, 34, 40}, 0.2, []scene.Quality{high, medium, low}},
		"far too slow for any": {rates{8, 9, 11}, 0.2, []scene.Quality{high, medium, low}},
		"a display of 30 Hz":   {rates{30, 30, 30}, 0, []scene.Quality{high, medium, low, high}},
	} {
		if got := new(governor).race(c.fps, c.jitter); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v; want %v", name, got, c.want)
		}
	}
}

func TestStallsDoNotLowerTheQuality(t *testing.T) {
	var g governor
	for i := range 6000 {
		gap := time.Second / 60
		if i%120 == 0 {
			gap = 2 * time.Second
		}
		g.frame(gap)
	}
	if g.quality != scene.High {
		t.Errorf("it is %v", g.quality)
	}
}

func TestABetterQualityIsTriedBetweenRacesAndEverMoreSeldom(t *testing.T) {
	var g governor
	var tried []int
	for race := range 16 {
		if g.race(rates{50, 62, 70}, 0.1)[0] == scene.High {
			tried = append(tried, race)
		}
	}
	if want := []int{0, 1, 3, 7, 15}; !slices.Equal(tried, want) {
		t.Errorf("races %v began at the highest; want %v", tried, want)
	}

	g = governor{}
	g.race(rates{30, 40, 60}, 0.1) // four players share the screen
	g.race(rates{60, 60, 60}, 0.1)
	if got := g.race(rates{60, 60, 60}, 0.1); !slices.Equal(got, []scene.Quality{scene.High}) {
		t.Errorf("two light races after a heavy one, the quality is %v", got)
	}
}
