package lobby

import (
	"fmt"
	"math/rand/v2"

	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const tracksID = "tracks"

// calendar returns the tracks of the races that the lobby is set up for.
func (s *setup) calendar() []string {
	return s.later.value.Over(wire.Calendar(s.Game.Status.Lobby.Tracks, s.choice.value))
}

// tracksButton cuts the way to the page of tracks from the right of r, for a player who may choose them.
func (s *setup) tracksButton(win *shell.Window, g *play.Game, r *paint.Rect) {
	s.later.follow(g.Status.Lobby.Later, win.Now)
	if !g.Chooses() || g.Status.Lobby.Championship.Running() {
		return
	}
	words := "Championship or vote ›"
	if g.Status.Lobby.Solo {
		words = "Championship and its tracks ›"
	}
	if win.Form.Link(tracksID, r.CutRight(win.Form.Width(words, paint.Small)+2*page.Gap, page.Gap), words) {
		s.tracksOpen = true
		win.Refocus("")
	}
}

// showTracks draws the leader's page for choosing the tracks, if it is open, and reports whether it is.
func (s *setup) showTracks(win *shell.Window, g *play.Game) bool {
	const columnWidth = 340
	f, room := &win.Form, &g.Status.Lobby
	s.tracksOpen = s.tracksOpen && g.Chooses() && !room.Championship.Running()
	if !s.tracksOpen {
		return false
	}
	choice, later := s.choice.follow(room.Choice, win.Now), s.later.follow(room.Later, win.Now)
	voting := s.voting.follow(len(room.Ballot) > 0, win.Now)
	p := page.New(f, 760, 580, "Races and tracks", lobbyHints("Done")...)
	buttons := p.Body.CutBottom(widget.Height, 14)
	top := p.Body.CutTop(widget.Height, page.SectionGap)
	roundsOption(&choice).show(f, g, top.CutLeft(columnWidth, page.SectionGap))
	if !room.Solo {
		toggle("Chosen", &voting, "By the leader", "By a vote", "").show(f, g, top)
	}
	if voting {
		const about = "Before each race, everyone votes between these tracks, which have not been raced lately. A tie is settled by lot."
		f.Paragraph(p.Body.CutTop(2*paint.Body.Leading()+1, page.Gap), about, paint.Body, paint.Muted, paint.Left)
		g.Ballot(f, p.Body.CutTop(min(p.Body.H, p.Body.W/wire.BallotTracks), 0))
	} else {
		rounds := s.calendar()
		pickRounds(f, g, p.Body, rounds, func(round int, track string) { setRound(room, &choice, &later, round, track) })
		if f.Button("shuffle", buttons.CutRight(page.ButtonWidth, page.Gap), "Shuffle") {
			for round, i := range rand.Perm(len(room.Tracks))[:min(wire.MaxRounds, len(room.Tracks))] {
				setRound(room, &choice, &later, round, room.Tracks[i])
			}
		}
	}
	done := page.Back(f, &buttons, "Done")
	choiceDue, laterDue := s.choice.edit(choice, win.Now), s.later.edit(later, win.Now)
	if s.voting.edit(voting, win.Now) || choiceDue || laterDue || done {
		s.send(g)
	}
	if done {
		s.tracksOpen = false
		win.Refocus(readyID)
	}
	return true
}

// pickRounds draws a row for each round, and beside them the track of the one that is being picked.
func pickRounds(f *widget.Form, g *play.Game, r paint.Rect, rounds []string, pick func(round int, track string)) {
	const rowsWidth = 340
	room, shown := &g.Status.Lobby, rounds[0]
	rows := r.CutLeft(rowsWidth, page.SectionGap)
	for round, track := range rounds {
		row, label := rows.CutTop(widget.Height, page.RowGap), fmt.Sprint("Race ", round+1)
		if by := f.Step(row, widget.Stepper{ID: label, Label: label, Value: catalogue.Title(track)}); by != 0 {
			pick(round, cycle(room.Tracks, track, by))
		}
		if f.Focused() == label {
			shown = track
		}
	}
	g.Tracks.Preview(f, r, room, shown)
}

// setRound picks one round's track. The others stay as they are shown, although they would follow the first.
func setRound(room *wire.Lobby, choice *wire.Choice, later *wire.LaterTracks, round int, track string) {
	rounds := later.Over(wire.Calendar(room.Tracks, *choice))
	copy(later[:], rounds[1:])
	if round == 0 {
		choice.Track = track
	} else {
		later[round-1] = track
	}
}
