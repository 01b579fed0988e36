package neural

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/internal/safefile"
)

const (
	irVersion, opset      = 8, 17 // read by ONNX Runtime 1.12 and later
	inputName, outputName = "input", "output"
)

// activationOps names each activation's ONNX operator.
var activationOps = [...]string{Linear: "Identity", ReLU: "Relu", Tanh: "Tanh", Sigmoid: "Sigmoid"}

const (
	producer   = "ghostline"
	physicsKey = "physics"
)

// Output describes the file of a trained model, in a folder that the training makes.
func Output(path string) safefile.Output {
	isOurs := func(head []byte) bool { return message(head).text(modelProducer) == producer }
	return safefile.Output{Path: path, Kind: "a model from lab train", Recognise: isOurs, MakesFolder: true}
}

// Encode returns the network as an ONNX file, whose metadata "physics" is game.PhysicsVersion. The
// same network always gives the same bytes.
func Encode(n Network) []byte {
	g := graphWriter{graph: message{}.withText(graphName, "network"), value: inputName}
	var in, out int
	if len(n.LSTMs) > 0 {
		in, out = n.LSTMs[0].In, n.LSTMs[len(n.LSTMs)-1].Hidden
		g.node("Transpose", nil, attribute("perm", 1, 0, 2))
	} else if len(n.Dense) > 0 {
		in = n.Dense[0].In / max(1, n.Steps)
		if n.Steps > 0 {
			g.node("Flatten", nil)
		}
	}
	for i, l := range n.LSTMs {
		g.lstm(l, i == len(n.LSTMs)-1)
	}
	for _, d := range n.Dense {
		g.node("Gemm", []string{g.floats(d.Weights, d.In, d.Out), g.floats(d.Bias, d.Out)})
		if d.Activation != Linear {
			g.node(activationOps[d.Activation], nil)
		}
		out = d.Out
	}
	g.write("Identity", nil, []string{outputName})
	input := []int{in}
	if n.Steps > 0 {
		input = []int{n.Steps, in}
	}
	graph := g.graph.with(graphInput, valueInfo(inputName, input...)).with(graphOutput, valueInfo(outputName, out))

	meta := map[string]string{}
	maps.Copy(meta, n.Meta)
	meta[physicsKey] = strconv.Itoa(game.PhysicsVersion)
	return modelFile(graph, meta)
}

func modelFile(graph message, meta map[string]string) message {
	file := message{}.withInt(modelIR, irVersion).withText(modelProducer, producer).
		with(modelGraph, graph).with(modelOpset, message{}.withInt(opsetVersion, opset))
	for _, key := range slices.Sorted(maps.Keys(meta)) {
		file = file.with(modelMeta, message{}.withText(entryKey, key).withText(entryValue, meta[key]))
	}
	return file
}

// graphWriter writes a chain of nodes, each fed by the one before.
type graphWriter struct {
	graph message
	value string // the end of the chain
	names int
}

func (g *graphWriter) newName() string {
	g.names++
	return "t" + strconv.Itoa(g.names)
}

func (g *graphWriter) node(op string, constants []string, attributes ...message) {
	g.write(op, constants, []string{g.newName()}, attributes...)
}

func (g *graphWriter) write(op string, constants, outputs []string, attributes ...message) {
	node := message{}.withText(nodeInput, g.value)
	for _, name := range constants {
		node = node.withText(nodeInput, name)
	}
	for _, name := range outputs {
		node, g.value = node.withText(nodeOutput, name), name
	}
	node = node.withText(nodeOp, op)
	for _, a := range attributes {
		node = node.with(nodeAttribute, a)
	}
	g.graph = g.graph.with(graphNode, node)
}

func (g *graphWriter) lstm(l LSTM, last bool) {
	gates := 4 * l.Hidden
	constants := []string{
		g.floats(transposed(reorderGates(l.W, l.Hidden), l.In, gates), 1, gates, l.In),
		g.floats(transposed(reorderGates(l.R, l.Hidden), l.Hidden, gates), 1, gates, l.Hidden),
		g.floats(append(reorderGates(l.Bias, l.Hidden), make([]float32, gates)...), 1, 2*gates),
	}
	// The first output is [steps,direction,batch,hidden], and the second [direction,batch,hidden].
	outputs, directionAxis := []string{g.newName()}, uint64(1)
	if last {
		outputs, directionAxis = []string{"", outputs[0]}, 0
	}
	g.write("LSTM", constants, outputs, attribute("hidden_size", l.Hidden))
	g.node("Squeeze", []string{g.tensor(int64Type, binary.LittleEndian.AppendUint64(nil, directionAxis), 1)})
}

// reorderGates turns each row from input, forget, candidate, output into ONNX's order, which has
// the output gate second.
func reorderGates(rows []float32, hidden int) (reordered []float32) {
	for row := range slices.Chunk(rows, 4*hidden) {
		reordered = append(reordered, slices.Concat(row[:hidden], row[3*hidden:], row[hidden:3*hidden])...)
	}
	return reordered
}

func transposed(m []float32, rows, columns int) []float32 {
	t := make([]float32, len(m))
	for i, v := range m {
		t[i%columns*rows+i/columns] = v
	}
	return t
}

func (g *graphWriter) floats(values []float32, dims ...int) string {
	raw := make([]byte, 0, 4*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
	}
	return g.tensor(float32Type, raw, dims...)
}

func (g *graphWriter) tensor(element int, raw []byte, dims ...int) string {
	var t message
	for _, d := range dims {
		t = t.withInt(tensorDims, d)
	}
	name := g.newName()
	g.graph = g.graph.with(graphTensor, t.withInt(tensorType, element).withText(tensorName, name).with(tensorRaw, raw))
	return name
}

// attribute encodes one integer, or a list of several.
func attribute(name string, values ...int) message {
	a := message{}.withText(attrName, name)
	if len(values) == 1 {
		return a.withInt(attrInt, values[0]).withInt(attrType, intAttribute)
	}
	for _, v := range values {
		a = a.withInt(attrInts, v)
	}
	return a.withInt(attrType, intsAttribute)
}

func valueInfo(name string, dims ...int) message {
	shape := message{}.with(shapeDim, message{}.withText(dimName, "batch"))
	for _, d := range dims {
		shape = shape.with(shapeDim, message{}.withInt(dimValue, d))
	}
	tensor := message{}.withInt(typeElement, float32Type).with(typeShape, shape)
	return message{}.withText(valueName, name).with(valueType, message{}.with(typeTensor, tensor))
}
