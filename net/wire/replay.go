package wire

import (
	"errors"

	"ghostline/net/reason"
)

const (
	// ReplayPieceBytes is how much of a replay one notice holds, and so the most that a race's start can wait behind.
	ReplayPieceBytes = 16 << 10
	// MaxSharedReplayBytes is the largest replay that a room sends its players.
	MaxSharedReplayBytes = 16 << 20
	// SharedReplays is of how many of its newest races a room has the replay.
	SharedReplays = 2
)

// Fetch asks for a piece of a replay. The room answers between races only, and only a player's newest Fetch.
type Fetch struct {
	Race   string `json:"race"` // the StateHash of its result
	Offset int    `json:"offset,omitempty"`
}

// ReplayPiece answers a Fetch.
type ReplayPiece struct {
	Fetch
	Size    int           `json:"size,omitempty"` // of the whole file
	Data    []byte        `json:"data,omitempty"`
	Refusal reason.Reason `json:"refusal,omitzero"`
}

func (f *Fetch) check() error {
	if f.Offset < 0 || f.Offset >= MaxSharedReplayBytes || len(f.Race) > MaxLabelRunes {
		return errors.New("the piece of the replay is out of range")
	}
	return nil
}

func (p *ReplayPiece) check() error {
	if err := p.Fetch.check(); err != nil || !p.Refusal.IsZero() {
		return err
	}
	if p.Size > MaxSharedReplayBytes || p.Size <= p.Offset || len(p.Data) != min(ReplayPieceBytes, p.Size-p.Offset) {
		return errors.New("the piece of the replay has the wrong size")
	}
	return nil
}
