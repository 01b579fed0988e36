package room

import (
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/wire"
	"ghostline/tracks"
)

// driveFunc is a driver without a memory.
type driveFunc func(*game.State) game.Input

func (f driveFunc) Drive(s *game.State) (game.Input, error) { return f(s), nil }
func (driveFunc) Close() error                              { return nil }

func standStill(driver.Seat) (driver.Driver, error) {
	return driveFunc(func(*game.State) game.Input { return game.Input{} }), nil
}

// raceAlone has a player called "a" start a race with this driver, and waits for the green light.
func (s *stepper) raceAlone(newDriver func(driver.Seat) (driver.Driver, error)) *guest {
	g := &guest{link: s.net.Dial(linksim.Conditions{})}
	join := wire.Join{Profile: wire.Profile{Name: "a"}, Key: "a", Seats: 1}
	g.Client = client.New(g.link, g.link.ID(), client.Config{Join: join, NewDriver: newDriver}, s.net.Now())
	s.guests = append(s.guests, g)
	s.race(0, "", linksim.Conditions{})
	return g
}

func TestARaceWithoutProgressEndsWithinAMinuteWhenAnotherWaits(t *testing.T) {
	t.Parallel()
	for name, drive := range map[string]driveFunc{
		"standing":  func(*game.State) game.Input { return game.Input{} },
		"reversing": func(*game.State) game.Input { return game.NewInput(0, 0, 1) },
		"circling":  func(*game.State) game.Input { return game.NewInput(1, 0.2, 0) },
		"rescuing":  func(s *game.State) game.Input { return game.Input{Rescue: s.Tick%150 < 75} },
		"wiggling": func(s *game.State) game.Input {
			if s.Tick%100 < 25 {
				return game.NewInput(1, 1, 0)
			}
			return game.NewInput(-1, 0, 1)
		},
	} {
		for _, hostKey := range []string{"", "a"} {
			s := newStepper(t, func(c *Config) { c.Laps, c.Bots, c.HostKey, c.MinPlayers = 3, 2, hostKey, 1 })
			idler := s.raceAlone(func(driver.Seat) (driver.Driver, error) { return drive, nil })
			waiter := s.join("b", "scripted", linksim.Conditions{})
			s.run(time.Minute - game.TickDuration*time.Duration(game.StartTick))
			if waiter.Status().Phase != client.InLobby || len(s.reports) > 0 || !idler.heard("ends in 20 s") || !waiter.heard("called off") {
				t.Errorf("%s, hosted by %q: after a minute, %+v", name, hostKey, waiter.Status())
			}
		}
	}
}

func TestAnIdlePlayerIsLeftAloneUntilAnotherComesAndIsThenWarned(t *testing.T) {
	t.Parallel()
	s := newStepper(t, nil)
	idler := s.raceAlone(standStill)
	s.joinAs(wire.Join{}, "", linksim.Conditions{}) // who only watches
	s.run(2 * time.Minute)
	if s.room.race == nil || idler.heard("ends in") {
		t.Fatal("a race that held nobody up was disturbed")
	}
	s.join("b", "scripted", linksim.Conditions{})
	s.run(19 * time.Second)
	if s.room.race == nil || !idler.heard("ends in 20 s") {
		t.Fatal("the player was given no time to drive on")
	}
	s.run(2 * time.Second)
	if s.room.race != nil {
		t.Error("the race goes on")
	}
}

func TestASlowBeginnerWhoGetsStuckIsNotThrownOut(t *testing.T) {
	t.Parallel()
	s := newStepper(t, nil)
	s.raceAlone(func(seat driver.Seat) (driver.Driver, error) {
		return driveFunc(func(s *game.State) game.Input {
			if stuck := s.Tick%game.Ticks(60) > game.Ticks(25); stuck || s.Cars[seat.Car].Speed() > 1 {
				return game.Input{}
			}
			return game.NewInput(0, 0.3, 0)
		}), nil
	})
	s.join("b", "scripted", linksim.Conditions{})
	s.run(3 * time.Minute)
	if s.room.race == nil {
		t.Fatal("the race was called off")
	}
	if metres := s.room.race.sim.Race.ProgressM(&s.state().Cars[0]); metres > 200 {
		t.Errorf("%.0f m in three minutes is no beginner's pace", metres)
	}
}

func TestARaceThatABotHasWonEndsWithAResultThatSaysAbandoned(t *testing.T) {
	t.Parallel()
	s := newStepper(t, func(c *Config) {
		c.Course, _ = tracks.Compile(tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(400)}})
		c.Bots = 1
	})
	s.raceAlone(standStill)
	s.join("b", "scripted", linksim.Conditions{})
	if result := s.finish(); result.CutShort != game.Abandoned || result.SimS > 56 || !result.Cars[0].Finished {
		t.Errorf("%+v", result)
	}
	if verified, err := s.reports[0].Replay.Verify(); err != nil || verified.CutShort != game.Abandoned {
		t.Errorf("the replay gives %+v, %v", verified, err)
	}
}

func TestARaceThatItsPlayersHaveFinishedIsNotIdle(t *testing.T) {
	t.Parallel()
	s := newStepper(t, func(c *Config) {
		c.Course, _ = tracks.Compile(tracks.Track{Name: "stage", Segments: []tracks.Segment{tracks.StraightTile(900), tracks.StraightTile(900)}})
		c.Bots, c.LimitsMPS = 1, []float64{3, 3}
	})
	winner := s.raceAlone(func(seat driver.Seat) (driver.Driver, error) {
		seat.LimitsMPS = []float64{7, 7} // so slow that the bot has over a minute in which to follow
		return driver.New("scripted", seat)
	})
	s.join("b", "scripted", linksim.Conditions{})
	s.run(4 * time.Minute)
	if result := s.finish(); result.CutShort != "" || result.Cars[0].Name != "a" || winner.heard("ends in") || winner.heard("called off") {
		t.Errorf("%+v", result)
	}
}
