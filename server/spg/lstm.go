package spg

import (
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/game/ghost"
	"ghostline/game/neural"
	"ghostline/server/spg/thesis"
)

// sequenceEngine is the thesis's behaviour and physics engine. From a sequence of a car's samples it predicts the
// next one, and carries the car there along a curve.
type sequenceEngine struct {
	model   *neural.Model
	layout  thesis.Layout
	due     []*Subject
	in, out []float32
}

func newSequenceEngine(model *neural.Model) (*sequenceEngine, error) {
	// A model without metadata is read by its shape.
	layout, shape := thesis.DefaultLayout(), model.Input()
	if len(shape) == 2 {
		layout.Steps, layout.Controls = shape[0], shape[1] > layout.Features()
	}
	layout, err := layout.WithMeta(model.Meta)
	if err == nil {
		err = layout.Check(ghost.HistoryTicks)
	}
	if err != nil {
		return nil, fmt.Errorf("the sequence model does not fit: %w", err)
	}
	want := []int{layout.Steps, layout.Features()}
	if len(shape) == 1 {
		want = []int{layout.Steps * layout.Features()}
	}
	return &sequenceEngine{model: model, layout: layout}, model.Expect(want, thesis.Outputs)
}

func (e *sequenceEngine) predict(subjects []*Subject, controls []game.Control) error {
	e.due = e.due[:0]
	for _, s := range subjects {
		if int(s.Age)%e.layout.SpacingTicks == 0 {
			e.due = append(e.due, s)
		}
	}
	if err := e.plan(e.due); err != nil {
		return err
	}
	for i, s := range subjects {
		controls[i] = e.follow(s)
	}
	return nil
}

// plan predicts each subject's next sample, in one run of the model.
func (e *sequenceEngine) plan(subjects []*Subject) error {
	count, size := len(subjects), e.layout.Steps*e.layout.Features()
	if count == 0 {
		return nil
	}
	e.in = slices.Grow(e.in[:0], count*size)[:count*size]
	e.out = slices.Grow(e.out[:0], count*thesis.Outputs)[:count*thesis.Outputs]
	for i, s := range subjects {
		copy(e.in[i*size:], e.describe(s))
	}
	if err := e.model.Run(e.in, e.out, count); err != nil {
		return err
	}
	for i, s := range subjects {
		car := s.Car()
		from := thesis.Motion{Vel: car.Vel, Heading: car.Heading, Spin: car.Spin}
		s.curve = e.layout.Curve(s.Race.Class, from, thesis.Change(e.out[i*thesis.Outputs:]))
	}
	return nil
}

// describe returns a subject's sequence. While a ghost drives, its past does not change, so only one sample is new.
func (e *sequenceEngine) describe(s *Subject) []float32 {
	if s.freshNews() || s.sequence == nil {
		size := e.layout.Steps * e.layout.Features()
		s.sequence = slices.Grow(s.sequence[:0], size)[:size]
		e.layout.Sequence(s.sequence, s.Race.Course, s.World.Grip, s.Past.Ago)
	} else {
		e.layout.Advance(s.sequence, s.Race.Course, s.World.Grip, s.Past.Ago)
	}
	return s.sequence
}

// follow returns the curve's next tick as a change to the car's present motion. So a hit keeps its effect, and in an
// open loop the ghost is given the predicted change, whatever the real car has done since.
func (e *sequenceEngine) follow(s *Subject) game.Control {
	car, tick := s.Car(), int(s.Age)%e.layout.SpacingTicks
	before, _ := s.curve.Rates(tick)
	vel, spin := s.curve.Rates(tick + 1)
	return game.Override(car.Vel.Add(vel.Sub(before)), car.Heading+spin*game.TickSeconds)
}
