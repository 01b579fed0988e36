// Package handling measures how the classes of car drive: whether slides can be held and pay, whether braking and
// avoiding walls pay, and whether the slipstream makes passes. It acts only through inputs, as a player does.
package handling

import (
	"context"
	"fmt"
	"io"
	"slices"

	"ghostline/game"
	"ghostline/lab/internal/run"
	"ghostline/server/race"
	"ghostline/tracks/generate"
	"ghostline/tracks/lookup"
)

const (
	maxAttempts, maxStages, maxWidth = 100_000, 100, 1000

	duelTrack = "speedway"
	soloLaps  = game.DefaultLaps
)

// circuits are a track between walls, and one with room to run wide.
var circuits = []string{"downtown", "parkland"}

// Options says how much to measure.
type Options struct {
	Hairpins int
	Duels    int // for each class and level of bot
	Stages   int // unseen ones, to search
	Width    int // of each search; 0 leaves the searches out
	Seed     uint64
	Progress io.Writer
}

// Check reports what is wrong with the options.
func (o *Options) Check() error {
	switch {
	case min(o.Hairpins, o.Duels) < 1 || max(o.Hairpins, o.Duels) > maxAttempts:
		return fmt.Errorf("give 1 to %d hairpins and duels, not %d and %d", maxAttempts, o.Hairpins, o.Duels)
	case o.Stages < 0 || o.Stages > maxStages:
		return fmt.Errorf("give 0 to %d stages, not %d", maxStages, o.Stages)
	case o.Width < 0 || o.Width > maxWidth:
		return fmt.Errorf("give a width of 0 to %d, not %d", maxWidth, o.Width)
	}
	return nil
}

// Report is all that was measured. Its drivers are simulated.
type Report struct {
	Hairpins     int       `json:"hairpins"`
	HairpinsHeld int       `json:"hairpins_held"`
	Stages       []Stage   `json:"stages"`
	Laps         []Lap     `json:"laps"`
	Braking      []Braking `json:"braking"`
	Duels        []Duels   `json:"duels"`
}

// Stage is the best times that a search finds on a rally stage. A car whose slides pay may slide as it likes, and any
// other must slide in each tight bend.
type Stage struct {
	Car      string  `json:"car"`
	Track    string  `json:"track"`
	CleanS   float64 `json:"clean_s"`
	SlidingS float64 `json:"sliding_s"`
}

// Lap is the best standing laps that a search finds on a circuit: one that touches no wall, and one that may.
type Lap struct {
	Car      string  `json:"car"`
	Track    string  `json:"track"`
	TimeS    float64 `json:"time_s"`
	WallsS   float64 `json:"walls_s"`
	WallHits int     `json:"wall_hits"` // in the second
	// The first lap, at each tick.
	alongM, offsetM, speedMPS []float64
}

// Braking is the race times of three bots that never brake, as shares of the medium bot's. One that does not finish
// counts as the race's time limit.
type Braking struct {
	Car      string  `json:"car"`
	Track    string  `json:"track"`
	MediumS  float64 `json:"medium_s"`
	FlatOut  float64 `json:"flat_out"`
	Lifting  float64 `json:"lifting"`
	Coasting float64 `json:"coasting"`
}

// Duels is how two bots of one level race each other.
type Duels struct {
	Car      string  `json:"car"`
	Driver   string  `json:"driver"`
	Swaps    float64 `json:"swaps"` // of the lead, in a race
	PoleWins float64 `json:"pole_wins"`
}

// Run measures every class.
func Run(ctx context.Context, o Options) (r *Report, err error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	r = o.plan()
	jobs := []func() error{func() (err error) {
		r.HairpinsHeld, err = hairpinsHeld(game.Rally, o.Hairpins, o.Seed)
		return err
	}}
	for i := range r.Stages {
		jobs = append(jobs, func() error { return r.Stages[i].measure(ctx, o.Width) })
	}
	for i := range r.Laps {
		jobs = append(jobs, func() error { return r.Laps[i].measure(ctx, o.Width) })
	}
	for i := range r.Braking {
		jobs = append(jobs, func() error { return r.Braking[i].measure(ctx, o.Seed) })
	}
	for i := range r.Duels {
		jobs = append(jobs, func() error { return r.Duels[i].measure(ctx, o.Duels, o.Seed) })
	}
	return r, run.EachWithBar(ctx, o.Progress, "cars", len(jobs), func(i int) error { return jobs[i]() })
}

