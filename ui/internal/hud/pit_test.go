package hud

import (
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/tracks"
)

func TestADamagedDriverIsTalkedThroughAStop(t *testing.T) {
	course, _ := tracks.Compile(tracks.Builtins()[0])
	course, err := course.WithPit()
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 3)
	race.Damage = true
	lane := race.Course.Lane
	for _, c := range []struct {
		intoM, speed, damage float64
		want                 string
	}{
		{-400, 30, 0.5, ""}, {-100, 30, 0.1, ""}, {-100, 30, 0.5, "keep right"}, {lane.LimitFromM - 5, 20, 0.5, "80 km/h"},
		{lane.BoxM(0), 20, 0.5, "Brake"}, {lane.BoxM(0), 0, 0.5, "Repairing: 1.3 s"}, {lane.BoxM(0), 0, 0, "Go!"},
		{lane.LimitToM + 5, 20, 0, "exit"},
	} {
		v := View{Frame: &client.Frame{Race: race, Mine: []int{0}}}
		v.Cars = race.Grid(1).Cars
		car, along := &v.Cars[0], lane.EntryM+c.intoM
		race.Place(car, along, race.LaneOffset(new(race.Course.At(along))))
		car.Vel, car.Damage = car.Nose().Scale(c.speed), c.damage
		if got, _ := v.pitWords(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
