package server

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/server/spg"
)

// Heat is one race as the authority runs it: bots, ghosts and the step. Solo, hosted, dedicated and headless races
// all go through it.
type Heat struct {
	Race     *game.Race
	State    *game.State    // the newest, which a rewind may still change
	Entrants []game.Entrant // in the order of the grid
	// Feeds holds what has arrived for the coming tick. Step fills in the bots', and clears them all afterwards.
	Feeds []spg.Feed

	bots     []driver.Driver // by car; nil for a player's
	lent     []bool          // by car
	recipe   Bot             // but for the persona
	personas []int           // by car
	cutOffs  []cutOff        // by car
	outages  []spg.Episode
	ghosts   *spg.Manager
	controls []game.Control
	replay   *replay.Replay
	splits   *game.SplitTimer
	recent   *recent     // nil unless late inputs can rewind the race
	final    *game.State // the newest state that nothing will change
}

// HeatOptions is what differs between the uses of a Heat.
type HeatOptions struct {
	Players []game.Entrant // they start behind the bots
	Grid    []Starter      // if set, it is every car, in place of Players and the settings' count of bots
	From    *game.State    // if set, the race goes on from here, and not from its grid
	Live    bool           // the race keeps to the clock, and waits for no driver
	Rewind  bool           // late inputs may be given to Fill
	Record  bool
	Cancel  <-chan struct{} // ends any wait for a driver
}

// Report is what a race leaves behind.
type Report struct {
	Result game.Result
	Replay *replay.Replay // nil unless it was recorded
	// Outages are the latency level's, each with the ghost's error, in the order of their ends. Shadows are the times
	// that a testing-mode ghost drove beside its car.
	Outages, Shadows []spg.Episode
	// Gaps are the times that a player's inputs were missing, in the order in which they became final.
	Gaps  []Gap
	Flags []Flag // what the host is told to look at
	Links []Link // by car, for a race on the network
	// Keys holds, by car, the proved key of the player who started in it, even one who has left. It is empty for a
	// bot and a second seat, and outside a hall.
	Keys      []wire.PlayerKey
	ModelHash string // of the predictor's model, if it has one
	Warning   error  // what went wrong without stopping the race
	Unkept    bool   // a hall's store has failed to keep the result
}

// NewHeat returns a race on its grid. Close it when done.
func NewHeat(settings Settings, options HeatOptions) (*Heat, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	grid := options.Grid
	if grid == nil {
		grid = botStarters(settings.Bots, options.Players)
		for _, player := range options.Players {
			grid = append(grid, Starter{Entrant: player})
		}
	}
	cars := len(grid)
	if cars == 0 || cars > game.MaxCars {
		return nil, fmt.Errorf("a race needs 1 to %d cars", game.MaxCars)
	}
	race, err := settings.race()
	if err != nil {
		return nil, err
	}
	h := &Heat{
		Race:  race,
		Feeds: make([]spg.Feed, cars), controls: make([]game.Control, cars), bots: make([]driver.Driver, cars),
		lent: make([]bool, cars), recipe: Bot{Spec: settings.Driver, Seed: settings.Seed, LimitsMPS: settings.LimitsMPS},
	}
	if err := h.Race.CheckField(cars); err != nil {
		return nil, err
	}
	if h.State = h.Race.Grid(cars); options.From != nil {
		h.State.CopyFrom(options.From)
	}
	if h.final = h.State; options.Rewind {
		h.recent, h.final = newRecent(h.Race, h.State), h.State.Clone()
	}
	h.splits = h.Race.NewSplitTimer(h.State)
	if h.ghosts, err = spg.NewManager(settings.Ghosts, h.Race, h.State, settings.Seed); err != nil {
		return nil, err
	}
	for car, starter := range grid {
		h.personas = append(h.personas, starter.Persona)
		if h.Entrants = append(h.Entrants, starter.Entrant); !starter.Bot {
			continue
		}
		seat := driver.Seat{Race: h.Race, Car: starter.Persona, Seed: settings.Seed, Live: options.Live, Cancel: options.Cancel, LimitsMPS: settings.LimitsMPS}
		if h.bots[car], err = newBot(settings.Driver, seat, car); err != nil {
			h.bots = h.bots[:car]
			h.Close()
			return nil, err
		}
	}
	for car, entrant := range h.Entrants {
		level := L1
		if settings.Victims.include(entrant) {
			level = settings.Level
		}
		schedule := newOutages(level, settings.Seed, car)
		for length, _ := level.Outage(); length > 0 && schedule.start+length <= h.State.Tick; {
			schedule.schedule()
		}
		h.cutOffs = append(h.cutOffs, cutOff{schedule: schedule})
	}
	if options.Record {
		h.replay = replay.New(h.Race, h.Entrants, h.State)
	}
	return h, nil
}

