package race

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/ghost"
	"ghostline/game/mode"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/server/spg"
)

// Simulation is one race as the authority runs it: bots, ghosts and the step. Solo, hosted, dedicated and headless races
// all go through it.
type Simulation struct {
	Race     *game.Race
	State    *game.State // the newest, which late inputs may still change
	Final    *game.State // the newest that nothing will change
	Grid     []Starter
	Entrants []game.Entrant // in the order of the grid
	Splits   *game.SplitTimer
	// Feeds holds what has arrived for the coming tick. Step fills in the bots', and clears them all afterwards.
	Feeds []spg.Feed

	settings Settings
	bots     []driver.Driver // by car; nil for a player's
	lent     []bool          // by car
	victims  []victim        // by car
	outages  []spg.Episode
	ghosts   *spg.Manager
	controls []game.Control
	replay   *replay.Replay
	gaps     *gapKeeper      // nil unless late inputs count
	timed    []game.Tick     // by car: how far Splits has followed it
	escort   *escort         // nil unless the settings ask for one
	convoy   *convoy         // likewise
	standIns []driver.Driver // by car; nil unless the outages are only shown
	judge    *mode.Judge     // nil unless it is an elimination race
	limits   []toldLimits    // by car
	players  *playersEnd     // nil unless the race EndsWithPlayers
}

// Options is what differs between the uses of a Simulation.
type Options struct {
	Players    []game.Entrant // they start behind the bots
	Grid       []Starter      // if set, it is every car, in place of Players and the settings' count of bots
	Spares     int            // in a hot-lap round, how many may join after the start
	From       *game.State    // if set, the race goes on from here, and not from its grid
	Live       bool           // the race keeps to the clock, and waits for no driver
	LateInputs bool           // inputs may come after their ticks
	Record     bool
	Cancel     <-chan struct{} // ends any wait for a driver
}

// Report is what a race leaves behind.
type Report struct {
	Result game.Result
	Replay *replay.Replay // nil unless it was recorded
	// Outages are the latency level's, each with the ghost's error, in the order of their ends. Shadows are the times
	// that a testing-mode ghost drove beside its car.
	Outages, Shadows []spg.Episode
	// Gaps are the times that a player's inputs were missing, in the order in which they became final.
	Gaps     []Gap
	LateLaps []LateLap
	Flags    []Flag // what the host is told to look at
	Links    []Link // by car, for a race on the network
	// Keys holds, by car, the proved key of the player who started in it, even one who has left. It is empty for a
	// bot and a second seat, and where players prove none.
	Keys      []wire.PlayerKey
	ModelHash string // of the predictor's model, if it has one
	Warning   error  // what went wrong without stopping the race
	Undriven  []int  // in a race that EndsWithPlayers, the cars of those who had stopped driving
	Unkept    bool   // the server's store has failed to keep the result

	// converges is set if a gap is Refused only for its hindsight. Otherwise any contact refuses one.
	converges bool
}

// New returns a race on its grid. Close it when done.
func New(settings Settings, options Options) (*Simulation, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	grid := options.Grid
	if grid == nil {
		grid = NameBots(settings.Bots, options.Players)
		for _, player := range options.Players {
			grid = append(grid, Starter{Entrant: player})
		}
	}
	if len(grid) == 0 || len(grid) > game.MaxCars {
		return nil, fmt.Errorf("a race needs 1 to %d cars", game.MaxCars)
	}
	race, err := settings.Race()
	if err != nil {
		return nil, err
	}
	if err := race.CheckField(len(grid)); err != nil {
		return nil, err
	}
	grid = withSpares(race, grid, options.Spares)
	cars := len(grid)
	s := &Simulation{
		Race: race, State: race.Grid(cars), Feeds: make([]spg.Feed, cars), settings: settings, Grid: grid, Entrants: entrantsOf(race, grid),
		bots: make([]driver.Driver, cars), lent: make([]bool, cars), controls: make([]game.Control, cars),
	}
	if options.From != nil {
		s.State.CopyFrom(options.From)
	}
	s.Final = s.State
	if settings.EndsWithPlayers {
		s.players = newPlayersEnd(s.State)
	}
	if settings.Escort {
		s.escort = newEscort(cars)
	}
	if settings.Convoy {
		s.convoy = newConvoy(cars)
	}
	s.Splits = race.NewSplitTimer(s.State)
	if s.ghosts, err = spg.NewManager(settings.Ghosts, race, s.State, settings.Seed); err != nil {
		return nil, err
	}
	s.startMode()
	if options.LateInputs {
		s.keepGaps()
	}
	for car, starter := range grid {
		s.victims = append(s.victims, newVictim(&settings, starter.Entrant, car, s.State.Tick))
		if !starter.Bot {
			continue
		}
		bot, err := s.startBot(car, options.Live, options.Cancel)
		if err != nil {
			s.Close()
			return nil, err
		}
		s.bots[car] = bot
	}
	if settings.ShowOnly {
		if err := s.startStandIns(); err != nil {
			s.Close()
			return nil, err
		}
	}
	if options.Record {
		s.replay = replay.New(race, s.Entrants, s.State)
	}
	return s, nil
}

