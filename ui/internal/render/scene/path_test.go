package scene

import (
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/ui/internal/render/scenery"
)

func pathFrom(w *World, along float64, metres int) (path []game.Car) {
	for m := range metres {
		path = append(path, carAt(w, w.Course.Wrap(along+float64(m+1)), 0, 0, 30).Car)
	}
	return path
}

// tinting returns how much greener a ghost's path makes the road so far ahead of it.
func tinting(w *World, ghost Car, aheadM float64) float32 {
	cam, at := following(w, &ghost), w.Course.At(ghost.Along+aheadM)
	x, y, _ := cam.Project(at.Beside(0.2), at.HeightAt(0.2), screen())
	var with, without Picture
	with.Compose(w, cam, []Car{ghost}, 0, screen())
	without.Compose(w, cam, nil, 0, screen())
	return with.pixel(x, y).G - without.pixel(x, y).G
}

func TestAPathClimbsOnToABridgeAndFades(t *testing.T) {
	w := builtin(t, "flyover")
	deck := w.Slices[slices.IndexFunc(w.Slices, func(s scenery.Slice) bool { return s.Deck })].Along
	ghost := carAt(w, deck-15, 0, 0, 30)
	ghost.Ghost, ghost.Path = true, pathFrom(w, ghost.Along, 40)
	ramp, bridge, beyond := tinting(w, ghost, 8.5), tinting(w, ghost, 25.5), tinting(w, ghost, 43)
	if bridge < 0.05 || ramp < bridge || beyond != 0 {
		t.Errorf("the path tints the ramp by %.2f, the bridge by %.2f, and the road past its end by %.2f", ramp, bridge, beyond)
	}
}

func TestAPathEndsAtARescue(t *testing.T) {
	w := NewWorld(compile(t, straight(400)))
	ghost := carAt(w, 100, 0, 0, 30)
	ghost.Ghost, ghost.Path = true, pathFrom(w, 100, 40)
	ghost.Path[15].Shield = 2 * game.TicksPerSecond
	if before, after := tinting(w, ghost, 10.5), tinting(w, ghost, 20.5); before <= 0 || after != 0 {
		t.Errorf("the path tints the road by %.2f before the rescue, and by %.2f after it", before, after)
	}
}
