// Package neural reads, writes and runs ONNX models with one float32 input and one output. It runs
// them on ONNX Runtime where that is installed, and on its own forward pass elsewhere. It does not
// know what the numbers mean, or how a model is trained.
package neural

// Dense is a fully connected layer: Activation(x·Weights + Bias).
type Dense struct {
	In, Out       int
	Weights, Bias []float32 // [In,Out] and [Out]
	Activation    Activation
}

// LSTM is a recurrent layer that starts from a zero state. Its gates are in the order input, forget,
// candidate, output.
type LSTM struct {
	In, Hidden int
	W, R, Bias []float32 // [In,4·Hidden], [Hidden,4·Hidden] and [4·Hidden]
}

// Network is a stack of LSTM layers, whose last step feeds a stack of dense ones.
type Network struct {
	// Steps is 0 for an input of [batch,In]. Otherwise the input is [batch,Steps,In], which is
	// flattened if there is no LSTM.
	Steps int
	LSTMs []LSTM
	Dense []Dense
	Meta  map[string]string
}
