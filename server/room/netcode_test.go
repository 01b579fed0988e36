package room

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/spg"
)

const jumpM = 0.1

func TestALoneClientGetsNoCorrection(t *testing.T) {
	for _, roundTrip := range []time.Duration{0, 20 * time.Millisecond, 150 * time.Millisecond, 400 * time.Millisecond} {
		for track, class := range map[string]string{"parkland": "classic", "canyon": "classic", "quarry": "rally"} { // the last two are loose
			s := newStepper(t, func(c *Config) {
				c.Course, _ = race.NamedCourse(track)
				c.Car = class
			})
			s.race(1, "human-like", lag(roundTrip))
			result, status := s.finish(), s.guests[0].Status()
			if car := result.Cars[0]; !car.Finished || car.GhostS > 0 || status.Last.Corrections > 0 {
				t.Errorf("%s at %v: %d corrections, %+v", track, roundTrip, status.Last.Corrections, car)
			}
			if (status.RTT - roundTrip).Abs() > 6*time.Millisecond {
				t.Errorf("measured %v of a round trip of %v", status.RTT, roundTrip)
			}
		}
	}
}

// discardLate leaves every outage to the ghost for good.
func discardLate(c *Config) { c.Late = race.Discard }

// cutInCorner cuts the first guest off for a second as it turns into a bend, and returns the furthest that its car
// then gets beyond the road's edge.
func cutInCorner(s *stepper, afterM float64) (beyondM float64) {
	g, race := s.guests[0], s.room.race.sim.Race
	s.until("a corner", func() bool {
		along := s.car(g).Along
		return s.car(g).Gates > 0 && along > afterM && math.Abs(race.Course.CurvatureAt(along+5)) > 1.0/45
	})
	g.link.Blackout(time.Second)
	beyondM = math.Inf(-1)
	for range 1500 * time.Millisecond / pump {
		s.pump()
		at := race.Bearing(s.car(g))
		beyondM = max(beyondM, math.Abs(at.Offset)-at.Road.HalfWidth)
	}
	return beyondM
}

func TestAGhostTakesACutOffCarRoundACornerUnseen(t *testing.T) {
	t.Parallel()
	for afterM := 0.0; afterM < 1100; afterM += 150 {
		s := newStepper(t, discardLate)
		s.join("victim", "scripted:hard", lag(60*time.Millisecond))
		witness := s.joinAs(wire.Join{}, "", lag(60*time.Millisecond))
		s.race(0, "", linksim.Conditions{})
		jump := s.watchJumps(witness, 0)
		beyondM := cutInCorner(s, afterM)
		car := s.car(s.guests[0])
		if ghostS := car.GhostTicks.Seconds(); beyondM > 0 || car.WallHits > 0 || *jump > jumpM || ghostS < 0.5 || ghostS > 1.1 {
			t.Errorf("after %v m: %.1f m beyond the edge, a jump of %.3f m, %v s of ghost", afterM, beyondM, *jump, ghostS)
		}
		if !s.finish().Cars[0].Finished {
			t.Error("the driver did not get the car back")
		}
	}
}

// This shows that the two measures of the test above can fail.
func TestWithoutAGoodGhostTheSameCutShows(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Ghosts.Predictor, c.Late = "dead-reckoning", race.Discard })
	s.race(1, "scripted:hard", lag(60*time.Millisecond))
	if beyondM := cutInCorner(s, 0); beyondM <= 0 {
		t.Errorf("dead reckoning stayed %.1f m inside the edge", -beyondM)
	}

	s = newStepper(t, func(c *Config) { c.Ghosts.Predictor, c.Late = "freeze", race.Discard })
	s.join("victim", "scripted:hard", lag(60*time.Millisecond))
	witness := s.joinAs(wire.Join{}, "", lag(2*time.Second)) // its error is too large to hide
	s.race(0, "", linksim.Conditions{})
	s.run(3 * time.Second)
	jump := s.watchJumps(witness, 0)
	cutInCorner(s, 0)
	if s.run(2 * time.Second); *jump <= jumpM {
		t.Errorf("a freeze made a jump of only %.3f m", *jump)
	}
}

