package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"ghostline/internal/safefile"
)

// A file is the signature, the format's version in two bytes, the body's size in four, and the body in gzip.
const (
	signature   = "GHOSTLINE REPLAY"
	version     = 3
	headerBytes = len(signature) + 2 + 4

	pauseBytes = 4 << 10

	// MaxBytes is the largest size of a replay, as a file and once unpacked.
	MaxBytes = 128 << 20
	// maxRecordedBytes leaves room for a track of 4 MB, the entrants and one more block. It is part of the format,
	// since a truncated recording is known by having passed it.
	maxRecordedBytes = MaxBytes - 4_000_000 - 2<<20
)

var (
	errForeign = errors.New("this is not a Ghostline replay; record one with 'ghostline race --record FILE'")
	errShort   = errors.New("the replay is cut short; copy or download it again")
	errDamaged = errors.New("the replay is damaged; copy or download it again")
)

// Output describes a replay's file, as one to write. It does not replace a replay of a newer version.
func Output(path string) safefile.Output {
	return safefile.Output{Path: path, Kind: "a replay that this Ghostline reads", Recognise: func(head []byte) bool {
		_, err := readHeader(head)
		return err == nil
	}}
}

// Save writes the replay to a file, whole or not at all.
func (r *Replay) Save(path string) error { return safefile.Write(path, r.Encode()) }

// Load reads a replay from a file.
func Load(path string) (*Replay, error) {
	data, err := safefile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	r, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", safefile.Shown(path), err)
	}
	return r, nil
}

// Encode returns the replay as a file's contents. Recording may go on afterwards.
func (r *Replay) Encode() []byte { return r.EncodePausing(func() {}) }

// EncodePausing is Encode for a program with more urgent work. It calls pause after each small part of the job.
func (r *Replay) EncodePausing(pause func()) []byte {
	return wrap(r.body(), pause)
}

func wrap(body []byte, pause func()) []byte {
	header := binary.LittleEndian.AppendUint16([]byte(signature), version)
	file := bytes.NewBuffer(binary.LittleEndian.AppendUint32(header, uint32(len(body))))
	packer := gzip.NewWriter(file)
	for part := range slices.Chunk(body, pauseBytes) {
		pause()
		_, _ = packer.Write(part) // writing to memory cannot fail
	}
	_ = packer.Close()
	return file.Bytes()
}

// Decode reads a replay from a file's contents. It checks their form; Verify checks the race.
func Decode(data []byte) (*Replay, error) { return DecodePausing(data, MaxBytes, func() {}) }

// DecodePausing is Decode for a program with more urgent work. It refuses a replay that would unpack to more than
// maxBytes, and calls pause after each small part of the job.
func DecodePausing(data []byte, maxBytes int, pause func()) (*Replay, error) {
	body, err := unwrap(data, maxBytes, pause)
	if err != nil {
		return nil, err
	}
	return readBody(body, int(binary.LittleEndian.Uint16(data[len(signature):])), pause)
}

// pausingReader calls pause before each small read.
type pausingReader struct {
	io.Reader
	pause func()
}

func (r pausingReader) Read(into []byte) (int, error) {
	r.pause()
	return r.Reader.Read(into[:min(len(into), pauseBytes)])
}

func unwrap(data []byte, maxBytes int, pause func()) ([]byte, error) {
	size, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	if size > maxBytes {
		return nil, fmt.Errorf("the replay would unpack to %d bytes, and the limit here is %d", size, maxBytes)
	}
	var body []byte
	unpacker, err := gzip.NewReader(bytes.NewReader(data[headerBytes:]))
	if err == nil {
		unpacker.Multistream(false)
		body, err = io.ReadAll(io.LimitReader(pausingReader{unpacker, pause}, int64(size)+1))
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errShort
	case err != nil, len(body) != size:
		return nil, errDamaged
	}
	return body, nil
}

// readHeader returns the size of the body.
func readHeader(data []byte) (int, error) {
	rest, ours := bytes.CutPrefix(data, []byte(signature))
	switch {
	case !ours && !bytes.HasPrefix([]byte(signature), data):
		return 0, errForeign
	case !ours || len(rest) < 2:
		return 0, errShort
	}
	switch found := binary.LittleEndian.Uint16(rest); {
	case found > version:
		return 0, fmt.Errorf("the replay has format version %d, and this Ghostline reads up to %d; update Ghostline to use it", found, version)
	case found == 0:
		return 0, errDamaged
	case len(data) < headerBytes:
		return 0, errShort
	}
	size := binary.LittleEndian.Uint32(rest[2:])
	if size > MaxBytes {
		return 0, fmt.Errorf("the replay would unpack to %d bytes, and the limit is %d; check that it is the right file", size, MaxBytes)
	}
	return int(size), nil
}
