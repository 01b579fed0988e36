package handling

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
)

func TestKeysHoldAndCatchASlideInTheRallyCarAlone(t *testing.T) {
	const attempts = 100
	for seed := range uint64(3) {
		if held, err := hairpinsHeld(game.Rally, attempts, seed); err != nil || held < 90 {
			t.Errorf("seed %d: %d of %d were held (%v)", seed, held, attempts, err)
		}
	}
	if held, err := hairpinsHeld(game.Classic, 20, 1); err != nil || held > 0 {
		t.Errorf("the classic car held %d slides (%v)", held, err)
	}
}

func TestBrakingPaysAndTheSlipstreamMakesPasses(t *testing.T) {
	r, err := Run(t.Context(), Options{Hairpins: 1, Duels: 20, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range r.Braking {
		if pays := min(b.FlatOut, b.Lifting) >= 1.15; pays == (b.Car == game.Classic.Name) {
			t.Errorf("never braking: %+v", b)
		}
	}
	swaps := map[string]float64{}
	for _, d := range r.Duels {
		swaps[d.Car] += d.Swaps / 3
	}
	for car, mean := range swaps {
		if mean >= 2 == (car == game.Classic.Name) {
			t.Errorf("%s: the lead changes %.1f times a race", car, mean)
		}
	}
	if page, err := r.HTML(); err != nil || !bytes.Contains(page, []byte("Never braking")) {
		t.Errorf("the page lacks its tables (%v)", err)
	}
}

func TestASearchKeepsToItsStyleAndItsRaceCanBeDrivenAgain(t *testing.T) {
	h, err := drawHairpin(rand.New(rand.NewPCG(1, 0)), game.Rally)
	if err != nil {
		t.Fatal(err)
	}
	best, err := searchStyles(t.Context(), h.race, 6, clean, free)
	if err != nil {
		t.Fatal(err)
	}
	var widest [2]float64
	for i, f := range best {
		for _, c := range f.cars {
			widest[i] = max(widest[i], h.side*geom.Degrees(c.Slip()))
		}
		if !f.finisher().Finished() || f.finisher().WallHits > 0 {
			t.Errorf("style %d did not finish cleanly", i)
		}
	}
	if widest[0] > cleanDeg+2 || widest[1] < slidingDeg || best[1].timeS() >= best[0].timeS() {
		t.Errorf("slides of %.0f° took %.2f s clean, and %.2f s free", widest, best[0].timeS(), best[1].timeS())
	}
}
