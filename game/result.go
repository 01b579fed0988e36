package game

import (
	"fmt"
	"slices"
)

// Entrant is who drives a car.
type Entrant struct {
	Name   string `json:"name"`
	Colour int    `json:"colour"` // 0..Colours-1, or in a race of teams a Team.Livery
	Bot    bool   `json:"bot,omitempty"`
	// Spare marks a car of a hot-lap round that waits for someone to join. Spare cars come last, and nobody is shown them.
	Spare bool `json:"spare,omitempty"`
}

// Taken returns how many entrants come before the spare ones.
func Taken(entrants []Entrant) int {
	if i := slices.IndexFunc(entrants, func(e Entrant) bool { return e.Spare }); i >= 0 {
		return i
	}
	return len(entrants)
}

// Colours is how many liveries there are: one for each car of a full grid.
const Colours = MaxCars

// Result is the outcome of a race.
type Result struct {
	Track     string       `json:"track"`
	SimS      float64      `json:"sim_s"` // from the green light to the race's end
	StateHash string       `json:"state_hash"`
	Cars      []CarResult  `json:"cars"` // the winner first
	Options                // as InEffect gives them
	Teams     []TeamResult `json:"teams,omitempty"` // the winner first
	// CutShort is empty for a race that ran its course. Otherwise the cars are in the order in which they stood.
	CutShort Cutoff `json:"cut_short,omitempty"`
	// ReplayEndsS is set if the race's replay reached its size limit, and holds only so much of SimS.
	ReplayEndsS float64 `json:"replay_ends_s,omitempty"`
}

// Cutoff is why a result is not that of a whole race.
type Cutoff string

// The ways in which a result is cut short.
const (
	// timeLimit stopped a race of bots, or a race that nobody finished in the time that Race.Deadline allows.
	timeLimit Cutoff = "time-limit"
	// Abandoned races lost their players, who left or stopped driving.
	Abandoned Cutoff = "abandoned"
	// RecordingLimit marks the result of a replay that reached its size limit while the race went on.
	RecordingLimit Cutoff = "recording-limit"
)

// Notes returns a sentence for each way in which the result or its replay falls short of the whole race.
func (r *Result) Notes() (notes []string) {
	switch r.CutShort {
	case timeLimit:
		notes = append(notes, "The race was cut off by its time limit.")
	case Abandoned:
		notes = append(notes, "The race was abandoned: its players left or stopped driving.")
	case RecordingLimit:
		notes = append(notes, "The recording reached its size limit here, and the race went on: this is not its result.")
	}
	if r.ReplayEndsS > 0 {
		notes = append(notes, fmt.Sprintf("The recording reached its size limit: the replay holds only the first %.0f s.", r.ReplayEndsS))
	}
	return notes
}

// CarResult is how one car did.
type CarResult struct {
	Car       int     `json:"car"` // its grid slot, from 0
	Name      string  `json:"name"`
	Position  int     `json:"position"`
	Finished  bool    `json:"finished"`
	Laps      int     `json:"laps"`        // completed
	RaceTimeS float64 `json:"race_time_s"` // for a car that did not finish, the length of the race
	BestLapS  float64 `json:"best_lap_s"`  // 0 without a lap
	WallHits  int     `json:"wall_hits"`
	GhostS    float64 `json:"ghost_s"`
	// SplitsS is its race time at each of SplitsM, or 0 at one that it did not reach. A loop has none.
	SplitsS [Sectors - 1]float64 `json:"splits_s,omitzero"`
	// GhostErrorM is the mean distance between the car and the ghost beside it, in the ghost layer's testing mode.
	GhostErrorM float64 `json:"ghost_error_m,omitempty"`

	OutS   float64 `json:"out_s,omitempty"` // the race time at which it was put out of an elimination race
	Team   Team    `json:"team,omitempty"`
	Points int     `json:"points,omitempty"` // for its team
}

// PointsFor returns what a place is worth. Nearly every place scores, so that the back of the field is worth a fight.
func PointsFor(place int) int {
	return [MaxCars]int{25, 20, 16, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}[place-1]
}

// Result returns the outcome of a race that ended in this state, but for its splits, which a SplitTimer adds.
func (r *Race) Result(s *State, entrants []Entrant) Result {
	result := Result{Track: r.Course.Track.Name, SimS: max(s.Tick-StartTick, 0).Seconds(), StateHash: s.Hash()}
	options := r.Options
	options.Car = r.Class.Name
	result.Options = options.InEffect()
	result.CutShort = r.cutoff(s, entrants)
	for place, i := range r.Rank(&State{Cars: s.Cars[:Taken(entrants)]}, nil) {
		c := &s.Cars[i]
		car := CarResult{
			Car: i, Name: entrants[i].Name, Position: place + 1, Finished: c.Finished(), Laps: r.LapsDone(c),
			RaceTimeS: result.SimS, BestLapS: float64(c.BestLapMS) / 1000, WallHits: int(c.WallHits),
			GhostS: c.GhostTicks.Seconds(),
		}
		if car.Finished {
			car.RaceTimeS = float64(c.FinishMS) / 1000
		}
		result.Cars = append(result.Cars, car)
	}
	if r.Referee != nil {
		r.Referee.Score(&result, s, entrants)
	}
	return result
}

// cutoff says why a race ended in this state. It needs nothing but the state, so a replay gives the same answer.
func (r *Race) cutoff(s *State, entrants []Entrant) Cutoff {
	var hasPlayers, playerFinished, botRacing bool
	for i := range s.Cars {
		c := &s.Cars[i]
		if entrants[i].Bot {
			botRacing = botRacing || !c.Finished() && c.Mode != Parked
		} else {
			hasPlayers = true
			playerFinished = playerFinished || c.Finished()
		}
	}
	_, won := r.Deadline(s)
	switch over := r.Over(s); {
	case over && won:
		return ""
	case over || !hasPlayers:
		return timeLimit
	case playerFinished && !botRacing: // only those who gave up are missing, so waiting would change nothing
		return ""
	}
	return Abandoned
}
