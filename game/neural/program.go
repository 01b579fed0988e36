package neural

import "sync"

// program is the built-in pass of one model. It takes a row at a time, so a row's result does not
// depend on its batch.
type program struct {
	operations   []operation
	widest, work int // the values in the largest row, and in the largest working space
	scratch      sync.Pool
}

// operation either changes a row in place, or writes a new one of some size.
type operation struct {
	change func(row []float32)
	layer  layer
	size   int
}

type layer func(out, in, work []float32)

func newProgram(inputs int) *program {
	p := &program{widest: inputs}
	p.scratch.New = func() any { return new(make([]float32, 2*p.widest+p.work)) }
	return p
}

func (p *program) run(in, out []float32, batch int) error {
	scratch := p.scratch.Get().(*[]float32)
	defer p.scratch.Put(scratch)
	inputs, outputs := len(in)/batch, len(out)/batch
	for i := range batch {
		row, spare, work := (*scratch)[:inputs], (*scratch)[p.widest:], (*scratch)[2*p.widest:]
		copy(row, in[i*inputs:])
		for _, s := range p.operations {
			if s.change != nil {
				s.change(row)
				continue
			}
			s.layer(spare[:s.size], row, work)
			row, spare = spare[:s.size], row
		}
		copy(out[i*outputs:], row)
	}
	return nil
}

// forward applies the weights and the bias to each step. The activation is an operation of its own.
func (d *Dense) forward(out, in, _ []float32) {
	for ; len(in) > 0; in, out = in[d.In:], out[d.Out:] {
		copy(out, d.Bias)
		accumulate(out[:d.Out], in[:d.In], d.Weights)
	}
}

// recurrentLayer is an LSTM with its gates in ONNX's order: input, output, forget, candidate.
type recurrentLayer struct {
	in, hidden int
	w, r, bias []float32
}

// lstmWork is the working space for each hidden unit: four gates, the cell and the state.
const lstmWork = 6

// forward writes every step's state or, if out has room for only one, the last.
func (l *recurrentLayer) forward(out, in, work []float32) {
	n := l.hidden
	clear(work)
	gates, cell, state := work[:4*n], work[4*n:5*n], work[5*n:6*n]
	input, output, forget, candidate := gates[:n], gates[n:2*n], gates[2*n:3*n], gates[3*n:]
	for step := range len(in) / l.in {
		copy(gates, l.bias)
		accumulate(gates, in[step*l.in:][:l.in], l.w)
		accumulate(gates, state, l.r)
		Sigmoid.Apply(gates[:3*n])
		Tanh.Apply(candidate)
		for i := range cell {
			cell[i] = float32(forget[i]*cell[i]) + float32(input[i]*candidate[i])
		}
		copy(state, cell)
		Tanh.Apply(state)
		for i := range state {
			state[i] *= output[i]
		}
		copy(out[step*n%len(out):], state)
	}
}
