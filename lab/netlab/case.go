// Package netlab measures the netcode: real rooms and real clients race over bad links, and what each player predicted
// and drew is compared with the race's final states. It knows nothing of the client's or the server's insides.
package netlab

import (
	"fmt"
	"time"

	"ghostline/net/linksim"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/server/spg"
	"ghostline/tracks"
)

// NoPredictor stands for a race without ghosts, in which a missing input repeats the last one.
const NoPredictor = "none"

// raceCase is one set of races.
type raceCase struct {
	Name      string
	Course    *tracks.Course
	Car       string // the class
	Laps      int
	Seed      uint64
	Predictor string
	Late      race.LatePolicy

	Drivers []string           // the races take these in turn; none means closeRacer
	Players int                // simulated people, each with a client of their own
	Bots    int                // more of them, run by the server
	Watcher bool               // one more client only watches
	Link    linksim.Conditions // everyone's
	Drift   float64            // the players' clocks run fast and slow in turn by this share

	// Traces holds the recorded links that replace Link, by player. If there is only one, its player is the Victim.
	Traces map[int]*linksim.Trace
	Victim int

	// Unseen leaves the screens undrawn, where only the result matters.
	Unseen bool
	// Uneven makes the frames of virtual time take from 8 to 24 ms.
	Uneven bool

	// Blackout cuts the Victim off for so long, every cutEvery. FreeAir makes it wait until no rival is near.
	Blackout time.Duration
	FreeAir  bool

	// The room races at least so many times, and for at least so long.
	Races int
	For   time.Duration
	// Sockets runs it in real time, over loopback.
	Sockets bool
}

func (c *raceCase) config() room.Config {
	config := room.Config{Settings: race.DefaultSettings(), MinPlayers: c.Players}
	config.Course, config.Laps, config.Bots, config.Seed = c.Course, c.Laps, c.Bots, c.Seed
	config.Car = c.Car
	config.Late = c.Late
	config.Driver = "human-like"
	if c.Predictor == NoPredictor {
		config.Ghosts.Mode = spg.Off
	} else {
		config.Ghosts.Predictor = c.Predictor
	}
	return config
}

func (c *raceCase) clients() int {
	if c.Watcher {
		return c.Players + 1
	}
	return c.Players
}

// undisturbed returns the same races on a perfect link.
func (c *raceCase) undisturbed() raceCase {
	return raceCase{
		Course: c.Course, Car: c.Car, Laps: c.Laps, Seed: c.Seed, Predictor: NoPredictor, Drivers: c.Drivers, Players: c.Players, Bots: c.Bots,
		Races: c.Races, Unseen: true,
	}
}

// hasVictim reports whether one player alone is disturbed.
func (c *raceCase) hasVictim() bool { return c.Blackout > 0 || len(c.Traces) == 1 }

// over returns the case on a link, and names it after that.
func (c raceCase) over(roundTripMS, jitterMS int, loss float64) raceCase {
	c.Link = linksim.Conditions{Delay: ms(roundTripMS) / 2, Jitter: ms(jitterMS), Loss: loss}
	c.Name = fmt.Sprintf("%d ms", roundTripMS)
	if jitterMS > 0 {
		c.Name += fmt.Sprintf(" ±%d", jitterMS)
	}
	if loss > 0 {
		c.Name += fmt.Sprintf(", %g%% loss", 100*loss)
	}
	return c
}

// cut returns the case with blackouts.
func (c raceCase) cut(lengthMS int) raceCase {
	c.Blackout = ms(lengthMS)
	c.Name += fmt.Sprintf(", %g s blackouts", c.Blackout.Seconds())
	return c
}

func ms(n int) time.Duration { return time.Duration(n) * time.Millisecond }
