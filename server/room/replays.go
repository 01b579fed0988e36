package room

import (
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/pace"
	"ghostline/server/room/roster"
)

const (
	// A room sends one piece in a tick, and one player a piece in every pieceTicks, which keeps them within their
	// limit on requests.
	pieceTicks = 3
	// A player may fetch two of the largest replays at that rate, and after that a piece in every pieceCostTicks.
	pieceBurst, pieceCostTicks = 2 * wire.MaxSharedReplayBytes / wire.ReplayPieceBytes, game.TicksPerSecond / 2
	// maxSharedCarTicks bounds the recordings that a room holds on to: two hours of 8 cars.
	maxSharedCarTicks = 8 * 2 * 3600 * game.TicksPerSecond
)

// replays hands the room's newest replays to the players who ask, between races.
type replays struct {
	players *roster.Roster
	kept    []*recording
}

// recording is a race's replay. It is packed away from the tick, and only if anyone asks for it.
type recording struct {
	race   string
	replay *replay.Replay // until its packing begins
	packed chan []byte    // while that goes on
	file   []byte         // nil if it is too long
}

func (r *replays) keep(race string, recorded *replay.Replay) {
	if recorded == nil {
		return
	}
	if int(recorded.LastTick-recorded.FirstTick)*len(recorded.Entrants) > maxSharedCarTicks {
		recorded = nil
	}
	r.kept = slices.Delete(r.kept, 0, max(len(r.kept)+1-wire.SharedReplays, 0))
	r.kept = append(r.kept, &recording{race: race, replay: recorded})
}

// tick answers the player who has waited longest.
func (r *replays) tick() {
	var next *roster.Player
	now := r.players.Now
	for p := range r.players.Joined {
		if p.Fetching.Piece != nil && p.Fetching.DueAt <= now && (next == nil || p.Fetching.DueAt < next.Fetching.DueAt) {
			next = p
		}
	}
	if next == nil {
		return
	}
	fetching := &next.Fetching
	fetching.DueAt = now + pieceTicks
	piece, ready := r.piece(*fetching.Piece)
	if ready && fetching.Allowance.Take(now, pieceBurst, pieceCostTicks) {
		fetching.Piece = nil
		r.players.Send(next, wire.Notice{Replay: &piece})
	}
}

func (r *replays) piece(want wire.Fetch) (piece wire.ReplayPiece, ready bool) {
	piece = wire.ReplayPiece{Fetch: want, Refusal: reason.ReplayGone}
	i := slices.IndexFunc(r.kept, func(k *recording) bool { return k.race == want.Race })
	if i < 0 {
		return piece, true
	}
	if !r.kept[i].pack() {
		return piece, false
	}
	switch file := r.kept[i].file; {
	case file == nil:
		piece.Refusal = reason.ReplayTooLong
	case want.Offset < len(file):
		piece = wire.ReplayPiece{Fetch: want, Size: len(file), Data: file[want.Offset:min(want.Offset+wire.ReplayPieceBytes, len(file))]}
	}
	return piece, true
}

// pack begins the packing, or looks at how it is going, and reports whether it is over.
func (k *recording) pack() bool {
	if recorded := k.replay; recorded != nil {
		packed := make(chan []byte, 1)
		k.replay, k.packed = nil, packed
		go func() { packed <- recorded.EncodePausing(pace.New()) }()
	}
	select {
	case file := <-k.packed:
		k.packed = nil
		if len(file) <= wire.MaxSharedReplayBytes {
			k.file = file
		}
	default:
	}
	return k.packed == nil
}
