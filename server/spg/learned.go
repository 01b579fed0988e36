package spg

import (
	"slices"

	"ghostline/game"
	"ghostline/game/neural"
	"ghostline/server/spg/sense"
)

// inputEngine is the learned ghost. It predicts what the driver would do with the controls, and leaves the rest to
// the step, so it can do nothing that a car cannot.
type inputEngine struct {
	model   *neural.Model
	scene   sense.Scene
	due     []*Subject
	in, out []float32
}

// plan is what an inputEngine keeps for one subject.
type plan struct {
	past         sense.Past
	recalledAt   game.Tick // the subject's age then
	steer, pedal float64
}

func newInputEngine(model *neural.Model) (*inputEngine, error) {
	return &inputEngine{model: model}, model.Expect([]int{sense.Inputs}, sense.Outputs)
}

func (e *inputEngine) predict(subjects []*Subject, controls []game.Control) error {
	e.due, e.in = e.due[:0], e.in[:0]
	for _, s := range subjects {
		if s.Age%sense.EveryTicks == 0 {
			e.due = append(e.due, s)
			e.sense(s)
		}
	}
	if len(e.due) > 0 {
		e.out = slices.Grow(e.out[:0], len(e.due)*sense.Outputs)[:len(e.due)*sense.Outputs]
		if err := e.model.Run(e.in, e.out, len(e.due)); err != nil {
			return err
		}
	}
	for i, s := range e.due {
		s.plan.steer, s.plan.pedal = sense.Decide(e.out[i*sense.Outputs:], s.Car())
	}
	for i, s := range subjects {
		controls[i] = game.Control{}
		if s.racing() {
			controls[i].Input = sense.Input(s.plan.steer, s.plan.pedal, s.Car())
		}
	}
	return nil
}

func (e *inputEngine) sense(s *Subject) {
	car, p := s.Car(), &s.plan
	e.scene.Look(s.Race, s.World, s.Index, car)
	if s.freshNews() {
		e.scene.Recall(&p.past, s.Past)
		p.recalledAt = s.Age
	}
	e.in = p.past.Append(e.scene.Now(e.in, car, &p.past), s.Age-p.recalledAt)
}