// plan returns a report whose rows say what to measure.
func (o *Options) plan() *Report {
	r := &Report{Hairpins: o.Hairpins, Stages: []Stage{}, Laps: []Lap{}}
	for _, class := range game.Classes() {
		for _, track := range circuits {
			r.Braking = append(r.Braking, Braking{Car: class.Name, Track: track})
			if o.Width > 0 {
				r.Laps = append(r.Laps, Lap{Car: class.Name, Track: track})
			}
		}
		for _, spec := range []string{easyBot, mediumBot, hardBot} {
			r.Duels = append(r.Duels, Duels{Car: class.Name, Driver: spec})
		}
		if o.Width > 0 && (class.SlidesPay() || class.Downforce() > 0) {
			for i := range uint64(o.Stages) {
				r.Stages = append(r.Stages, Stage{Car: class.Name, Track: lookup.Rally.Name(generate.FirstUnseenSeed + i)})
			}
		}
	}
	return r
}

func raceOn(track, car string, laps int) (*game.Race, error) {
	course, err := race.NamedCourse(track)
	if err != nil {
		return nil, err
	}
	rules := game.NewRace(course, laps)
	rules.Class, err = game.ClassNamed(car)
	return rules, err
}

func (s *Stage) measure(ctx context.Context, width int) error {
	rules, err := raceOn(s.Track, s.Car, 1)
	if err != nil {
		return err
	}
	sideways := sliding
	if rules.Class.SlidesPay() {
		sideways = free
	}
	best, err := searchStyles(ctx, rules, width, clean, sideways)
	if err == nil {
		s.CleanS, s.SlidingS = best[0].timeS(), best[1].timeS()
	}
	return err
}

func (l *Lap) measure(ctx context.Context, width int) error {
	rules, err := raceOn(l.Track, l.Car, 1)
	if err != nil {
		return err
	}
	best, err := searchStyles(ctx, rules, width, wallsFree, free, clean)
	if err != nil {
		return err
	}
	l.WallsS, l.WallHits = best[0].timeS(), int(best[0].finisher().WallHits)
	lap := slices.MinFunc(slices.DeleteFunc(best, func(f found) bool { return f.finisher().WallHits > 0 }), compareFound)
	l.TimeS = lap.timeS()
	for i := range lap.cars {
		c := &lap.cars[i]
		l.alongM = append(l.alongM, rules.ProgressM(c))
		l.offsetM = append(l.offsetM, rules.Bearing(c).Offset)
		l.speedMPS = append(l.speedMPS, c.Vel.Len())
	}
	return nil
}

func (b *Braking) measure(ctx context.Context, seed uint64) error {
	const mediumBots = 8 // whose skill varies
	rules, err := raceOn(b.Track, b.Car, soloLaps)
	if err != nil {
		return err
	}
	for i := range uint64(mediumBots) {
		timeS, err := soloS(ctx, rules, mediumBot, seed+i, nil)
		if err != nil {
			return err
		}
		b.MediumS += timeS / mediumBots
	}
	timesS, err := unbrakedS(ctx, rules, seed)
	b.FlatOut, b.Lifting, b.Coasting = timesS[0]/b.MediumS, timesS[1]/b.MediumS, timesS[2]/b.MediumS
	return err
}

func (d *Duels) measure(ctx context.Context, count int, seed uint64) error {
	rules, err := raceOn(duelTrack, d.Car, duelLaps)
	if err != nil {
		return err
	}
	for i := range uint64(count) {
		swaps, poleWon, err := duel(ctx, rules, d.Driver, seed*maxAttempts+i)
		if err != nil {
			return err
		}
		d.Swaps += float64(swaps) / float64(count)
		if poleWon {
			d.PoleWins += 1 / float64(count)
		}
	}
	return nil
}
