package spg

import (
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

func TestTheRulesEngineCountsTheGhostsLapsAndPassesNotItsCars(t *testing.T) {
	track, _ := tracks.Builtin(tracks.DefaultName)
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 3)
	world := race.Grid(3)
	world.Tick = game.StartTick
	var ghost Ghost
	ghost.Begin(race, world, 2, NewDispatcher(world).History(2))
	if got := ghost.Standing(world); got != (Standing{Laps: 0, Rank: 3}) {
		t.Errorf("on the grid: %+v", got)
	}
	const speedMPS = 30
	for range game.Ticks(1.2 * course.LengthM / speedMPS) {
		way := course.At(ghost.Car().Along + 10).Pos.Sub(ghost.Car().Pos).Angle()
		ghost.Control = game.Override(geom.Dir(way).Scale(speedMPS), way)
		ghost.Step()
	}
	if got, car := ghost.Standing(world), StandingOf(race, world, 2); got != (Standing{Laps: 1, Rank: 1}) || car != (Standing{Laps: 0, Rank: 3}) {
		t.Errorf("a lap later, the ghost has %+v and its car %+v", got, car)
	}
}
