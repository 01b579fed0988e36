package game

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ghostline/internal/geom"
)

// Options is what a host chooses about a race, besides its track, its laps and its field. The zero value is a plain
// race in the classic car. Package mode makes a Race of them.
type Options struct {
	Car     string   `json:"car,omitempty"` // the name of the class
	Mode    RaceMode `json:"mode,omitempty"`
	Minutes int      `json:"minutes,omitempty"` // of a hot-lap round; 0 for DefaultMinutes
	Damage  bool     `json:"damage,omitempty"`  // contact does damage

	Reverse   bool      `json:"reverse,omitempty"` // the track is driven the other way
	Rain      float64   `json:"rain,omitempty"`    // from 0, which is dry, to 1
	TimeOfDay TimeOfDay `json:"time_of_day,omitempty"`
	Handicap  bool      `json:"handicap,omitempty"` // those who are far ahead are slowed
}

// The length of a hot-lap round.
const (
	DefaultMinutes = 5
	MaxMinutes     = 60
)

// wettestGrip is State.Grip in the heaviest rain.
const wettestGrip = 0.6

// RaceMode says what a race is run for.
type RaceMode string

// The modes.
const (
	PlainRace   RaceMode = ""
	Elimination RaceMode = "elimination"
	HotLap      RaceMode = "hotlap"
	Teams       RaceMode = "teams"

	plainRaceName = "race"
)

// RaceModes returns every mode, in the order of the menus.
func RaceModes() []RaceMode { return []RaceMode{PlainRace, Elimination, HotLap, Teams} }

// RaceModeNamed undoes String. Options.Check refuses an unknown name.
func RaceModeNamed(name string) RaceMode {
	if name == plainRaceName {
		return PlainRace
	}
	return RaceMode(name)
}

// String returns the mode's name on the command line.
func (m RaceMode) String() string { return cmp.Or(string(m), plainRaceName) }

// TimeOfDay is the light in which a race is drawn. It changes nothing else.
type TimeOfDay string

// The times of day.
const (
	TrackTime TimeOfDay = "" // that of the track's theme
	Dawn      TimeOfDay = "dawn"
	Day       TimeOfDay = "day"
	Dusk      TimeOfDay = "dusk"
	Night     TimeOfDay = "night"
)

// TimesOfDay returns every time of day, in the order of the menus.
func TimesOfDay() []TimeOfDay { return []TimeOfDay{TrackTime, Dawn, Day, Dusk, Night} }

// Check reports the first option that is out of range.
func (o Options) Check() error {
	switch {
	case !slices.Contains(RaceModes(), o.Mode):
		return fmt.Errorf("unknown mode %.40q; use %s", string(o.Mode), listed(RaceModes()))
	case o.Minutes < 0 || o.Minutes > MaxMinutes:
		return fmt.Errorf("a hot-lap round lasts 1 to %d minutes, not %d", MaxMinutes, o.Minutes)
	case !(o.Rain >= 0 && o.Rain <= 1): // so that NaN fails
		return fmt.Errorf("the rain is %v; it must be from 0 to 1", o.Rain)
	case !slices.Contains(TimesOfDay(), o.TimeOfDay):
		return fmt.Errorf("unknown time of day %.40q; use %s", o.TimeOfDay, listed(TimesOfDay()[1:]))
	}
	_, err := ClassNamed(o.Car)
	return err
}

func listed[T ~string](values []T) string {
	var names []string
	for _, value := range values {
		names = append(names, fmt.Sprint(value))
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// SetsRecords reports whether the laps and the result of such a race count for records and ratings. Each class has
// its own, and so have races with damage.
func (o Options) SetsRecords() bool {
	return (o.Mode == PlainRace || o.Mode == Teams) && !o.Reverse && o.Rain == 0 && o.TimeOfDay == TrackTime && !o.Handicap
}

// CarClass returns the class that Car names, or Classic if Check refuses the name.
func (o Options) CarClass() *Class {
	class, _ := ClassNamed(o.Car)
	return cmp.Or(class, Classic)
}

// Grip returns State.Grip in this weather.
func (o Options) Grip() float64 { return geom.Lerp(1, wettestGrip, o.Rain) }

// RoundMinutes returns the length of a hot-lap round.
func (o Options) RoundMinutes() int { return cmp.Or(o.Minutes, DefaultMinutes) }

// InEffect returns the options in one form for each kind of race: without the name of the classic class, and with
// Minutes in a hot-lap round alone.
func (o Options) InEffect() Options {
	if o.Car == Classic.Name {
		o.Car = ""
	}
	o.Minutes = o.RoundMinutes()
	if o.Mode != HotLap {
		o.Minutes = 0
	}
	return o
}

// Words names all that sets such a race apart from a plain one in the classic car.
func (o Options) Words() (words []string) {
	note := func(on bool, word string) {
		if on {
			words = append(words, word)
		}
	}
	note(o.CarClass() != Classic, o.Car)
	note(o.Mode == HotLap, fmt.Sprintf("%d-minute hot lap", o.RoundMinutes()))
	note(o.Mode != HotLap && o.Mode != PlainRace, o.Mode.String())
	note(o.Reverse, "reverse")
	note(o.Rain > 0, fmt.Sprintf("rain %.2g", o.Rain))
	note(o.TimeOfDay != TrackTime, string(o.TimeOfDay))
	note(o.Damage, "damage")
	note(o.Handicap, "handicap")
	return words
}
