package neural

import (
	"errors"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields of onnx.proto that this package uses, a message to a line.
const (
	modelIR, modelProducer, modelGraph, modelOpset, modelMeta, modelFunction = 1, 2, 7, 8, 14, 25
	opsetVersion                                                             = 2
	entryKey, entryValue                                                     = 1, 2
	graphNode, graphName, graphTensor, graphInput, graphOutput, graphSparse  = 1, 2, 5, 11, 12, 15
	functionNode, functionAttribute                                          = 7, 11
	nodeInput, nodeOutput, nodeOp, nodeAttribute, nodeDomain                 = 1, 2, 4, 5, 7
	attrName, attrFloat, attrInt, attrTensor, attrGraph, attrInts, attrType  = 1, 2, 3, 5, 6, 8, 20
	attrTensors, attrGraphs, attrSparse, attrSparses                         = 10, 11, 22, 23
	sparseValues, sparseIndices                                              = 1, 2
	tensorDims, tensorType, tensorFloats, tensorInts, tensorName, tensorRaw  = 1, 2, 4, 7, 8, 9
	tensorExternal, tensorLocation                                           = 13, 14
	valueName, valueType                                                     = 1, 2
	typeTensor, typeElement, typeShape                                       = 1, 1, 2
	shapeDim, dimValue, dimName                                              = 1, 1, 2
)

// Values of its enumerations.
const (
	float32Type, int64Type      = 1, 7
	intAttribute, intsAttribute = 2, 7
)

const maxNesting = 64

var (
	errDamaged  = errors.New("it is damaged, or not an ONNX file: export it again")
	errExternal = errors.New("its weights are in another file: load it by its path")
)

// message is an encoded protocol buffer. A field that is absent or broken reads as zero, so check
// the whole file first.
type message []byte

func (m message) withInt(n protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, n, protowire.VarintType), uint64(v))
}

func (m message) with(n protowire.Number, v message) message {
	return protowire.AppendBytes(protowire.AppendTag(m, n, protowire.BytesType), v)
}

func (m message) withText(n protowire.Number, v string) message { return m.with(n, message(v)) }

// next splits off the first field. The number is 0 if that is broken.
func (m message) next() (n protowire.Number, value, rest message) {
	n, wireType, size := protowire.ConsumeField(m)
	if size < 0 || wireType == protowire.StartGroupType {
		return 0, nil, nil
	}
	_, _, tagSize := protowire.ConsumeTag(m)
	value = m[tagSize:size]
	if wireType == protowire.BytesType {
		value, _ = protowire.ConsumeBytes(value)
	}
	return n, value, m[size:]
}

// each yields every value of a field.
func (m message) each(n protowire.Number) iter.Seq[message] {
	return func(yield func(message) bool) {
		for rest := m; len(rest) > 0; {
			number, value, after := rest.next()
			if number == n && !yield(value) {
				return
			}
			rest = after
		}
	}
}

// nth returns one value of a repeated field.
func (m message) nth(n protowire.Number, index int) message {
	for value := range m.each(n) {
		if index == 0 {
			return value
		}
		index--
	}
	return nil
}

func (m message) field(n protowire.Number) (last message) {
	for value := range m.each(n) {
		last = value
	}
	return last
}

func (m message) text(n protowire.Number) string { return string(m.field(n)) }

func (m message) number(n protowire.Number) int {
	v, _ := protowire.ConsumeVarint(m.field(n))
	return int(v)
}

// numbers reads a short list of integers, packed or not. It stops one beyond maxRank.
func (m message) numbers(n protowire.Number) (list []int) {
	for packed := range m.each(n) {
		for len(list) <= maxRank {
			v, size := protowire.ConsumeVarint(packed)
			if size < 0 {
				break
			}
			list, packed = append(list, int(v)), packed[size:]
		}
	}
	return list
}

type kind int

const (
	aModel kind = iota + 1
	aGraph
	aFunction
	aNode
	anAttribute
	aSparseTensor
	aTensor
)

// nested lists every way from a model down to a tensor.
var nested = [...]map[protowire.Number]kind{
	aModel:    {modelGraph: aGraph, modelFunction: aFunction},
	aGraph:    {graphNode: aNode, graphTensor: aTensor, graphSparse: aSparseTensor},
	aFunction: {functionNode: aNode, functionAttribute: anAttribute},
	aNode:     {nodeAttribute: anAttribute},
	anAttribute: {
		attrTensor: aTensor, attrTensors: aTensor, attrGraph: aGraph, attrGraphs: aGraph,
		attrSparse: aSparseTensor, attrSparses: aSparseTensor,
	},
	aSparseTensor: {sparseValues: aTensor, sparseIndices: aTensor},
	aTensor:       nil,
}

// check refuses a message that is broken, or that would have a runtime read another file.
func (m message) check(k kind, depth int) error {
	for len(m) > 0 {
		n, value, rest := m.next()
		if n == 0 || depth > maxNesting {
			return errDamaged
		}
		if k == aTensor && n == tensorLocation && string(value) != "\x00" {
			return errExternal
		}
		if inner, ok := nested[k][n]; ok {
			if err := value.check(inner, depth+1); err != nil {
				return err
			}
		}
		m = rest
	}
	return nil
}
