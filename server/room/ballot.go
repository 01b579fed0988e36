package room

import (
	"math/rand/v2"
	"slices"

	"ghostline/net/wire"
	"ghostline/server/room/roster"
)

const ballotStream = 0xba11 // keeps the draw of tracks apart from other uses of the seed

// ballot is the players' vote on the next track.
type ballot struct {
	players *roster.Roster
	tracks  []string // nil while the leader chooses
	raced   []string // each track once, the most recent last
}

func (b *ballot) open() bool { return b.tracks != nil }

// draw opens a new vote, between tracks that have not been raced or else were raced longest ago.
func (b *ballot) draw(offered []string, seed uint64) {
	b.close()
	tracks := slices.Compact(slices.Sorted(slices.Values(offered)))
	dice := rand.New(rand.NewPCG(seed+uint64(b.players.Now), ballotStream))
	shuffle := func() { dice.Shuffle(len(tracks), func(i, j int) { tracks[i], tracks[j] = tracks[j], tracks[i] }) }
	shuffle()
	slices.SortStableFunc(tracks, func(x, y string) int { return slices.Index(b.raced, x) - slices.Index(b.raced, y) })
	// The draw is from twice a ballot's worth, so that two tracks which nobody wants do not fill every ballot.
	tracks = tracks[:min(len(tracks), max(min(2*wire.BallotTracks, len(tracks)-1), wire.BallotTracks))]
	shuffle()
	b.tracks = tracks[:min(len(tracks), wire.BallotTracks)]
}

// close ends the vote, and forgets who voted for what.
func (b *ballot) close() {
	b.tracks = nil
	for p := range b.players.Known {
		p.Vote = 0
	}
	b.players.Changed = true
}

// vote takes a player's vote. One for a track of an earlier ballot is no vote.
func (b *ballot) vote(p *roster.Player, track string) {
	if i := slices.Index(b.tracks, track); i >= 0 && p.Seats > 0 {
		p.Vote = i + 1
		b.players.Changed = true
	}
}

func (b *ballot) noteRaced(track string) {
	b.raced = append(slices.DeleteFunc(b.raced, func(name string) bool { return name == track }), track)
}
