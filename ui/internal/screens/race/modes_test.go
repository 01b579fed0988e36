package race_test

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// inMode puts a player in a full field, a minute into a race. The cars are 3 m apart in the order of the grid, and the
// player has the last ones.
func inMode(t *testing.T, options game.Options, seats int) (*uitest.Player, *uitest.Stub) {
	t.Helper()
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	s.StartRace(p.Launcher.Race.Course)
	f := &s.Shows
	var err error
	if f.Race, err = mode.NewRace(f.Race.Course, 3, options); err != nil {
		t.Fatal(err)
	}
	f.Confirmed.Tick = game.Tick(f.Tick)
	f.Mine = nil
	for i := range f.Cars {
		c := &f.Confirmed.Cars[i]
		f.Race.Place(c, 300-3*float64(i), 0)
		for f.Race.GateAlong(c.Gates) <= c.Along {
			c.Gates++
		}
		if i >= len(f.Cars)-seats {
			f.Mine = append(f.Mine, i)
		}
	}
	f.Cars = slices.Clone(f.Confirmed.Cars)
	if options.Mode == game.Teams {
		mode.DealTeams(f.Entrants)
	}
	p.Wait(uitest.FrameTime)
	return p, s
}

func TestEachModeSaysHowItStandsOnEveryScreen(t *testing.T) {
	for want, options := range map[string]game.Options{
		"You drop out in":      {Mode: game.Elimination},
		"TIME LEFT 4:00":       {Mode: game.HotLap},
		"Red  77 63  Blue":     {Mode: game.Teams},
		"Handicap: 40% slower": {Mode: game.Elimination, Handicap: true},
	} {
		for _, seats := range []int{1, 2, device.Seats} {
			p, s := inMode(t, options, seats)
			if options.Handicap {
				s.Shows.Confirmed.Cars[s.Shows.Mine[0]] = s.Shows.Confirmed.Cars[0]
			}
			p.CheckLayout(options.Mode.String(), want)
		}
	}
}

func TestWhoeverIsOutFollowsTheLeaderUntilTheyChooseACar(t *testing.T) {
	p, s := inMode(t, game.Options{Mode: game.Elimination}, 1)
	f := &s.Shows
	f.Entrants[0].Name, f.Entrants[1].Name = "First", "Second"
	f.Confirmed.Cars[f.Mine[0]].FinishMS = f.Confirmed.Tick.RaceMS()
	if p.Wait(2 * time.Second); !p.Sees("OUT IN 64th") {
		t.Errorf("just out, the screen reads: %s", p.Text())
	}
	f.Tick += 3 * game.TicksPerSecond
	f.Confirmed.Tick = game.Tick(f.Tick)
	if p.Wait(uitest.FrameTime); !p.Sees("Watching First") {
		t.Errorf("later, the screen reads: %s", p.Text())
	}
	p.Press(widget.Right)
	f.Race.Place(&f.Confirmed.Cars[1], 100, 0)
	if p.Wait(time.Second); !p.Sees("Watching Second") {
		t.Errorf("after a switch, the screen reads: %s", p.Text())
	}
}

func TestAWatcherJoinsAHotLapRoundWhoseFieldThenGrows(t *testing.T) {
	p, s := inMode(t, game.Options{Mode: game.HotLap}, 0)
	whole := s.Shows
	f := &s.Shows
	f.Race = new(*f.Race)
	f.Entrants, f.Cars, f.Confirmed.Cars = f.Entrants[:2], f.Cars[:2], f.Confirmed.Cars[:2]
	p.CheckLayout("a watcher's hot lap", "Join in")
	p.Wait(time.Second)
	if p.Press(widget.Accept); s.Asked() != `[{"ready":true}]` {
		t.Errorf("Enter asked %s", s.Asked())
	}
	f.Entrants, f.Cars, f.Confirmed.Cars = whole.Entrants, whole.Cars, whole.Confirmed.Cars
	p.CheckLayout("a field that has grown", "/64")
	p.Hear(p.Speakers(), 0)
}
