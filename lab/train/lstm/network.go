package lstm

import (
	"slices"

	"ghostline/game/neural"
	"ghostline/lab/internal/nn"
	"ghostline/server/spg/thesis"
)

// network is LSTM layers under an MLP. It gives a prediction at every step of a sequence, so that one pass learns
// from all of them; the exported model gives only the last. One value serves one goroutine.
type network struct {
	layout thesis.Layout
	width  int // of the MLP's input
	layers []*nn.LSTM
	head   *nn.MLP

	rows       int
	layerTapes []nn.LSTMTape
	headTapes  []nn.Tape // one for each step
	window     []float32 // with no LSTM: each row's samples so far, after zeros
	errors     [2][]float32
}

func newNetwork(r Recipe) *network {
	const firstOutputs = 0.1 // training starts close to constant velocity
	n := &network{layout: r.Layout, width: r.Steps * r.Features()}
	for in := r.Features(); len(n.layers) < r.Depth; in = r.Width {
		n.layers, n.width = append(n.layers, nn.NewLSTM(in, r.Width, r.Seed<<8+uint64(len(n.layers)+1))), r.Width
	}
	sizes := slices.Concat([]int{n.width}, slices.Repeat([]int{r.MLPWidth}, r.MLPDepth), []int{thesis.Outputs})
	n.head = nn.NewMLP(sizes, neural.ReLU, r.Seed<<8)
	n.head.ScaleOutput(firstOutputs)
	return n
}

// replica returns a network that shares the weights, and gathers its own gradients.
func (n *network) replica() *network {
	r := &network{layout: n.layout, width: n.width, head: n.head.Replica()}
	for _, layer := range n.layers {
		r.layers = append(r.layers, layer.Replica())
	}
	return r
}

func (n *network) params() (params []*nn.Param) {
	for _, layer := range n.layers {
		params = append(params, layer.Params()...)
	}
	return append(params, n.head.Params()...)
}

func (n *network) export() neural.Network {
	out := neural.Network{Steps: n.layout.Steps, Dense: n.head.Layers(), Meta: n.layout.Meta()}
	for _, layer := range n.layers {
		out.LSTMs = append(out.LSTMs, layer.Layer())
	}
	return out
}

// begin starts a batch of sequences.
func (n *network) begin(rows int) {
	n.rows = rows
	if n.headTapes == nil {
		n.layerTapes, n.headTapes = make([]nn.LSTMTape, len(n.layers)), make([]nn.Tape, n.layout.Steps)
	}
	for i := range n.layerTapes {
		n.layerTapes[i].Begin(rows)
	}
	if len(n.layers) == 0 {
		n.window = zeros(n.window, rows*n.width)
	}
}

// step takes each row's next sample, and returns its prediction.
func (n *network) step(step int, x []float32) []float32 {
	for i, layer := range n.layers {
		x = layer.Step(x, &n.layerTapes[i])
	}
	if len(n.layers) == 0 {
		features := n.layout.Features()
		for row := range n.rows {
			window := n.window[row*n.width:][:n.width]
			copy(window, window[features:])
			copy(window[n.width-features:], x[row*features:])
		}
		x = n.window
	}
	return n.head.Forward(x, n.rows, &n.headTapes[step])
}

// backward takes the gradient of the loss by every step's predictions.
func (n *network) backward(dOut []float32) {
	size := n.rows * n.width
	above, below := zeros(n.errors[0], n.layout.Steps*size), zeros(n.errors[1], n.layout.Steps*size)
	n.errors = [2][]float32{above, below}
	for step := range n.headTapes {
		var dIn []float32
		if len(n.layers) > 0 {
			dIn = above[step*size:][:size]
		}
		n.head.Backward(&n.headTapes[step], dOut[step*n.rows*thesis.Outputs:], dIn)
	}
	for i, layer := range slices.Backward(n.layers) {
		if i == 0 {
			below = nil
		}
		layer.Backward(&n.layerTapes[i], above, below)
		above, below = below, above
	}
}

// zeros returns n zeros, in the memory of s if that is large enough.
func zeros(s []float32, n int) []float32 { return append(s[:0], make([]float32, n)...) }