func TestEightPlayersStayWithinTheBandwidthBudget(t *testing.T) {
	for class, track := range map[string]string{"classic": "parkland", "rally": "quarry", "muscle": "speedway"} {
		t.Run(class, func(t *testing.T) {
			t.Parallel()
			checkBandwidth(t, class, track)
		})
	}
}

func checkBandwidth(t *testing.T, class, track string) {
	s := newStepper(t, func(c *Config) {
		c.Course, _ = race.NamedCourse(track)
		c.Car, c.Laps = class, 3
	})
	s.race(8, "human-like", linksim.Conditions{Delay: 75 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02})
	const seconds = 30
	var down, up int64
	for _, g := range s.guests {
		down, up = down-g.link.BytesDown(), up-g.link.BytesUp()
	}
	s.run(seconds * time.Second)
	for _, g := range s.guests {
		down, up = down+g.link.BytesDown(), up+g.link.BytesUp()
	}
	down, up = down/seconds/8, up/seconds/8
	if t.Logf("%d B/s down and %d B/s up for each client", down, up); down > 2900 || up > 3000 {
		t.Error("over the budget of 2,900 and 3,000")
	}
}

func TestEveryoneGetsTheSameResultOnABadNetwork(t *testing.T) {
	t.Parallel()
	for name, conditions := range map[string]linksim.Conditions{
		"party": {Delay: 75 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05, Duplicate: 0.02, Reorder: 0.02},
		"soak":  {Delay: time.Second, Jitter: 50 * time.Millisecond, Loss: 0.25},
	} {
		s := newStepper(t, func(c *Config) { c.Bots, c.MinPlayers = 2, 4 })
		s.race(4, "human-like", conditions)
		result := s.finish()
		for _, g := range s.guests {
			if last := g.Status().Last; last.Result == nil || !reflect.DeepEqual(*last.Result, result) || g.Status().Malformed > 0 {
				t.Errorf("%s: a client has %+v", name, g.Status())
			}
		}
		if verified, err := s.reports[0].Replay.Verify(); err != nil || !reflect.DeepEqual(verified, result) || s.room.Malformed() > 0 {
			t.Errorf("%s: the replay gives %+v, %v", name, verified, err)
		}
	}
}

func TestLapsAndTheFinishComeFromTheServerAlone(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Ghosts.Predictor, c.Late = "freeze", race.Discard })
	s.race(1, "scripted", linksim.Conditions{})
	g, race := s.guests[0], s.room.race.sim.Race
	s.until("the last metres", func() bool { return race.ProgressM(s.car(g)) > race.Course.LengthM-30 })
	g.link.Blackout(3 * time.Second)
	s.run(2500 * time.Millisecond)
	if predicted, told := &g.frame.Cars[0], &g.frame.Confirmed.Cars[0]; !predicted.Finished() || told.Finished() || g.Status().Races > 0 {
		t.Errorf("predicted %+v, told %+v", predicted, told)
	}
}

func TestTheClockFollowsAChangingRoute(t *testing.T) {
	s := newStepper(t, nil)
	s.race(1, "scripted", lag(200*time.Millisecond))
	g := s.guests[0]
	for _, roundTrip := range []time.Duration{20 * time.Millisecond, 300 * time.Millisecond} {
		g.link.SetConditions(lag(roundTrip))
		s.run(10 * time.Second)
		ghosted := s.car(g).GhostTicks
		s.run(2 * time.Second)
		g.Frame(&g.frame) // the last one drawn is up to a frame old
		bufferS := (g.frame.Tick+1-float64(s.state().Tick))*game.TickSeconds - roundTrip.Seconds()/2
		if bufferS < 0.02 || bufferS > 0.1 || s.car(g).GhostTicks != ghosted {
			t.Errorf("at %v: inputs wait %.3f s, and %d were late", roundTrip, bufferS, s.car(g).GhostTicks-ghosted)
		}
	}
}

