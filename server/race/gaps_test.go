package race

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/spg"
	"ghostline/tracks"
)

const victimCar, rivalCar = 0, 1

var (
	flatOut = game.NewInput(0, 1, 0)
	cruise  = game.NewInput(0, 0.1, 0) // about holds 20 m/s
)

// duel is a victim and a rival on a straight road. The ghost holds the last input, so a story can say what it does.
type duel struct {
	*Online
	t        *testing.T
	unsent   []game.Input // the victim's
	believed game.State   // the victim's car as it drove alone since its inputs were last sent
	rival    game.Input
}

// newDuel puts the rival so far ahead of the victim and to its side, both at 20 m/s and so far from the finish.
func newDuel(t *testing.T, aheadM, asideM, toGoM float64, change func(*Settings)) *duel {
	t.Helper()
	course, err := tracks.Compile(tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(1500)}})
	if err != nil {
		t.Fatal(err)
	}
	settings := DefaultSettings()
	settings.Course, settings.Bots, settings.Ghosts.Predictor = course, 0, "hold-input"
	if change != nil {
		change(&settings)
	}
	race := game.NewRace(course, 1)
	start := race.Grid(2)
	start.Tick = game.StartTick
	for car, place := range [][2]float64{{0, 0}, {aheadM, asideM}} {
		c := &start.Cars[car]
		race.Place(c, course.FinishM-toGoM+place[0], place[1])
		c.Vel = c.Nose().Scale(20)
		for race.GateAlong(c.Gates) <= c.Along {
			c.Gates++
		}
	}
	o, err := NewOnline(1, settings, Options{Players: make([]game.Entrant, 2), From: start, Record: true})
	if err != nil {
		t.Fatal(err)
	}
	d := &duel{Online: o, t: t, rival: cruise}
	d.drive(0.2, cruise)
	return d
}

func (d *duel) car(car int) *game.Car { return &d.Sim.State.Cars[car] }

func (d *duel) step() {
	d.take(wire.Seat{Car: rivalCar, Inputs: []game.Input{d.rival}}, d.Sim.State.Tick+1, 0)
	if err := d.Step(); err != nil {
		d.t.Fatal(err)
	}
}

// drive sends whatever the victim has held back, and then its inputs on time.
func (d *duel) drive(seconds float64, in game.Input) {
	for range game.Ticks(seconds) {
		d.take(wire.Seat{Car: victimCar, Inputs: append(d.unsent, in)}, d.Sim.State.Tick+1, 0)
		d.stepBelief(in)
		d.unsent = nil
		d.step()
	}
}

// stall drives on with the victim's inputs held back.
func (d *duel) stall(seconds float64, in game.Input) {
	if d.unsent == nil {
		d.believed = game.State{Tick: d.Sim.State.Tick, Grip: 1, Cars: []game.Car{*d.car(victimCar)}}
	}
	for range game.Ticks(seconds) {
		d.unsent = append(d.unsent, in)
		d.stepBelief(in)
		d.step()
	}
}

// drop has the victim say that the inputs which it has held back were never driven.
func (d *duel) drop() {
	d.unsent = nil
	d.take(wire.Seat{Car: victimCar, Inputs: []game.Input{cruise}, First: true}, d.Sim.State.Tick+1, 0)
}

func (d *duel) stepBelief(in game.Input) {
	if d.believed.Cars != nil {
		d.Sim.Race.Step(&d.believed, []game.Control{{Input: in}})
	}
}

// offM returns how far the victim's car is from where its driver believes it to be.
func (d *duel) offM() float64 { return d.car(victimCar).Pos.Dist(d.believed.Cars[0].Pos) }

func (d *duel) leadM() float64 { return d.car(victimCar).Along - d.car(rivalCar).Along }

// fates returns those of the victim's gaps so far, and checks that the replay verifies.
func (d *duel) fates() (fates []Fate) {
	d.t.Helper()
	report := d.Report()
	if verified, err := report.Replay.VerifyPart(nil); err != nil || verified.StateHash != report.Result.StateHash {
		d.t.Errorf("the replay does not verify: %v", err)
	}
	for _, gap := range report.Gaps {
		fates = append(fates, gap.Fate)
	}
	return fates
}

