package replay

import (
	"encoding/binary"
	"math"
)

// reader takes values from bytes that may be damaged. After its first failure it gives zeros.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) fail() { r.data, r.failed = nil, true }

// finished reports whether exactly all of the bytes were read.
func (r *reader) finished() bool { return !r.failed && len(r.data) == 0 }

// number reads a whole number, which must be from 0 to most.
func (r *reader) number(most int) int {
	value, size := binary.Uvarint(r.data)
	if size <= 0 || value > uint64(most) {
		r.fail()
		return 0
	}
	r.data = r.data[size:]
	return int(value)
}

func (r *reader) signed() int32 {
	value, size := binary.Varint(r.data)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.data = r.data[size:]
	return int32(value)
}

func (r *reader) take(size int) []byte {
	if size > len(r.data) {
		r.fail()
		return nil
	}
	taken := r.data[:size:size]
	r.data = r.data[size:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.take(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

func (r *reader) float() float64 {
	if b := r.take(8); len(b) == 8 {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

func (r *reader) bytes(most int) []byte { return r.take(r.number(most)) }

func appendNumber(data []byte, value int) []byte { return binary.AppendUvarint(data, uint64(value)) }

func appendFloat(data []byte, value float64) []byte {
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
}

func appendBytes(data, value []byte) []byte { return append(appendNumber(data, len(value)), value...) }
