// Package thesis defines what the behaviour and physics engine of Daniele Spina's thesis reads and writes: the
// features of a car and of the tile beneath it, the predicted change, and the curve that carries a car through that
// change. Training and prediction share it. It knows nothing of networks, histories or other cars.
package thesis

import (
	"fmt"
	"strconv"

	"ghostline/game"
)

// Kind is what the metadata of such a model says under "kind".
const Kind = "lstm"

// The limits of a Layout.
const (
	maxSteps        = 100
	minSpacingTicks = 2 // a single tick cannot reach both a position and a velocity
	maxSpacingTicks = game.TicksPerSecond
)

// Layout says which samples a model reads.
type Layout struct {
	Steps        int  // samples in a sequence
	SpacingTicks int  // between two samples, and from the last one to the prediction
	Controls     bool // whether a sample includes the controller data
}

// DefaultLayout returns the thesis's best: 20 samples 0.2 s apart, without controller data.
func DefaultLayout() Layout { return Layout{Steps: 20, SpacingTicks: 10} }

// Features returns how many numbers describe one sample.
func (l Layout) Features() int {
	if l.Controls {
		return allFeatures
	}
	return steer
}

// Check reports what is wrong with the layout, for a history of so many ticks.
func (l Layout) Check(historyTicks int) error {
	switch {
	case l.Steps < 1 || l.Steps > maxSteps:
		return fmt.Errorf("the sequence has %d samples; use 1 to %d", l.Steps, maxSteps)
	case l.SpacingTicks < minSpacingTicks || l.SpacingTicks > maxSpacingTicks:
		return fmt.Errorf("the samples are %d ticks apart; use %d to %d", l.SpacingTicks, minSpacingTicks, maxSpacingTicks)
	case l.Steps*l.SpacingTicks >= historyTicks:
		return fmt.Errorf("%d samples %d ticks apart reach back %d ticks; keep that below %d",
			l.Steps, l.SpacingTicks, l.Steps*l.SpacingTicks, historyTicks)
	}
	return nil
}

// Meta returns the layout as a model's metadata.
func (l Layout) Meta() map[string]string {
	return map[string]string{
		"kind": Kind, "steps": strconv.Itoa(l.Steps), "spacing_ticks": strconv.Itoa(l.SpacingTicks),
		"controls": strconv.FormatBool(l.Controls),
	}
}

// WithMeta returns the layout, changed by whatever a model's metadata says of it.
func (l Layout) WithMeta(meta func(key string) string) (Layout, error) {
	var err error
	if text := meta("controls"); text != "" {
		if l.Controls, err = strconv.ParseBool(text); err != nil {
			return l, fmt.Errorf("the metadata \"controls\" is %.20q; use true or false", text)
		}
	}
	for _, field := range []struct {
		key   string
		value *int
	}{{"steps", &l.Steps}, {"spacing_ticks", &l.SpacingTicks}} {
		if text := meta(field.key); text != "" {
			if *field.value, err = strconv.Atoi(text); err != nil {
				return l, fmt.Errorf("the metadata %q is %.20q; use a whole number", field.key, text)
			}
		}
	}
	return l, nil
}

func (l Layout) seconds() float64 { return game.Tick(l.SpacingTicks).Seconds() }
