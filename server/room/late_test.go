package room

import (
	"math"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/server/race"
)

func TestALoneCarLosesNothingToALinkThatIsUpToTenSecondsLate(t *testing.T) {
	for _, class := range []string{"classic", "muscle"} {
		t.Run(class, func(t *testing.T) {
			t.Parallel()
			checkLoneCarOnLateLinks(t, class)
		})
	}
}

func checkLoneCarOnLateLinks(t *testing.T, class string) {
	const longest = 9900 * time.Millisecond
	stories := map[string]func(s *stepper, g *guest){
		"a good link": func(*stepper, *guest) {},
		"a stall":     func(_ *stepper, g *guest) { g.link.Stall(longest) },
		"a blackout":  func(_ *stepper, g *guest) { g.link.Blackout(longest - 200*time.Millisecond) },
		"a link that bloats for 20 s": func(s *stepper, g *guest) {
			g.link.SetConditions(lag(6 * time.Second))
			s.run(20 * time.Second)
			g.link.SetConditions(lag(40 * time.Millisecond))
		},
		"a stall across the finish": func(s *stepper, g *guest) {
			s.until("the last straight", func() bool { return s.room.race.sim.Race.ProgressM(s.car(g)) > s.room.config.Course.LengthM-60 })
			g.link.Stall(6 * time.Second)
		},
	}
	times := map[float64][]string{}
	for name, story := range stories {
		s := newStepper(t, func(c *Config) { c.Car = class })
		s.race(1, "scripted", lag(40*time.Millisecond))
		s.run(5 * time.Second)
		story(s, s.guests[0])
		car, report := s.finish().Cars[0], s.reports[0]
		times[car.RaceTimeS] = append(times[car.RaceTimeS], name)
		if corrections := s.guests[0].Status().Last.Corrections; corrections > 0 || car.GhostS > 0 || len(report.Flags) > 0 {
			t.Errorf("%s: %d corrections, %v s of ghost, flags %v", name, corrections, car.GhostS, report.Flags)
		}
		if marked := len(report.LateLaps) > 0 && report.LateLaps[0].Ticks > 0; marked == (name == "a good link") {
			t.Errorf("%s: late laps %+v", name, report.LateLaps)
		}
		checkReplay(t, report)
	}
	if len(times) != 1 {
		t.Errorf("the race times differ: %v", times)
	}
}

func TestResultsWaitOnlyForACarThatIsStillRacingInAGap(t *testing.T) {
	t.Parallel()
	for _, stalled := range []string{"winner", "last"} {
		s := newStepper(t, nil)
		winner, last := s.join("winner", "scripted:hard", lag(40*time.Millisecond)), s.join("last", "scripted:easy", lag(40*time.Millisecond))
		s.race(0, "", lag(0))
		sim := s.room.race.sim
		s.until("the last straight", func() bool { return sim.Race.ProgressM(s.car(last)) > sim.Race.Course.LengthM-20 })
		if !s.car(winner).Finished() {
			t.Fatal("the winner is still racing")
		}
		map[string]*guest{"winner": winner, "last": last}[stalled].link.Stall(5 * time.Second)
		s.run(3 * time.Second)
		if ended := len(s.reports) > 0; ended != (stalled == "winner") {
			t.Errorf("with the %s stalled, the race has ended: %t", stalled, ended)
		}
		s.run(3 * time.Second)
		if a, b := winner.Status().Last.Result, last.Status().Last.Result; a == nil || b == nil || a.StateHash != b.StateHash {
			t.Errorf("with the %s stalled, the results are %+v and %+v", stalled, a, b)
		}
	}
}

// stall holds everything to and from a machine for a time, and lets a part of that time pass.
func (m *machine) stall(d, part time.Duration) {
	n := m.lan
	for start := n.elapsed; n.elapsed < start+part; n.pump() {
		for _, l := range n.lines {
			if l.Link != nil && (l.from == m) != (l.to.on == m) {
				l.Stall(start + d - n.elapsed)
			}
		}
	}
}

func TestNoGuestsStallSetsOffATakeOverOrCostsThemTheirDriving(t *testing.T) {
	t.Parallel()
	for _, names := range [][]string{{"a", "b"}, {"a", "b", "c"}} {
		n := newLAN(t, func(c *Config) { c.Laps, c.Bots = 1, 0 }, names...)
		n.race(3 * time.Second)
		first := n.room()
		for _, guest := range n.machines[1:] { // the first of them is the backup
			guest.stall(9*time.Second, 9*time.Second)
			n.run(5 * time.Second)
		}
		report := n.finish(n.machines...)
		var late game.Tick
		for _, gap := range report.Gaps {
			late += gap.Ticks
			if gap.Fate == race.Expired || gap.Fate == race.Refused {
				t.Errorf("%d players: %+v", len(names), gap)
			}
		}
		if n.room() != first || late.Seconds() < 8.5*float64(len(names)-1) {
			t.Errorf("%d players: the room was taken over, or only %d ticks were late", len(names), late)
		}
	}
}

func TestATakeOverWithALongGapOpenSetsNobodyElseBack(t *testing.T) {
	t.Parallel()
	n := newLAN(t, nil, "a", "b", "c", "d", "e")
	a, b, e := n.machines[0], n.machines[1], n.machines[4]
	n.race(3 * time.Second)
	e.stall(9*time.Second, 7*time.Second)
	sim := n.room().race.sim
	if open := sim.State.Tick - sim.Final.Tick; open < 6*game.TicksPerSecond {
		t.Fatalf("a gap of only %d ticks is open", open)
	}
	tick := sim.State.Tick
	a.dead = true
	e.stall(2*time.Second, 2*time.Second)
	n.until("racing again", func() bool { return n.driving(n.machines[1:]...) })
	if resumed := n.room().race.sim.Report().Replay.FirstTick; resumed < tick-wire.LateTicks/8 {
		t.Errorf("the race went back from tick %d to %d", tick, resumed)
	}
	if _, err := n.finish(b, e).Replay.VerifyPart(nil); err != nil {
		t.Error(err)
	}
}

