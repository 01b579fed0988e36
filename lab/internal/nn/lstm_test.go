package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// unroll runs whole sequences, [steps,batch,in], and returns every step's outputs.
func unroll(l *LSTM, x []float32, batch int, tape *LSTMTape) (outputs []float32) {
	tape.Begin(batch)
	for step := range slices.Chunk(x, batch*l.in) {
		outputs = append(outputs, l.Step(step, tape)...)
	}
	return outputs
}

func sequenceNoise(n int, seed uint64) []float32 {
	random, x := rand.New(rand.NewPCG(seed, 1)), make([]float32, n)
	for i := range x {
		x[i] = float32(random.NormFloat64())
	}
	return x
}

func TestLSTMGradientsMatchFiniteDifferences(t *testing.T) {
	for _, c := range []struct{ in, hidden, steps, batch int }{{3, 5, 6, 2}, {4, 9, 3, 7}, {1, 1, 1, 1}} {
		original := NewLSTM(c.in, c.hidden, 1)
		l, tape := original.Replica(), new(LSTMTape)
		x, pull := sequenceNoise(c.steps*c.batch*c.in, 2), sequenceNoise(c.steps*c.batch*c.hidden, 3)
		loss := func() (sum float64) {
			for i, y := range unroll(l, x, c.batch, tape) {
				sum += float64(y) * float64(pull[i])
			}
			return sum
		}
		input := &Param{x, make([]float32, len(x))}
		for range 2 { // the second pass must not see what the first left behind
			AddGrads(original.Params(), l.Params())
			loss()
			l.Backward(tape, slices.Clone(pull), input.Grad)
		}
		for block, p := range append(l.Params(), input) {
			for i, value := range p.Value {
				const nudge = 1e-2
				p.Value[i] = value + nudge
				above := loss()
				p.Value[i] = value - nudge
				want := (above - loss()) / (2 * nudge)
				p.Value[i] = value
				if math.Abs(float64(p.Grad[i])-want) > 1e-3*(1+math.Abs(want)) {
					t.Fatalf("%+v: gradient %d of block %d is %v, want %v", c, i, block, p.Grad[i], want)
				}
			}
		}
	}
}

func BenchmarkLSTMForwardAndBackward(b *testing.B) {
	const width, steps, batch = 64, 20, 30
	l, tape := NewLSTM(width, width, 1), new(LSTMTape)
	x, dIn := sequenceNoise(steps*batch*width, 2), make([]float32, steps*batch*width)
	for b.Loop() {
		l.Backward(tape, unroll(l, x, batch, tape), dIn)
	}
}