// Step runs one tick. An error names the first bot whose driver has just failed; the race can go on without it.
func (h *Heat) Step() error {
	var failed error
	for car := range h.Feeds {
		failed = cmp.Or(failed, h.feed(car))
	}
	h.ghosts.Decide(h.State, h.Feeds, h.controls)
	h.Race.Step(h.State, h.controls)
	h.ghosts.Observe(h.State)
	for car := range h.Feeds {
		feed, c := &h.Feeds[car], &h.cutOffs[car]
		if c.active {
			c.measure(h.State, feed.Input)
		} else if h.recent != nil && !feed.Arrived && !feed.Gone && !h.State.Cars[car].Finished() {
			h.recent.miss(car, h.State.Tick)
		}
		feed.Arrived = false
	}
	h.settle()
	return failed
}

// settle records the ticks that have become final, up to the race's end.
func (h *Heat) settle() {
	if h.recent == nil {
		h.record(h.controls)
		return
	}
	h.recent.add(h.controls, h.State)
	for last := h.recent.lastFinal(); h.final.Tick < last && !h.Race.Over(h.final); {
		next := h.recent.at(h.final.Tick + 1)
		h.final.CopyFrom(&next.state)
		h.record(next.controls)
	}
}

func (h *Heat) record(controls []game.Control) {
	h.splits.Observe(h.final)
	if h.replay != nil {
		h.replay.Record(controls, h.final)
	}
}

// Fill rewinds the race for each of a car's gaps whose inputs have all come since, as late tells.
func (h *Heat) Fill(car int, late func(game.Tick) (game.Input, bool)) {
	if h.recent == nil {
		return
	}
	h.recent.fill(car, late, func(states []game.Car, filled, ghosted game.Tick) {
		h.State.Cars[car] = states[len(states)-1]
		h.ghosts.Amend(car, states, filled, ghosted)
	})
}

// Final returns a car's newest state that no rewind can change, and its tick.
func (h *Heat) Final(car int) (*game.Car, game.Tick) {
	if h.recent == nil {
		return &h.State.Cars[car], h.State.Tick
	}
	tick := h.recent.lastFinalOf(car)
	return &h.recent.at(tick).state.Cars[car], tick
}

// feed asks a bot for its input, and discards whatever the latency level says.
func (h *Heat) feed(car int) (err error) {
	feed, c, seen := &h.Feeds[car], &h.cutOffs[car], h.State
	lost := !feed.Gone && c.begin(h.Race, h.State, car)
	if c.active && !lost {
		h.outages = append(h.outages, c.episode)
	}
	if c.active = lost; lost {
		seen = c.seen(h.State)
	}
	if car < len(h.bots) && h.bots[car] != nil && !h.lent[car] && !feed.Gone {
		feed.Input, err = h.bots[car].Drive(seen)
		feed.Arrived, feed.Gone = err == nil, err != nil
	}
	feed.Arrived = feed.Arrived && !lost
	if err != nil {
		return fmt.Errorf("%s: %w", h.Entrants[car].Name, err)
	}
	return nil
}

// Over reports whether the race has ended, or has nobody left who could finish it.
func (h *Heat) Over() bool {
	for car := range h.Feeds {
		if !h.Feeds[car].Gone && !h.final.Cars[car].Finished() {
			return h.Race.Over(h.final)
		}
	}
	return true
}

// Report returns the race's outcome as of its newest final tick.
func (h *Heat) Report() Report {
	result := h.Race.Result(h.final, h.Entrants)
	h.splits.AddTo(&result)
	if h.replay != nil && h.replay.Truncated {
		result.ReplayEndsS = h.replay.Result().SimS
	}
	for i := range result.Cars {
		car := &result.Cars[i]
		car.GhostErrorM = math.Round(h.ghosts.MeanErrorM(car.Car)*1000) / 1000
	}
	predictor := h.ghosts.Predictor()
	report := Report{Result: result, Replay: h.replay, Outages: slices.Clone(h.outages), ModelHash: spg.ModelHash(predictor), Warning: spg.Failure(predictor)}
	if h.recent != nil {
		report.Gaps = h.recent.closed
	}
	for car := range h.Entrants {
		if c := &h.cutOffs[car]; c.active {
			report.Outages = append(report.Outages, c.episode)
		}
		report.Shadows = append(report.Shadows, h.ghosts.Episodes(car)...)
	}
	return report
}

// Close stops the bots' drivers.
func (h *Heat) Close() {
	var closer driver.Closer
	h.release(&closer)
	closer.Wait()
}

func (h *Heat) release(closer *driver.Closer) {
	for _, b := range h.bots {
		if b != nil {
			closer.Close(b)
		}
	}
	h.bots = nil
}

// RaceBots races bots as fast as the CPU allows, until the race ends or, if limit is above 0, that long after the start.
func RaceBots(ctx context.Context, settings Settings, limit game.Tick, record bool) (Report, error) {
	h, err := NewHeat(settings, HeatOptions{Record: record, Cancel: ctx.Done()})
	if err != nil {
		return Report{}, err
	}
	defer h.Close()
	for !h.Over() && (limit <= 0 || h.State.Tick < game.StartTick+limit) {
		if err := h.Step(); err != nil {
			return Report{}, err
		}
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
	}
	return h.Report(), nil
}