func TestAShortBlackoutInFreeAirCostsNothing(t *testing.T) {
	for _, roundTrip := range []time.Duration{20 * time.Millisecond, 400 * time.Millisecond} {
		var hashes []string
		for _, blackout := range []time.Duration{0, 300 * time.Millisecond} {
			s := newStepper(t, nil)
			s.race(1, "human-like", lag(roundTrip))
			g := s.guests[0]
			for range 12 {
				s.run(3 * time.Second)
				g.link.Blackout(blackout)
			}
			hashes = append(hashes, s.finish().StateHash)
			gaps := slices.DeleteFunc(s.reports[0].Gaps, func(g race.Gap) bool { return g.Fate != race.Filled })
			if corrections := g.Status().Last.Corrections; corrections > 0 || (len(gaps) == 12) != (blackout > 0) {
				t.Errorf("%v at %v: %d corrections, %d gaps filled", blackout, roundTrip, corrections, len(gaps))
			}
		}
		if hashes[0] != hashes[1] {
			t.Errorf("at %v, the blackouts changed the race", roundTrip)
		}
	}
}

func TestWithLateInputsDiscardedTheSameBlackoutShows(t *testing.T) {
	s := newStepper(t, discardLate)
	s.race(1, "human-like", lag(20*time.Millisecond))
	s.run(8 * time.Second)
	s.guests[0].link.Blackout(300 * time.Millisecond)
	if car := s.finish().Cars[0]; car.GhostS < 0.2 || s.guests[0].Status().Last.Corrections == 0 {
		t.Errorf("%+v", car)
	}
}

func TestUnderTheFirstReleasesRulesASecondsGapStaysTheGhosts(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Late = race.Rewind })
	s.race(1, "scripted", lag(20*time.Millisecond))
	s.run(5 * time.Second)
	s.guests[0].link.Blackout(time.Second)
	car, gaps := s.finish().Cars[0], s.reports[0].Gaps
	if len(gaps) == 0 || gaps[0].Fate != race.Expired || gaps[0].Ticks.Seconds() != car.GhostS || car.GhostS < 0.9 {
		t.Errorf("%+v, and %v s of ghost", gaps, car.GhostS)
	}
}

func TestUnderTheFirstReleasesRulesConstantLatenessRunsOutOfRewind(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Late = race.Rewind })
	s.race(1, "scripted", lag(20*time.Millisecond))
	for range 60 {
		s.guests[0].link.Blackout(300 * time.Millisecond)
		s.run(400 * time.Millisecond)
	}
	s.finish()
	ticks := map[race.Fate]game.Tick{}
	for _, gap := range s.reports[0].Gaps {
		ticks[gap.Fate] += gap.Ticks
	}
	// The budget is 2 s at a stretch, and then one tick in five.
	if most := game.Ticks(2 + 60*0.4/5); ticks[race.Filled] > most || ticks[race.Filled] < most/2 || ticks[race.Refused] == 0 {
		t.Errorf("ticks by fate: %v", ticks)
	}
}

// weaver drives as its driver does, but car 0 swerves at car 1 soon after the start.
type weaver struct {
	driver.Driver
	car int
}

func (w weaver) Drive(s *game.State) (game.Input, error) {
	in, err := w.Driver.Drive(s)
	own, other := &s.Cars[w.car], &s.Cars[1-w.car]
	if w.car == 0 && s.Tick > game.StartTick+50 && s.Tick < game.StartTick+110 {
		in = game.NewInput(other.Pos.Sub(own.Pos).Local(own.Nose()).Y, 0.3, 0)
	}
	return in, err
}

func TestTwoSeatsThatMeetInAStallAreFollowedAsTheServerFollowsThem(t *testing.T) {
	t.Parallel()
	s := newStepper(t, nil)
	g := &guest{link: s.net.Dial(lag(40 * time.Millisecond))}
	g.Client = client.New(g.link, g.link.ID(), client.Config{
		Join: wire.Join{Profile: wire.Profile{Name: "a"}, Key: "a", Seats: 1},
		NewDriver: func(seat driver.Seat) (driver.Driver, error) {
			d, err := driver.New("scripted", seat)
			return weaver{d, seat.Car}, err
		},
	}, s.net.Now())
	s.guests = append(s.guests, g)
	s.run(time.Second)
	g.seat(2, wire.Profile{})
	s.race(0, "", lag(0))
	closestM := math.Inf(1)
	s.onFrame = func() { closestM = min(closestM, g.frame.Cars[0].Pos.Dist(g.frame.Cars[1].Pos)) }
	g.link.Stall(5 * time.Second)
	s.run(12 * time.Second)
	s.onFrame = nil
	s.finish()
	met := slices.ContainsFunc(s.reports[0].Gaps, func(gap race.Gap) bool { return gap.Fate == race.Converged })
	if byM := g.Status().Last.CorrectionMaxM; !met || byM > 0.3 || closestM < game.CarWidthM/2 {
		t.Errorf("corrected by %.2f m, and drawn %.2f m apart, after %+v", byM, closestM, s.reports[0].Gaps)
	}
	checkReplay(t, s.reports[0])
}
