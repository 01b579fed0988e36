package driver

import (
	"testing"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/tracks"
)

func TestAnUnknownFamilyListsTheKnownOnes(t *testing.T) {
	for _, spec := range []string{"human-like:", "human-like:Expert", "human-like:ex\npert"} {
		for _, family := range Families() {
			wantError(t, Check(spec), " "+family.Name)
		}
		if IsBuiltin(spec) {
			t.Errorf("%q counts as built in", spec)
		}
	}
}

func TestASpecDrawsFromItsFamilyOrFromAll(t *testing.T) {
	drawn := map[string]bool{}
	draw := ok(namedPeople("human-like"))
	for seed := range uint64(240) {
		drawn[draw(random.New(seed, 0)).Family] = true
	}
	for _, family := range Families() {
		spec := "human-like:" + family.Name
		if got := ok(namedPeople(spec))(random.New(1, 0)).Family; got != family.Name || !IsBuiltin(spec) {
			t.Errorf("%s gives one of %s; it is built in: %v", spec, got, IsBuiltin(spec))
		}
		if !drawn[family.Name] {
			t.Errorf("human-like never draws from %s", family.Name)
		}
	}
	if len(drawn) != len(Families()) {
		t.Error("two families have one name")
	}
}

func TestEveryFamilyStopsToRepairAWreckedCar(t *testing.T) {
	track, _ := tracks.Builtin(tracks.DefaultName)
	for _, family := range Families() {
		h := damageRace(track, 8, 1, 1, "")
		h.drivers[0] = NewPerson(family.AtPace(1, fieldPace), Seat{Race: h.Race})
		c := &h.state.Cars[0]
		for c.Damage > 0 && h.LapsDone(c) < 3 && !h.Over(h.state) {
			h.step()
		}
		if c.Damage > 0 || h.rescues > 0 {
			t.Errorf("%s has a damage of %.2f, after %d rescues", family.Name, c.Damage, h.rescues)
		}
	}
}

func TestAFullGridOfPeopleFinishesInEveryClass(t *testing.T) {
	t.Parallel()
	const cars, mostWallHits, mostCarHits = 16, 2, 4 // for each car, in a lap
	for i, track := range tracks.Builtins() {
		class := game.Classes()[1+i%(len(game.Classes())-1)]
		h := seatAll(oneLap(track, class), uint64(i), grid("human-like", cars)...).finish()
		if unfinished, walls, hits := h.tally(); unfinished > 0 || walls > mostWallHits || hits > mostCarHits {
			t.Errorf("%s, %s: %d did not finish; each hit %.1f walls and %.1f cars", class.Name, track.Name, unfinished, walls, hits)
		}
	}
}
