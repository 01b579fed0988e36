package wire

import "slices"

// BallotTracks is how many tracks a vote is between, if the room has so many.
const BallotTracks = 3

// LaterTracks are those that a leader has picked for a championship, from its second round on. A round that is left
// empty has the track that Calendar gives it.
type LaterTracks [MaxRounds - 1]string

// Over returns a calendar with the picked tracks in their rounds.
func (l LaterTracks) Over(calendar []string) []string {
	for round := 1; round < len(calendar); round++ {
		if name := l[round-1]; name != "" {
			calendar[round] = name
		}
	}
	return calendar
}

// Voters returns who has voted for the ballot's track of this index. All at one computer vote together.
func (l *Lobby) Voters(index int) (voters []Profile) {
	for i := range l.Players {
		if l.Players[i].Vote == index+1 {
			voters = append(voters, l.Players[i].Profiles()...)
		}
	}
	return voters
}

// NextTrack returns the track on which a race would start now: the leader's, or the one with the most votes. A tie
// goes to the earlier on the ballot, whose order is drawn by lot.
func (l *Lobby) NextTrack() string {
	if len(l.Ballot) == 0 {
		return l.Choice.Track
	}
	var votes []int
	for index := range l.Ballot {
		votes = append(votes, len(l.Voters(index)))
	}
	return l.Ballot[slices.Index(votes, slices.Max(votes))]
}
