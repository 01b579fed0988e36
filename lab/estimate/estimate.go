// Package estimate says how a track will race from its shape alone, quickly enough to follow a drag in the editor.
// It estimates the figures that package trackstats measures, and runs no race.
package estimate

import (
	"fmt"
	"strings"

	"ghostline/assets"
	"ghostline/internal/safefile"
	"ghostline/lab/estimate/internal/model"
	"ghostline/lab/estimate/internal/shape"
	"ghostline/tracks"
)

// Estimate is one figure of a three-lap race of eight bots.
type Estimate struct {
	Key  string // as in the JSON of a track's report
	Name string // for people
	Unit string // empty for a count
	// Known is false, and the numbers 0, where the model does no better than the mean of all tracks. Show nothing then.
	Known        bool
	Value        float64
	TypicalError float64 // in the same unit
}

// Text gives the value, its error and its unit, as "112.3 ± 1.1 km/h": people read speeds as a report gives them.
func (e Estimate) Text() string {
	if e.Key == model.MeanSpeed {
		const kmhPerMPS = 3.6
		e.Value, e.TypicalError, e.Unit = e.Value*kmhPerMPS, e.TypicalError*kmhPerMPS, "km/h"
	}
	decimals := 1
	if e.TypicalError >= 3 {
		decimals = 0
	}
	return strings.TrimSpace(fmt.Sprintf("%.*f ± %.*f %s", decimals, e.Value, decimals, max(e.TypicalError, 0.1), e.Unit))
}

// Estimator holds trained models. It never changes, and may be shared between goroutines.
type Estimator struct{ file *model.File }

// New returns the estimator that ships with the game. Make it once, and keep it.
func New() (*Estimator, error) {
	data, err := assets.Models.ReadFile("models/" + model.Name)
	if err != nil {
		return nil, err
	}
	return decode(data)
}

// Open returns the estimator in a file that training wrote.
func Open(path string) (*Estimator, error) {
	data, err := safefile.Read(path, model.MaxBytes)
	if err != nil {
		return nil, err
	}
	e, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", safefile.Shown(path), err)
	}
	return e, nil
}

func decode(data []byte) (*Estimator, error) {
	file, err := model.Decode(data, shape.DrivenNames())
	if err != nil {
		return nil, err
	}
	return &Estimator{file}, nil
}

// Track returns every figure, always in the same order. The track must be valid and long enough to race, but a loop
// need not meet its start yet.
func (e *Estimator) Track(t tracks.Track) ([]Estimate, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	if lengthM := t.Length(); lengthM < tracks.MinLengthM {
		return nil, fmt.Errorf("the track is %.7g m long; an estimate needs at least %d m", lengthM, tracks.MinLengthM)
	}
	features := shape.Driven(&t).Values
	estimates := []Estimate{
		{Key: model.MeanSpeed, Name: "Mean speed", Unit: "m/s"},
		{Key: model.Overtakes, Name: "Overtakes"},
		{Key: model.Collisions, Name: "Collisions"},
		{Key: model.PositionChanges, Name: "Position changes", Unit: "a car"},
		{Key: model.Spread, Name: "First to last", Unit: "s"},
	}
	for i := range estimates {
		if figure, known := e.file.Figures[estimates[i].Key]; known {
			estimates[i].Known = true
			estimates[i].Value, estimates[i].TypicalError = figure.Estimate(features)
		}
	}
	return estimates, nil
}