func (s *Simulation) keepGaps() {
	s.gaps = newGapKeeper(s.Race, s.State, s.settings.Late.rules(s.settings.Ghosts.Mode == spg.RealCase))
	s.gaps.ghosts = s.ghosts
	s.gaps.amended = func(car int, states []game.Car, filled, ghosted game.Tick) {
		s.State.Cars[car] = *s.gaps.car(car, s.State.Tick)
		s.ghosts.Amend(car, states[max(len(states)-ghost.HistoryTicks, 0):], filled, ghosted)
	}
	s.Final = s.State.Clone()
	for car, starter := range s.Grid {
		s.gaps.cars[car].free = starter.Bot
		s.timed = append(s.timed, s.State.Tick)
	}
}

// Step runs one tick. An error names the first bot whose driver has just failed; the race can go on without it.
func (s *Simulation) Step() error {
	err := s.decide(s.controls)
	s.Race.Step(s.State, s.controls)
	s.observe(s.controls)
	return err
}

// decide fills in the controls of the coming tick.
func (s *Simulation) decide(controls []game.Control) (failed error) {
	out := s.nextOut()
	if s.gaps != nil {
		for car := range s.Feeds {
			s.gaps.settle(car)
		}
	}
	if s.escort != nil {
		s.escort.pace(s)
	}
	if s.convoy != nil {
		s.convoy.pace(s)
	}
	for car := range s.Feeds {
		failed = cmp.Or(failed, s.feed(car))
	}
	s.ghosts.Decide(s.State, s.Feeds, controls)
	if s.gaps != nil {
		for car := range s.Feeds {
			s.gaps.decide(s.State, controls, car, &s.Feeds[car], s.victims[car].active)
		}
	}
	if out != noCar {
		s.retire(controls, out)
	}
	return failed
}

// observe takes in the tick that these controls have just given.
func (s *Simulation) observe(controls []game.Control) {
	s.ghosts.Observe(s.State)
	for car := range s.Feeds {
		feed, v := &s.Feeds[car], &s.victims[car]
		if v.active {
			v.measure(s.State, feed.Input)
		}
		feed.Arrived = false
	}
	s.record(controls)
	if s.players != nil {
		s.players.observe(s)
	}
}

// record keeps the ticks that have become final, up to the race's end.
func (s *Simulation) record(controls []game.Control) {
	if s.gaps == nil {
		s.Splits.Observe(s.State)
		s.takeFinal(controls)
		return
	}
	s.gaps.observe(controls, s.State)
	for car := range s.timed { // one car's gap holds back no other's splits
		for s.timed[car] < s.gaps.cars[car].settled {
			s.timed[car]++
			s.Splits.ObserveCar(&s.gaps.at(s.timed[car]).state, car)
		}
	}
	last := s.gaps.lastFinal()
	for s.Final.Tick < last && !s.Race.Over(s.Final) {
		next := s.gaps.at(s.Final.Tick + 1)
		s.Final.CopyFrom(&next.state)
		s.takeFinal(next.controls)
	}
	s.gaps.forgetBefore(last)
}

// takeFinal takes the tick that these controls have given, and that has just become Final.
func (s *Simulation) takeFinal(controls []game.Control) {
	if s.replay != nil {
		s.replay.Record(controls, s.Final)
	}
	if s.judge != nil {
		s.judge.Observe(s.Final)
	}
}

// Remember joins a car's ghost to what has been learned of its driver, as spg.Manager.Remember does.
func (s *Simulation) Remember(car int, earlier *ghost.Memory) *ghost.Memory {
	return s.ghosts.Remember(car, earlier)
}

// Shown returns a car as the players are told of it. That is its ghost during an outage that is only shown.
func (s *Simulation) Shown(car int) *game.Car {
	if s.Feeds[car].Doubled {
		return cmp.Or(s.ghosts.Double(car), &s.State.Cars[car])
	}
	return &s.State.Cars[car]
}

// FinalCar returns a car's newest state that no late input can change, and its tick.
func (s *Simulation) FinalCar(car int) (*game.Car, game.Tick) {
	if s.gaps == nil {
		return &s.State.Cars[car], s.State.Tick
	}
	tick := s.gaps.cars[car].settled
	return s.gaps.car(car, tick), tick
}