func TestInputsStandThoughARivalPassedTheSlowerGhost(t *testing.T) {
	d := newDuel(t, -10, 3, 1200, nil)
	d.rival = game.NewInput(0, 0.6, 0)
	d.stall(5, flatOut)
	if d.leadM() > -5 {
		t.Fatalf("the ghost is %.1f m ahead", d.leadM())
	}
	d.drive(0.02, flatOut)
	if *d.car(victimCar) != d.believed.Cars[0] || d.leadM() < 10 || !slices.Equal(d.fates(), []Fate{Filled}) {
		t.Errorf("%.2f m off and %.1f m ahead, after %v", d.offM(), d.leadM(), d.fates())
	}
	if laps := d.Report().LateLaps; len(laps) != 1 || laps[0].Ticks != game.Ticks(5)-RewindTicks {
		t.Errorf("the lap is marked as %+v", laps)
	}
}

func TestAPassInAGapIsMadeInThePresentInFullView(t *testing.T) {
	for _, asideM := range []float64{3, 0.5} { // beside the rival, and right through it
		d := newDuel(t, 10, asideM, 1200, nil)
		d.stall(3, flatOut)
		if d.believed.Cars[0].Along < d.car(rivalCar).Along+5 {
			t.Fatal("the driver has not passed")
		}
		d.drive(0.02, cruise)
		if d.leadM() > 0 || d.leadM() < -6 {
			t.Errorf("aside %v: the car is restored to %.1f m ahead of the rival", asideM, d.leadM())
		}
		for range 4 * game.TicksPerSecond {
			was := d.car(victimCar).Pos
			d.drive(0.02, cruise)
			car := d.car(victimCar)
			if car.Pos.Dist(was.Along(car.Vel, game.TickSeconds)) > 0.01 || car.Along > d.believed.Cars[0].Along+0.05 {
				t.Fatalf("aside %v: the car jumped, or gained on its driver", asideM)
			}
		}
		if d.offM() > 0.05 || d.car(rivalCar).CarHits > 0 || d.car(victimCar).Ghosted || !slices.Equal(d.fates(), []Fate{Converged}) {
			t.Errorf("aside %v: %.2f m off, with %d hits, after %v", asideM, d.offM(), d.car(rivalCar).CarHits, d.fates())
		}
	}
}

func TestAGhostsContactStandsAndTheCarStillFindsItsDriver(t *testing.T) {
	d := newDuel(t, -15, 0, 1200, func(s *Settings) { s.Ghosts.Predictor = "freeze" })
	d.stall(1, cruise) // the rival runs into the frozen ghost
	hits := d.car(rivalCar).CarHits
	d.drive(4, cruise)
	if hits == 0 || d.car(rivalCar).CarHits != hits || d.offM() > 0.3 || !slices.Equal(d.fates(), []Fate{Converged}) {
		t.Errorf("%d hits, %.2f m off, after %v", hits, d.offM(), d.fates())
	}
}

func TestAProvisionalGhostGivesWaySoThatTheDriversInputsCanStand(t *testing.T) {
	d := newDuel(t, 8, 0, 1200, nil)
	d.drive(0.1, flatOut) // the ghost would hold this, and ram the rival
	d.stall(3, game.Input{})
	d.drive(0.02, cruise)
	if hits := d.car(rivalCar).CarHits; hits > 0 || d.offM() > 0 || !slices.Equal(d.fates(), []Fate{Filled}) {
		t.Errorf("%d hits, %.2f m off, after %v", hits, d.offM(), d.fates())
	}
}

func TestADriverWhoStaysALittleLateIsTakenRoundARivalAndNeverCorrected(t *testing.T) {
	const delay = 10
	d := newDuel(t, 10, 0, 1200, nil)
	d.stall(0.02, flatOut)
	paths := map[game.Tick]game.Car{}
	for range 5 * game.TicksPerSecond {
		paths[d.believed.Tick] = d.believed.Cars[0]
		d.take(wire.Seat{Car: victimCar, Inputs: []game.Input{flatOut}}, d.Sim.State.Tick-delay, 0)
		d.stall(0.02, flatOut)
		actual, tick := d.Sim.FinalCar(victimCar)
		told := d.Sim.gaps.believed(victimCar)
		if driven, ok := paths[tick]; ok && told.Pos.Dist(driven.Pos) > 0.1 || told.Pos.Dist(actual.Pos) > 1.5*game.CarLengthM {
			t.Fatalf("the driver is told of a place %.1f m from their own, and %.1f m from their car", told.Pos.Dist(driven.Pos), told.Pos.Dist(actual.Pos))
		}
	}
	d.drive(0.02, flatOut)
	if hits := d.car(rivalCar).CarHits; hits > 0 || d.offM() > 0.1 || d.leadM() < 10 {
		t.Errorf("%d hits, %.2f m off and %.1f m ahead", hits, d.offM(), d.leadM())
	}
}

