package replay

import (
	"testing"

	"ghostline/game"
)

func TestVersion2HoldsARaceWithDamage(t *testing.T) {
	r := ok(Load("testdata/v2.replay"))
	if !r.Race.Damage || r.Race.Course.Lane == nil || r.final.Cars[0].Damage == 0 {
		t.Errorf("got %+v, ending with %+v", r.Race, r.final.Cars[0])
	}
	made := crashed()
	loaded := ok(Decode(made.Encode()))
	if _, err := loaded.VerifyPart(nil); err != nil {
		t.Error(err)
	}
	loaded.Race.Damage = false
	if _, err := loaded.VerifyPart(nil); err == nil {
		t.Error("the race is the same without damage")
	}
	if ok(Decode(record(ring(), 1, 10, nil).Encode())).Race.Damage {
		t.Error("a race without damage is loaded with it")
	}
}

// crashed records a race with damage, in which car 0 turns into a barrier.
func crashed() recording {
	race := game.NewRace(ok(ring().Course.WithPit()), 1)
	race.Damage = true
	return record(race, 2, 500, func(s *game.State, controls []game.Control) {
		if s.Tick > 320 {
			controls[0].Input = game.NewInput(1, 1, 0)
		}
	})
}
