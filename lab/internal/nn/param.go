package nn

import (
	"errors"
	"slices"
)

// Param is a block of weights, and the gradient that has gathered for it.
type Param struct{ Value, Grad []float32 }

// AddGrads moves the gradients of a replica's parameters into those of its original.
func AddGrads(into, from []*Param) {
	for i, p := range from {
		add(into[i].Grad, p.Grad)
		clear(p.Grad)
	}
}

// Values returns a copy of the weights, for a checkpoint.
func Values(params []*Param) [][]float32 {
	values := make([][]float32, len(params))
	for i, p := range params {
		values[i] = slices.Clone(p.Value)
	}
	return values
}

// SetValues restores what Values returned, in place, so that replicas see it. On an error it changes nothing.
func SetValues(params []*Param, values [][]float32) error {
	if !slices.EqualFunc(params, values, func(p *Param, v []float32) bool { return len(p.Value) == len(v) }) {
		return errors.New("the saved weights are for a network of another shape: use the same settings, or start afresh")
	}
	for i, p := range params {
		copy(p.Value, values[i])
	}
	return nil
}
