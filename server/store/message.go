package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A message is the signature, its version in one byte, the size of the JSON in four, the JSON, and any replay's file.
// A replay that does not fit goes ahead of its race, in parts. Only such messages have version 2, and those of races
// that are unranked or in another class, so that a program which reads version 1 alone stops at nothing that it would
// count rightly.
const (
	signature      = "GHOSTLINE RESULT"
	messageVersion = 2
	headerBytes    = len(signature) + 1 + 4

	// maxMessageBytes is the largest Message, which leaves room for headers within the 1 MiB that NATS allows by default.
	maxMessageBytes = 1000 << 10
	partBytes       = maxMessageBytes - 1<<10 // which leaves room for a part's JSON
	// transferScores is how many players' scores go into one message.
	transferScores = 250
)

// Why Apply did not count a message.
var (
	// ErrUnreadable means that no version could read it. The cursor has moved past it.
	ErrUnreadable = errors.New("the message is not a race's result")
	// ErrNewer means that a newer version wrote it. The cursor stays before it, so that an update loses nothing.
	ErrNewer = errors.New("the result is from a newer Ghostline; update this server")
	// ErrBacklog means that the message must wait until more replays have been verified.
	ErrBacklog = errors.New("too many replays wait to be verified")
)

// Message is something to publish to the fleet's stream. Its Data is for Apply, and carries its own version.
type Message struct {
	ID   string // the race's or a part's, which also suits the stream's check for duplicates
	Data []byte
}

// body is a message's JSON, which holds a race, a transfer or a part.
type body struct {
	Race *Race `json:"race,omitempty"`
	// Rated says that the race was run outside the fleet, and that its points come in a transfer.
	Rated    bool      `json:"rated,omitempty"`
	Transfer *transfer `json:"transfer,omitempty"`
	Part     *part     `json:"part,omitempty"`
	// ReplayBytes is the size of a race's replay that has gone ahead in parts.
	ReplayBytes int `json:"replay_bytes,omitempty"`
}

// part says where in a race's replay a message's file belongs.
type part struct {
	Race  string `json:"race"`
	Start int    `json:"start"`
}

// transfer is what players won on a server before it joined the fleet.
type transfer struct {
	ID     string  `json:"id"`
	Scores []score `json:"scores"`
}

func (b body) encode(file []byte) ([]byte, error) {
	text, err := json.Marshal(b)
	version := byte(1)
	if b.Part != nil || b.ReplayBytes > 0 || b.Race != nil && (b.Race.Unranked || b.Race.Track.Car != "") {
		version = messageVersion
	}
	header := binary.LittleEndian.AppendUint32(append([]byte(signature), version), uint32(len(text)))
	return slices.Concat(header, text, file), err
}

// messages returns what carries a race and its replay: one message, or else the replay's parts and then the race.
func (b body) messages(file []byte) ([]Message, error) {
	data, err := b.encode(file)
	if err != nil || len(data) <= maxMessageBytes {
		return []Message{{b.Race.ID, data}}, err
	}
	var messages []Message
	for chunk := range slices.Chunk(file, partBytes) {
		if data, err = (body{Part: &part{b.Race.ID, b.ReplayBytes}}).encode(chunk); err != nil {
			return nil, err
		}
		messages = append(messages, Message{fmt.Sprint(b.Race.ID, "/", b.ReplayBytes), data})
		b.ReplayBytes += len(chunk)
	}
	data, err = b.encode(nil)
	return append(messages, Message{b.Race.ID, data}), err
}

func decode(data []byte) (b body, file []byte, err error) {
	if len(data) <= len(signature) || !bytes.HasPrefix(data, []byte(signature)) {
		return b, nil, ErrUnreadable
	}
	version := data[len(signature)]
	if version > messageVersion {
		return b, nil, fmt.Errorf("%w (it has version %d, and this one reads up to %d)", ErrNewer, version, messageVersion)
	}
	if version == 0 || len(data) < headerBytes {
		return b, nil, ErrUnreadable
	}
	size, rest := binary.LittleEndian.Uint32(data[len(signature)+1:]), data[headerBytes:]
	if uint64(size) > uint64(len(rest)) || json.Unmarshal(rest[:size], &b) != nil {
		return body{}, nil, ErrUnreadable
	}
	if err := b.check(); err != nil {
		return body{}, nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return b, rest[size:], nil
}

func (b body) check() error {
	switch {
	case b.Race != nil && b.Transfer == nil && b.Part == nil:
		return b.Race.check()
	case b.Transfer != nil && b.Race == nil && b.Part == nil:
		return b.Transfer.check()
	case b.Part != nil && b.Race == nil && b.Transfer == nil && len(b.Part.Race) <= maxIDBytes && b.Part.Start >= 0:
		return nil
	}
	return errors.New("it must hold one race, transfer or part")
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
