package store

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

// Limits on what a race may say of itself.
const (
	maxIDBytes   = 128
	maxTextBytes = 1024
	maxFlags     = 512
)

// Race is a race that has ended.
type Race struct {
	// ID is unique across a fleet and for ever, such as rand.Text gives. A race whose ID is known counts no further.
	ID     string      `json:"id"`
	Time   time.Time   `json:"time"` // of its end
	Server string      `json:"server"`
	Room   string      `json:"room"`
	Track  Track       `json:"track"`
	Laps   int         `json:"laps"`
	Result game.Result `json:"result"`
	// Unranked says that the race's mode or conditions keep it out of the ratings and off the boards.
	Unranked bool `json:"unranked,omitempty"`
	// Keys holds, by grid slot, the key of the player who started in each car, even one who has left since.
	// It is empty for a bot and for a player without a key.
	Keys  []string  `json:"keys"`
	Flags []Flag    `json:"flags,omitempty"`
	Late  []LateLap `json:"late,omitempty"`
	// Replay is needed for a lap to reach a board. It must no longer be recording. Queries leave it nil.
	Replay *replay.Replay `json:"-"`
}

// Flag is what the fair play checks found odd about one car's race.
type Flag struct {
	Car  int    `json:"car"` // its grid slot
	What string `json:"what"`
}

// LateLap is a lap in which a car's late inputs were used, or its ghost gave way while they were awaited.
type LateLap struct {
	Car int `json:"car"` // its grid slot
	Lap int `json:"lap"` // from 1
	// Ticks is how many came so late that they count as a ghost's, and mark the lap.
	Ticks game.Tick `json:"ticks,omitempty"`
}

// Track is a road and the rules under which it is raced. Laps are compared only if all but the name agree.
type Track struct {
	Name    string `json:"name"`
	Hash    string `json:"hash"` // of the road, without its words and scenery
	Physics int    `json:"physics"`
	Car     string `json:"car,omitempty"` // the class, unless it is the classic one
	Damage  bool   `json:"damage,omitempty"`
	Stage   bool   `json:"stage,omitempty"` // an open road, whose one lap is the whole race
}

// TrackOf returns the track of a race that this program runs.
func TrackOf(race *game.Race) Track {
	whole := &race.Course.Track
	road := tracks.Track{Closed: whole.Closed, Segments: slices.Clone(whole.Segments), Pit: whole.Pit}
	for i := range road.Segments {
		road.Segments[i].Name = ""
	}
	t := Track{
		Name: whole.Name, Hash: fmt.Sprintf("%.12x", sha256.Sum256(format.Encode(road))),
		Physics: game.PhysicsVersion, Damage: race.Damage, Stage: !road.Closed,
	}
	if race.Class != game.Classic {
		t.Car = race.Class.Name
	}
	return t
}

// Board returns the id of the track's leaderboard.
func (t Track) Board() string {
	id := fmt.Sprintf("%s-%d", t.Hash, t.Physics)
	if t.Car != "" {
		id += "-" + t.Car
	}
	if t.Damage {
		id += "-damage"
	}
	return id
}

// Class returns the name of the class of car.
func (t Track) Class() string { return cmp.Or(t.Car, game.Classic.Name) }

// key returns the key of a car's player, or nothing.
func (r *Race) key(car int) string {
	if car >= len(r.Keys) {
		return ""
	}
	return r.Keys[car]
}

func (r *Race) flagged(car int) bool {
	return slices.ContainsFunc(r.Flags, func(f Flag) bool { return f.Car == car })
}

func (r *Race) wasLate(car int) bool {
	return slices.ContainsFunc(r.Late, func(l LateLap) bool { return l.Car == car })
}

func (r *Race) lateTicks(car, lap int) (ticks game.Tick) {
	for _, l := range r.Late {
		if l.Car == car && l.Lap == lap {
			ticks += l.Ticks
		}
	}
	return ticks
}

// check refuses a race that could not have been run.
func (r *Race) check() error {
	cars := r.Result.Cars
	switch {
	case r.ID == "" || len(r.ID) > maxIDBytes:
		return fmt.Errorf("a race needs an id of 1 to %d bytes", maxIDBytes)
	case r.Time.Year() < 1971 || r.Time.Year() > 9999:
		return errors.New("a race needs the time of its end")
	case len(cars) == 0 || len(cars) > game.MaxCars || len(r.Keys) > len(cars):
		return fmt.Errorf("a race needs 1 to %d cars, and at most one key for each", game.MaxCars)
	case len(r.Flags) > maxFlags:
		return fmt.Errorf("a race may have at most %d flags", maxFlags)
	case len(r.Late) > game.MaxCars*game.MaxLaps || slices.ContainsFunc(r.Late, func(l LateLap) bool { return l.Ticks < 0 || l.Ticks > maxCarTicks }):
		return errors.New("a race's late laps are out of range")
	}
	texts := append([]string{r.Server, r.Room, r.Track.Name, r.Track.Hash, r.Track.Car, r.Result.Track}, r.Keys...)
	for _, flag := range r.Flags {
		texts = append(texts, flag.What)
	}
	var seen [game.MaxCars]bool
	for _, car := range cars {
		if car.Car < 0 || car.Car >= len(cars) || seen[car.Car] {
			return errors.New("a race's result must hold each grid slot once")
		}
		seen[car.Car], texts = true, append(texts, car.Name)
	}
	for _, text := range texts {
		if len(text) > maxTextBytes {
			return fmt.Errorf("a name or a key may have at most %d bytes", maxTextBytes)
		}
	}
	return nil
}