func TestTheGhostGoesOnFromEachPieceOfInputsThatStayBehind(t *testing.T) {
	const delay = 25
	d := newDuel(t, 100, 3, 1400, nil)
	from := d.Sim.State.Tick
	input := func(tick game.Tick) game.Input { return game.NewInput(0.05*math.Cos(float64(tick-from)/20), 1, 0) }
	truth := d.Sim.State.Clone()
	for truth.Tick < from+8*game.TicksPerSecond {
		d.take(wire.Seat{Car: victimCar, Inputs: []game.Input{input(truth.Tick - delay)}}, truth.Tick-delay, 0)
		d.step()
		d.Sim.Race.Step(truth, []game.Control{{Input: input(truth.Tick)}, {Input: cruise}})
		shown := d.car(victimCar)
		if offM := shown.Pos.Dist(truth.Cars[victimCar].Pos); offM > 1.5 || shown.Mode != game.Driven {
			t.Fatalf("at tick %d the others see the car %.1f m off, in mode %v", truth.Tick, offM, shown.Mode)
		}
	}
}

func TestACarThatARivalHoldsUpIsBesideItWhenTheLinkComesBack(t *testing.T) {
	d := newDuel(t, 6, 0.2, 1200, nil)
	d.stall(1.6, flatOut)
	d.drive(0.02, cruise)
	if d.offM() < 2 || d.leadM() < -game.CarLengthM {
		t.Errorf("the car is restored to %.1f m off, and %.1f m ahead of the rival", d.offM(), d.leadM())
	}
}

func TestACarIsRestoredToItsDriversSideOfARivalThatCrossedItsPath(t *testing.T) {
	d := newDuel(t, 2.5, -3, 1200, nil)
	d.rival = game.NewInput(0.1, 0.1, 0)
	d.stall(1, cruise)
	d.rival = cruise
	d.stall(2, cruise)
	asideM := func(car *game.Car) float64 { return car.Pos.Y - d.car(rivalCar).Pos.Y }
	d.drive(0.02, cruise)
	if believed, actual := asideM(&d.believed.Cars[0]), asideM(d.car(victimCar)); believed > -1 || actual > 0 {
		t.Errorf("the driver is %.1f m aside of the rival, and the car %.1f m", believed, actual)
	}
}

func TestACarThatWasHeldFarBehindItsDriverCatchesUp(t *testing.T) {
	d := newDuel(t, 10, 3, 1400, nil)
	d.stall(3, flatOut)
	d.stall(7, game.NewInput(0, 0.3, 0))
	d.drive(0.02, cruise)
	behindM := d.offM()
	d.drive(12, cruise)
	if behindM < 60 || d.offM() > 0.3 {
		t.Errorf("from %.0f m behind, the car is left %.1f m off", behindM, d.offM())
	}
}

func TestADriverWhoLeansOnARivalGetsTheirCarBack(t *testing.T) {
	d := newDuel(t, 0, 2.5, 1200, nil)
	towards := game.NewInput(0.02, 0.1, 0)
	d.stall(2.6, towards)
	d.drive(0.2, towards)
	if d.car(victimCar).Ghosted || !slices.Equal(d.fates(), []Fate{Converged}) {
		t.Errorf("after %v, the car is %+v", d.fates(), d.car(victimCar))
	}
}

func TestAnInputThatTheLongestStallHeldStands(t *testing.T) {
	const resentS = 0.5
	d := newDuel(t, 100, 3, 1400, nil)
	d.stall(transport.LongestStall.Seconds()+resentS, game.NewInput(0, 0.2, 0))
	d.drive(0.02, cruise)
	if d.offM() > 0 || !slices.Equal(d.fates(), []Fate{Filled}) {
		t.Errorf("%.2f m off, after %v", d.offM(), d.fates())
	}
}

func TestTheFinishSettlesAfterwardsButNoWinIsTakenAfterTheLine(t *testing.T) {
	for _, story := range []struct {
		aheadM float64
		pieces int
		winner int
	}{{-3, 1, victimCar}, {8, 1, rivalCar}, {8, 2, rivalCar}} {
		d := newDuel(t, story.aheadM, 3, 120, nil)
		d.rival = game.NewInput(0, 0.3, 0)
		d.stall(8, flatOut)
		if rival := d.car(rivalCar); !rival.Finished() || d.believed.Cars[0].FinishMS > rival.FinishMS || d.Sim.Over() {
			t.Fatalf("%+v: the race should wait for a driver who believes that they have won", story)
		}
		if story.pieces == 2 {
			const piece = 170 // past the rival, and short of the line
			d.take(wire.Seat{Car: victimCar, Inputs: d.unsent[:piece]}, d.Sim.State.Tick-game.Tick(len(d.unsent)-piece), 0)
			d.stall(1.5, flatOut)
		}
		d.drive(1, flatOut)
		d.fates()
		if result := d.Report().Result; !d.Sim.Over() || result.Cars[0].Car != story.winner {
			t.Errorf("%+v: %+v", story, result.Cars)
		}
	}
}

