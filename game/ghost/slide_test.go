package ghost

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/ghost/sense"
)

func TestAGhostCarriesACarThroughASlide(t *testing.T) {
	s := newSession(t, "rally-4294967296", nil)
	s.race.Class = game.Rally
	bot, err := driver.New("scripted:hard", driver.Seat{Race: s.race})
	check(t, err)
	s.seat(bot)
	sumM, slides := 0.0, 0.0
	for car := &s.state.Cars[0]; !car.Finished(); s.step() {
		if math.Abs(car.Slip()) > 0.4 && car.Speed() > 8 {
			sumM += s.outage()
			slides++
		}
	}
	// A ghost that lost the slide would meet the fence, and err by many metres.
	if slides < 5 || sumM/slides > 1.5 {
		t.Errorf("over %v outages that began in a slide, the mean error is %.2f m", slides, sumM/slides)
	}
}

func TestAGhostFinishesAPullOnTheHandbrakeAndNoMore(t *testing.T) {
	for _, c := range []struct {
		runs []int // of ticks, released and pulled by turns
		want game.Tick
	}{
		{[]int{50}, 0}, {[]int{50, 20, 1}, 0}, {[]int{50, 4}, 10}, {[]int{50, 30, 50, 5}, 25}, {[]int{50, 200}, sense.EveryTicks},
	} {
		s := newSession(t, "parkland", nil)
		s.race.Class = game.Rally
		s.run(8)
		for i, ticks := range c.runs {
			s.drive = func(*game.State) game.Control { return game.Control{Input: game.Input{Handbrake: i%2 == 1}} }
			s.run(game.Tick(ticks).Seconds())
		}
		b, held := s.briefing(s.history), game.Tick(0)
		for b.Handbrake(held) {
			held++
		}
		if held != c.want {
			t.Errorf("after %v it holds on for %d ticks, not %d", c.runs, held, c.want)
		}
	}
}

func TestWhatIsLearnedInOneClassIsKeptApartFromAnother(t *testing.T) {
	memory := new(Memory)
	newSession(t, "parkland", memory).run(30)
	for class, knows := range map[*game.Class]bool{game.Classic: true, game.Muscle: false} {
		s := newSession(t, "parkland", memory)
		s.race.Class = class
		if watchedS := s.briefing(s.history).watchedS; watchedS > 0 != knows {
			t.Errorf("in %s, the driver counts as watched for %v s", class.Name, watchedS)
		}
	}
}
