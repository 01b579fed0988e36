package neural

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Limits on a model. The shipped ones are a hundred times smaller.
const (
	maxFileBytes = 64 << 20
	maxEntries   = 1 << 14 // of nodes, of constants, and of metadata
	maxRank      = 8
	maxRowValues = 1 << 20 // in one row of the input, the output, or a layer between
	maxProducts  = 1 << 28 // for one row on the built-in pass
)

// graph is what both runtimes need to know of a file.
type graph struct {
	nodes         []message
	constants     map[string]message
	meta          map[string]string
	input, output port
}

// port is a graph's input or output.
type port struct {
	name  string
	batch int   // 0 if any size will do
	dims  []int // after the batch; 0 where the file does not say
}

func parseGraph(file message) (*graph, error) {
	if err := file.check(aModel, 0); err != nil {
		return nil, err
	}
	body := file.field(modelGraph)
	if body == nil || file.field(modelOpset) == nil || file.nth(modelGraph, 1) != nil {
		return nil, errDamaged
	}
	if file.nth(modelMeta, maxEntries) != nil || body.nth(graphNode, maxEntries) != nil ||
		body.nth(graphTensor, maxEntries) != nil || body.nth(graphInput, maxEntries) != nil {
		return nil, fmt.Errorf("it has over %d nodes, constants or metadata entries: export a smaller one", maxEntries)
	}
	g := &graph{nodes: slices.Collect(body.each(graphNode)), constants: map[string]message{}, meta: map[string]string{}}
	for entry := range file.each(modelMeta) {
		g.meta[entry.text(entryKey)] = entry.text(entryValue)
	}
	for tensor := range body.each(graphTensor) {
		g.constants[tensor.text(tensorName)] = tensor
	}
	// Older exporters list the weights among the inputs.
	inputs := slices.DeleteFunc(slices.Collect(body.each(graphInput)), func(v message) bool {
		return g.constants[v.text(valueName)] != nil
	})
	if len(inputs) != 1 || body.nth(graphOutput, 0) == nil || body.nth(graphOutput, 1) != nil {
		return nil, errors.New("it must have one input and one output: export a module that takes and returns one tensor")
	}
	var err error
	if g.input, err = parsePort(inputs[0], "input"); err != nil {
		return nil, err
	}
	if len(g.input.dims) == 0 || g.input.batch > 1 || product(g.input.dims, maxRowValues) == 0 {
		return nil, fmt.Errorf("its input must be [batch, ...], with a batch of 1 or any size and then fixed sizes "+
			"of up to %d values in all: export it so", maxRowValues)
	}
	g.output, err = parsePort(body.field(graphOutput), "output")
	return g, err
}

func parsePort(value message, role string) (port, error) {
	tensor := value.field(valueType).field(typeTensor)
	if tensor.number(typeElement) != float32Type {
		return port{}, fmt.Errorf("its %s is not a float32 tensor: export it in float32", role)
	}
	var dims []int
	for dim := range tensor.field(typeShape).each(shapeDim) {
		if dims = append(dims, max(0, dim.number(dimValue))); len(dims) > maxRank {
			return port{}, fmt.Errorf("its %s has over %d dimensions: flatten it", role, maxRank)
		}
	}
	p := port{name: value.text(valueName)}
	if len(dims) > 0 {
		p.batch, p.dims = dims[0], dims[1:]
	}
	return p, nil
}

// product returns the number of values in a shape, or 0 if that is not from 1 to limit.
func product(dims []int, limit int) int {
	n := 1
	for _, d := range dims {
		if d < 1 || d > limit/n {
			return 0
		}
		n *= d
	}
	return n
}

func shapeText(dims ...int) string {
	var text strings.Builder
	for _, d := range dims {
		fmt.Fprintf(&text, ", %d", d)
	}
	return "[batch" + text.String() + "]"
}

// floats reads a float32 tensor. The values are nil if it is anything else.
func (m message) floats() (values []float32, dims []int) {
	raw := m.field(tensorRaw)
	if raw == nil {
		for packed := range m.each(tensorFloats) {
			raw = append(raw, packed...)
		}
	}
	dims = m.numbers(tensorDims)
	if m.number(tensorType) != float32Type || len(raw) == 0 || len(raw) != 4*product(dims, maxFileBytes) {
		return nil, nil
	}
	values = make([]float32, len(raw)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values, dims
}

// integers reads a short int64 tensor.
func (m message) integers() []int {
	list := m.numbers(tensorInts)
	for raw := m.field(tensorRaw); len(raw) >= 8 && len(list) <= maxRank; raw = raw[8:] {
		list = append(list, int(binary.LittleEndian.Uint64(raw)))
	}
	return list
}

// attribute returns a node's attribute, or nil.
func (m message) attribute(name string) message {
	for a := range m.each(nodeAttribute) {
		if string(a.field(attrName)) == name {
			return a
		}
	}
	return nil
}