func TestASpikeOfLatencyTeleportsNobody(t *testing.T) {
	s := newStepper(t, nil)
	s.race(1, "scripted", lag(20*time.Millisecond))
	g := s.guests[0]
	s.run(3 * time.Second)
	jump := s.watchJumps(g, 0)
	g.link.SetConditions(lag(800 * time.Millisecond))
	s.run(1500 * time.Millisecond)
	g.link.SetConditions(lag(20 * time.Millisecond))
	// While the clock hurries, a frame covers up to half a frame more or less.
	if s.run(5 * time.Second); *jump > jumpM+game.Classic.TopSpeedMPS*frame.Seconds()/2 {
		t.Errorf("a jump of %.2f m", *jump)
	}
}

func TestASnapshotFromFarAheadDoesNotHangAClient(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Ghosts.Mode = spg.Testing })
	s.race(1, "scripted", linksim.Conditions{})
	g := s.guests[0]
	s.until("a ghost", func() bool { return len(g.frame.Ghosts) > 0 })
	far := s.room.race.online.Snapshot
	far.Tick, far.Ack, far.Updates[0].Base = 1<<27, 1<<27, 0
	g.Receive(transport.Event{Kind: transport.Received, Channel: transport.Datagram, Data: far.Append(nil, wire.NewHistory(1)), At: s.net.Now()})
	if s.run(time.Second); g.frame.Confirmed.Tick != far.Tick {
		t.Errorf("at tick %d", g.frame.Confirmed.Tick)
	}
}

func TestNoCarFliesOffAfterAStall(t *testing.T) {
	for _, who := range []string{"client", "server", "both"} {
		s := newStepper(t, nil)
		s.race(1, "scripted", lag(20*time.Millisecond))
		g := s.guests[0]
		s.run(2 * time.Second)
		g.stalled, s.stalled = who != "server", who != "client"
		s.run(5 * time.Second)
		g.stalled, s.stalled = false, false
		s.run(16 * time.Second)
		ahead, mostGhostS := g.frame.Tick-float64(s.state().Tick), map[string]float64{"client": 5, "server": 0.2, "both": 0.2}[who]
		if car := s.finish().Cars[0]; ahead < 0 || ahead > 5 || !car.Finished || car.WallHits > 0 || car.GhostS > mostGhostS {
			t.Errorf("%s stalled: %.1f ticks ahead, %+v", who, ahead, car)
		}
	}
}

func TestPauseStopsOnlyASoloRace(t *testing.T) {
	for _, solo := range []bool{true, false} {
		s := newStepper(t, func(c *Config) { c.Policy.OneDriver = solo })
		s.race(1, "scripted", linksim.Conditions{})
		g := s.guests[0]
		for i := range 20 {
			s.run(time.Duration(500+4*i) * time.Millisecond)
			g.Request(wire.Request{Pause: new(true)})
			s.run(100 * time.Millisecond)
			before := s.state().Tick
			s.run(time.Duration(300+8*i) * time.Millisecond)
			if stopped := s.state().Tick == before; stopped != solo || g.frame.Paused != solo {
				t.Fatalf("solo %t: stopped %t", solo, stopped)
			}
			g.Request(wire.Request{Pause: new(false)})
		}
		if car := s.finish().Cars[0]; car.GhostS > 0 || g.Status().Last.Corrections > 0 {
			t.Errorf("solo %t: %d corrections, %+v", solo, g.Status().Last.Corrections, car)
		}
	}
}

