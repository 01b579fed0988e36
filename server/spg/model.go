package spg

import (
	"cmp"
	"fmt"

	"ghostline/game"
	"ghostline/game/neural"
	"ghostline/server/spg/thesis"
)

// engine is a predictor that runs a model, and so can fail.
type engine interface {
	predict(subjects []*Subject, controls []game.Control) error
}

// guarded hands the cars for which its engine fails to follow-road, so that a bad model never ends a race.
type guarded struct {
	engine engine
	hash   string
	spare  Predictor
	err    error // the first failure

	sound    []*Subject
	controls []game.Control
}

// NewModelPredictor returns the predictor that runs a model: the thesis's engine if it takes a sequence or says
// that it is of that kind, and otherwise the learned ghost.
func NewModelPredictor(model *neural.Model) (Predictor, error) {
	g := &guarded{hash: model.Hash(), spare: rule(newRoadFollower().predict)}
	var err error
	if len(model.Input()) > 1 || model.Meta("kind") == thesis.Kind {
		g.engine, err = newSequenceEngine(model)
	} else {
		g.engine, err = newInputEngine(model)
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

func (g *guarded) Predict(subjects []*Subject, controls []game.Control) {
	g.sound, g.controls = g.sound[:0], g.controls[:0]
	for _, s := range subjects {
		if s.spare == nil {
			g.sound, g.controls = append(g.sound, s), append(g.controls, game.Control{})
		}
	}
	if err := g.engine.predict(g.sound, g.controls); err != nil {
		g.err = cmp.Or(g.err, err)
		for _, s := range g.sound {
			s.spare = &Subject{Race: s.Race, Index: s.Index}
		}
	}
	next := 0
	for i, s := range subjects {
		if s.spare == nil {
			controls[i] = g.controls[next]
			next++
			continue
		}
		s.spare.Past, s.spare.World = s.Past, s.World
		g.spare.Predict([]*Subject{s.spare}, controls[i:i+1])
		s.spare.Age++
	}
}

// Failure reports why a predictor's model has had to be replaced by follow-road, if it ever has.
func Failure(p Predictor) error {
	if g, ok := p.(*guarded); ok && g.err != nil {
		return fmt.Errorf("follow-road stood in for the predictor: %w", g.err)
	}
	return nil
}

// ModelHash identifies a predictor's model. It is empty for one that has none.
func ModelHash(p Predictor) string {
	if g, ok := p.(*guarded); ok {
		return g.hash
	}
	return ""
}