// discards reports whether the latency level takes a car's next input. An outage that is only shown takes none.
func (s *Simulation) discards(car int) bool {
	feed, v := &s.Feeds[car], &s.victims[car]
	if s.convoy != nil {
		s.convoy.await(s, car, &v.schedule)
	}
	escorts := s.escort != nil && s.Entrants[car].Bot
	feed.Doubled = escorts && s.escort.doubles(s, car, &v.schedule)
	if s.standIns != nil && !v.schedule.never() && !s.Entrants[car].Bot {
		s.standIn(car)
	}
	return !escorts && s.standIns == nil && !feed.Gone && v.begin(s.Race, s.State, car)
}

// feed asks a bot for its input, and discards whatever the latency level says.
func (s *Simulation) feed(car int) (err error) {
	feed, v := &s.Feeds[car], &s.victims[car]
	lost := s.discards(car)
	if v.active && !lost {
		s.outages = append(s.outages, v.episode)
	}
	v.active = lost
	seen := s.State
	if lost {
		seen = v.seen(s.State)
	}
	ownBot := car < len(s.bots) && s.bots[car] != nil && !s.lent[car]
	feed.Local = ownBot && v.schedule.never()
	if ownBot && !feed.Gone {
		feed.Input, err = s.bots[car].Drive(seen)
		feed.Arrived, feed.Gone = err == nil, err != nil
		if limitMPS := s.limitMPS(car); limitMPS > 0 {
			feed.Input = wire.Limited(feed.Input, s.State.Cars[car].Speed(), limitMPS)
		}
	}
	s.enforceHandicap(car)
	feed.Arrived = feed.Arrived && !lost
	feed.Awaited = s.gaps != nil && s.gaps.awaits(car, lost) && !feed.Gone && !feed.Habitual
	if err != nil {
		return fmt.Errorf("%s: %w", s.Entrants[car].Name, err)
	}
	return nil
}

// Over reports whether the race has ended, or has nobody left who could finish it.
func (s *Simulation) Over() bool {
	if s.players.ending() {
		return s.State.Tick >= s.players.endsAt
	}
	for car := range s.Feeds {
		if !s.Feeds[car].Gone && !s.Final.Cars[car].Finished() {
			return s.Race.Over(s.Final)
		}
	}
	return true
}

// HasResult reports whether the race would have a result if it ended now: it has a winner, or its time is up.
func (s *Simulation) HasResult() bool {
	_, won := s.Race.Deadline(s.Final)
	return won || s.Race.Over(s.Final) || s.players.ending()
}

// Report returns the race's outcome as of its newest final tick.
func (s *Simulation) Report() Report {
	result := s.Race.Result(s.Final, s.Entrants)
	s.Splits.AddTo(&result)
	if s.replay != nil && s.replay.Truncated {
		result.ReplayEndsS = s.replay.Result().SimS
	}
	for i := range result.Cars {
		car := &result.Cars[i]
		car.GhostErrorM = math.Round(s.ghosts.MeanErrorM(car.Car)*1000) / 1000
	}
	predictor := s.ghosts.Predictor()
	report := Report{Result: result, Replay: s.replay, Outages: slices.Clone(s.outages), ModelHash: spg.ModelHash(predictor), Warning: spg.Failure(predictor)}
	if s.gaps != nil {
		report.Gaps = s.gaps.log.gaps
		report.LateLaps = s.gaps.log.laps
		report.converges = s.gaps.rules.converge
	}
	for car := range s.Entrants {
		if v := &s.victims[car]; v.active {
			report.Outages = append(report.Outages, v.episode)
		}
		if s.players != nil && s.players.undriven(s, car) {
			report.Undriven = append(report.Undriven, car)
		}
		if s.settings.Ghosts.Mode == spg.Testing {
			report.Shadows = append(report.Shadows, s.ghosts.Episodes(car)...)
		} else {
			report.Outages = append(report.Outages, s.ghosts.Episodes(car)...)
		}
	}
	slices.SortStableFunc(report.Outages, func(a, b spg.Episode) int { return cmp.Compare(a.Start+a.Ticks, b.Start+b.Ticks) })
	return report
}

// Close stops the bots' drivers.
func (s *Simulation) Close() {
	var closer driver.Closer
	s.Release(closer.Close)
	closer.Wait()
}

// Release is Close for a caller who cannot wait, and closes each driver in its own time.
func (s *Simulation) Release(closeLater func(driver.Driver)) {
	for _, b := range slices.Concat(s.bots, s.standIns) {
		if b != nil {
			closeLater(b)
		}
	}
	s.bots = nil
	s.standIns = nil
}