func TestGainingOnTheGhostCostsOnlyNearARival(t *testing.T) {
	// The driver is quick only while their inputs are late, and brakes in between to stay where they are.
	tolled := func(aheadM float64) (ticks int) {
		d := newDuel(t, aheadM, 3, 1200, nil)
		for range 6 {
			d.stall(0.4, flatOut)
			for d.drive(0.02, cruise); d.car(victimCar).Speed() > d.car(rivalCar).Speed()-0.5; {
				d.drive(0.02, game.NewInput(0, 0, 1))
			}
			d.drive(0.1, cruise)
		}
		for range 20 * game.TicksPerSecond {
			if d.drive(0.02, flatOut); d.car(victimCar).Input != flatOut {
				ticks++
			}
		}
		if slices.ContainsFunc(d.fates(), func(f Fate) bool { return f != Filled }) || d.car(victimCar).Input != flatOut {
			t.Errorf("with the rival %v m ahead: %v, and the toll goes on", aheadM, d.fates())
		}
		return ticks
	}
	if near, far := tolled(10), tolled(100); near == 0 || far > 0 {
		t.Errorf("the toll took %d ticks near a rival, and %d far from one", near, far)
	}
}

func TestAGhostsCreditIsRepaidIfTheInputsNeverCome(t *testing.T) {
	for seconds, wantS := range map[float64]float64{2: 0, 9: 3} {
		d := newDuel(t, 100, 3, 1200, nil)
		d.stall(seconds, cruise)
		if d.car(victimCar).Mode != game.Driven {
			t.Errorf("the car parked within %v s", seconds)
		}
		d.drop()
		var parked game.Tick
		for range 5 * game.TicksPerSecond {
			if d.drive(0.02, cruise); d.car(victimCar).Mode == game.Parked {
				parked++
			}
		}
		if math.Abs(parked.Seconds()-wantS) > 0.05 || !slices.Equal(d.fates(), []Fate{Expired}) {
			t.Errorf("after %v s the car parked for %v s; %v", seconds, parked.Seconds(), d.fates())
		}
	}
}

func TestInputsThatAreLeftOutAgainAndAgainAreFlagged(t *testing.T) {
	d := newDuel(t, 100, 3, 1400, nil)
	for range 3 {
		d.stall(0.2, cruise)
		d.unsent = nil
		d.drive(12, cruise)
	}
	report := d.Report()
	if report.Review(); len(report.Flags) != 1 || report.Flags[0].Kind != "withheld" {
		t.Errorf("%+v", report.Flags)
	}
}

func TestWhatALatencyLevelDiscardsIsNotRestored(t *testing.T) {
	ghostTicks := func(late bool) game.Tick {
		d := newDuel(t, 100, 3, 1400, func(s *Settings) { s.Level, s.Victims = L3, Players })
		for range 4 {
			if late {
				d.stall(5, cruise)
			} else {
				d.drive(5, cruise)
			}
			d.drive(0.1, cruise)
		}
		d.fates()
		return d.car(victimCar).GhostTicks
	}
	if punctual, late := ghostTicks(false), ghostTicks(true); punctual == 0 || late != punctual {
		t.Errorf("the ghost drove %d ticks on a good link, and %d on one that stalls", punctual, late)
	}
}

func TestAPlayerWhoIsNeverOnTimeGetsNoEndlessCredit(t *testing.T) {
	d := newDuel(t, 100, 3, 1400, nil)
	for range 4 { // each gap is within the ghost's budget, and ends with one late input
		d.stall(2.9, cruise)
		d.take(wire.Seat{Car: victimCar, Inputs: []game.Input{cruise}, First: true}, d.Sim.State.Tick, 0)
	}
	if car := d.car(victimCar); car.Mode != game.Parked || car.GhostTicks.Seconds() > 6 {
		t.Errorf("the ghost has driven for %v s, and the car's mode is %v", car.GhostTicks.Seconds(), car.Mode)
	}
}