func TestTestingModeShowsGhostsAndLeavesTheRaceUntouched(t *testing.T) {
	var hashes []string
	for _, mode := range []spg.Mode{spg.Testing, spg.Off} {
		s := newStepper(t, func(c *Config) { c.Ghosts.Mode = mode })
		s.race(1, "human-like", lag(100*time.Millisecond))
		g, shown, worstM := s.guests[0], time.Duration(0), 0.0
		s.onFrame = func() {
			for _, ghost := range g.frame.Ghosts {
				shown, worstM = shown+frame, max(worstM, ghost.ErrorM)
			}
		}
		s.run(40 * time.Second)
		if want := map[spg.Mode]float64{spg.Testing: 12}[mode]; math.Abs(shown.Seconds()-want) > 0.5 || (worstM > 0.1) != (want > 0) {
			t.Errorf("%s: a ghost showed for %v, up to %.2f m off", mode, shown, worstM)
		}
		hashes = append(hashes, s.finish().StateHash)
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the races differ: %v", hashes)
	}
}

func TestMalformedMessagesAreCountedAndChangeNothing(t *testing.T) {
	var hashes []string
	for _, count := range []int{0, 20000} {
		s := newStepper(t, nil)
		vandal := s.joinAs(wire.Join{}, "", linksim.Conditions{})
		s.race(1, "scripted", lag(40*time.Millisecond))
		noise := rand.NewChaCha8([32]byte{})
		for i := range count {
			junk := make([]byte, i%60)
			_, _ = noise.Read(junk)
			vandal.link.Send(vandal.link.ID(), transport.Datagram, junk)
		}
		vandal.link.Send(vandal.link.ID(), transport.Reliable, fmt.Append(nil, `{"join":`, count))
		hashes = append(hashes, s.finish().StateHash)
		if got := s.room.Malformed(); got < 1+count*95/100 || vandal.Status().Phase == client.Closed {
			t.Errorf("counted %d of %d", got, count+1)
		}
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the races differ: %v", hashes)
	}
}

func TestALevelHitsOnlyItsVictims(t *testing.T) {
	for victims, want := range map[race.Victims][2]bool{"": {true, false}, race.Players: {false, true}, race.Everyone: {true, true}} {
		s := newStepper(t, func(c *Config) { c.Bots, c.Level, c.Victims = 1, race.L2, victims })
		s.race(1, "scripted", linksim.Conditions{})
		s.run(15 * time.Second)
		if cars := s.state().Cars; [2]bool{cars[0].GhostTicks > 0, cars[1].GhostTicks > 0} != want {
			t.Errorf("%q: ghosts drove the bot for %d ticks and the player for %d", victims, cars[0].GhostTicks, cars[1].GhostTicks)
		}
	}
}

func TestHiddenGhostsAreMeasuredButNeverSent(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Ghosts.Mode, c.Ghosts.Hidden = spg.Testing, true })
	s.race(1, "human-like", linksim.Conditions{})
	s.onFrame = func() {
		if len(s.guests[0].frame.Ghosts) > 0 {
			t.Fatal("the player sees a ghost")
		}
	}
	s.finish()
	if shadows := s.reports[0].Shadows; len(shadows) < 4 || shadows[0].Ticks != 150 || shadows[1].Start-shadows[0].Start != 500 || shadows[0].Mean.PositionM == 0 {
		t.Errorf("%+v", shadows)
	}
}

func TestOneConnectionCanDriveTwoCars(t *testing.T) {
	s := newStepper(t, nil)
	s.joinAs(wire.Join{Seats: 2}, "scripted", lag(100*time.Millisecond))
	s.race(0, "", linksim.Conditions{})
	if cars := s.finish().Cars; len(cars) != 2 || !cars[1].Finished || s.guests[0].Status().Last.Corrections > 0 {
		t.Errorf("%+v", cars)
	}
}

func BenchmarkRoomOfEightPlayers(b *testing.B) {
	s := newStepper(b, func(c *Config) { c.Laps = game.MaxLaps })
	s.race(8, "scripted", lag(40*time.Millisecond))
	b.ReportAllocs()
	for b.Loop() {
		s.run(game.TickDuration) // the server and all eight clients
	}
}
