package game

// Entrant is who drives a car.
type Entrant struct {
	Name   string `json:"name"`
	Colour int    `json:"colour"` // 0..Colours-1
	Bot    bool   `json:"bot,omitempty"`
}

// Colours is how many liveries there are: one for each car of a full grid.
const Colours = MaxCars

// Result is the outcome of a race.
type Result struct {
	Track     string      `json:"track"`
	SimS      float64     `json:"sim_s"` // from the green light to the race's end
	StateHash string      `json:"state_hash"`
	Cars      []CarResult `json:"cars"` // the winner first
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
}

// Result returns the outcome of a race that ended in this state, but for its splits, which a SplitTimer adds.
func (r *Race) Result(s *State, entrants []Entrant) Result {
	result := Result{Track: r.Course.Track.Name, SimS: max(s.Tick-StartTick, 0).Seconds(), StateHash: s.Hash()}
	for place, i := range r.Rank(s, nil) {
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
	return result
}
