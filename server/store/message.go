package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
)

// A message is the signature, its version in one byte, the size of the JSON in four, the JSON, and any replay's file.
const (
	signature      = "GHOSTLINE RESULT"
	messageVersion = 1
	headerBytes    = len(signature) + 1 + 4

	// MaxMessageBytes is the largest Message, which leaves room for headers within the 1 MiB that NATS allows by default.
	MaxMessageBytes = 1000 << 10
	// transferScores is how many players' scores go into one message.
	transferScores = 250
)

// Why Apply did not count a message.
var (
	// ErrUnreadable means that no version could read it. The cursor has moved past it.
	ErrUnreadable = errors.New("the message is not a race's result")
	// ErrNewer means that a newer version wrote it. The cursor stays before it, so that an update loses nothing.
	ErrNewer = errors.New("the result is from a newer Ghostline; update this server")
)

// Message is something to publish to the fleet's stream. Its Data is for Apply, and carries its own version.
type Message struct {
	ID   string // the race's, which also suits the stream's check for duplicates
	Data []byte
}

// body is a message's JSON, which holds a race or a transfer.
type body struct {
	Race *Race `json:"race,omitempty"`
	// Rated says that the race was run outside the fleet, and that its points come in a transfer.
	Rated    bool      `json:"rated,omitempty"`
	Transfer *transfer `json:"transfer,omitempty"`
}

// transfer is what players won on a server before it joined the fleet.
type transfer struct {
	ID     string  `json:"id"`
	Scores []score `json:"scores"`
}

// encode returns a message's data, without the replay if that would make it too large.
func (b body) encode(file []byte) ([]byte, error) {
	text, err := json.Marshal(b)
	data := append([]byte(signature), messageVersion)
	data = append(binary.LittleEndian.AppendUint32(data, uint32(len(text))), text...)
	if len(data)+len(file) <= MaxMessageBytes {
		data = append(data, file...)
	}
	return data, err
}

func decode(data []byte) (b body, file []byte, err error) {
	if len(data) <= len(signature) || !bytes.HasPrefix(data, []byte(signature)) {
		return b, nil, ErrUnreadable
	}
	version := data[len(signature)]
	if version > messageVersion {
		return b, nil, fmt.Errorf("%w (it has version %d, and this one reads up to %d)", ErrNewer, version, messageVersion)
	}
	if version == 0 || len(data) < headerBytes || len(data) > MaxMessageBytes {
		return b, nil, ErrUnreadable
	}
	size, rest := binary.LittleEndian.Uint32(data[len(signature)+1:]), data[headerBytes:]
	if uint64(size) > uint64(len(rest)) || json.Unmarshal(rest[:size], &b) != nil || (b.Race == nil) == (b.Transfer == nil) {
		return body{}, nil, ErrUnreadable
	}
	if b.Race != nil {
		err = b.Race.check()
	} else {
		err = b.Transfer.check()
	}
	if err != nil {
		return body{}, nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return b, rest[size:], nil
}

func (t *transfer) check() error {
	const mostRaces, mostPoints = 1 << 30, 100_000 * pointsPerUnit
	sane := t.ID != "" && len(t.ID) <= maxIDBytes && len(t.Scores) <= transferScores
	for _, s := range t.Scores {
		sane = sane && s.Key != "" && max(len(s.Key), len(s.Name)) <= maxTextBytes &&
			0 <= s.Wins && s.Wins <= s.Races && s.Races <= mostRaces && -mostPoints <= s.Points && s.Points <= mostPoints
	}
	if !sane {
		return errors.New("it holds impossible ratings")
	}
	return nil
}