func TestInputsThatComeInManySmallPiecesCostBoundedWork(t *testing.T) {
	const delayTicks, ticks = 480, 1500
	// Every other input is late. The rest come on time, or are said never to have been driven.
	for _, skipped := range []bool{false, true} {
		d := newDuel(t, 100, 3, 1400, nil)
		from := d.Sim.State.Tick
		redriven, amended := 0, d.Sim.gaps.amended
		d.Sim.gaps.amended = func(car int, states []game.Car, filled, ghosted game.Tick) {
			redriven += len(states)
			amended(car, states, filled, ghosted)
		}
		for tick := from + 1; tick <= from+ticks; tick++ {
			if tick%2 == 0 && !skipped {
				d.take(wire.Seat{Car: victimCar, Inputs: []game.Input{cruise}}, tick, 0)
			}
			if old := tick - delayTicks; old > from && old%2 == 1 {
				d.take(wire.Seat{Car: victimCar, Inputs: []game.Input{cruise}, First: skipped}, old, 0)
			}
			d.step()
		}
		if fates := d.fates(); redriven > 10*ticks || !slices.Contains(fates, Filled) || slices.Contains(fates, Expired) != skipped {
			t.Errorf("skipped %t: %d ticks were driven again in %d", skipped, redriven, ticks)
		}
	}
}

// A record counts only if the report explains each override of its car.
func TestAGhostThatGaveWayIsReportedThoughNoInputCame(t *testing.T) {
	d := newDuel(t, 8, 0, 1200, nil)
	d.drive(0.1, flatOut)
	d.stall(12, game.Input{})
	if laps := d.Report().LateLaps; !slices.Equal(d.fates(), []Fate{Expired}) || !slices.Equal(laps, []LateLap{{Car: victimCar, Lap: 1}}) {
		t.Errorf("late laps %+v, after %v", laps, d.fates())
	}
}

func TestWithoutGhostsAContactInAStallFlagsNobody(t *testing.T) {
	for _, mode := range []spg.Mode{spg.Off, spg.Testing} {
		d := newDuel(t, 8, 0, 1200, func(s *Settings) { s.Ghosts.Mode = mode })
		d.drive(0.1, flatOut) // the server repeats this, and rams the rival
		d.stall(4, game.Input{})
		d.drive(30, cruise)
		report := d.Report()
		if report.Review(); len(report.Flags) > 0 || !slices.Equal(d.fates(), []Fate{Refused}) {
			t.Errorf("%s: flags %+v, after %v", mode, report.Flags, d.fates())
		}
	}
}

func TestLongGapsThatEndTogetherAreSpreadOverTicks(t *testing.T) {
	const gapTicks = 110
	for cars, aTick := range map[int]int{8: 3, 20: 1} {
		settings := DefaultSettings()
		settings.Bots = 0
		s, err := New(settings, Options{Players: make([]game.Entrant, cars), LateInputs: true})
		if err != nil {
			t.Fatal(err)
		}
		step := func(arrived bool) {
			for car := range s.Feeds {
				s.Feeds[car].Arrived = arrived
			}
			if err := s.Step(); err != nil {
				t.Fatal(err)
			}
		}
		for s.State.Tick < game.StartTick+gapTicks {
			step(s.State.Tick < game.StartTick)
		}
		for car := range cars {
			for tick := game.StartTick + 1; tick <= s.State.Tick; tick++ {
				s.gaps.take(car, tick, game.Input{})
			}
		}
		for want := aTick; want <= cars; want += aTick {
			step(true)
			settled := 0
			for car := range cars {
				if _, tick := s.FinalCar(car); tick == s.State.Tick {
					settled++
				}
			}
			if settled != want {
				t.Fatalf("%d of %d cars are settled; want %d", settled, cars, want)
			}
		}
	}
}

func TestLateInputsStandThoughARivalRodeInTheGhostsSlipstream(t *testing.T) {
	d := newDuel(t, -14, 0, 1400, func(s *Settings) { s.Car = game.Muscle.Name })
	d.rival = game.NewInput(0, 0.5, 0)
	d.drive(1, flatOut)
	d.stall(0.5, flatOut)
	d.stall(0.5, game.NewInput(0.1, 0.9, 0))
	towed := *d.car(rivalCar)
	d.drive(0.02, cruise)
	if towed.Slipstream == 0 || *d.car(victimCar) != d.believed.Cars[0] || !slices.Equal(d.fates(), []Fate{Filled}) {
		t.Errorf("with a slipstream of %.2f behind it, the car is %.2f m off, after %v", towed.Slipstream, d.offM(), d.fates())
	}
}
