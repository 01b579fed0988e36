package ui

import (
	"fmt"

	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const defaultRounds = 3

// newChampionship returns the way into a solo championship.
func newChampionship(a *app) screen {
	return &connecting{from: newMenu(a), plan: plan{kind: solo, adjust: func(s *server.Settings) { s.Rounds = defaultRounds }}}
}

func modeLabel(rounds int) string {
	if rounds < 2 {
		return "Single race"
	}
	return fmt.Sprintf("Championship of %d", rounds)
}

func nextRound(c *wire.Championship) string {
	return fmt.Sprintf("Round %d of %d", c.Raced+1, len(c.Tracks))
}

// underWay takes the place of the choices while a championship has them locked.
func (s *setup) underWay(a *app, g *party, r paint.Rect) {
	const abandonID = "abandon"
	f, room := &a.form, &g.status.Lobby
	s.choice = draft[wire.Choice]{value: room.Choice}
	laps := fmt.Sprint(room.Choice.Laps)
	if a.catalogue.isOpen(room.Choice.Track) {
		laps = "One run"
	}
	if room.Choice.Damage {
		laps += ", with damage"
	}
	for _, row := range [][2]string{
		{"Next", nextRound(room.Championship)}, {"Track", trackTitle(room.Choice.Track)},
		{"Laps", laps}, {difficultyRow, driverLabel(room.Choice.Driver)},
	} {
		f.Step(r.CutTop(widget.Height, rowGap), widget.Stepper{Label: row[0], Value: row[1], Locked: true})
	}
	if !g.leads() {
		s.standingsButton(a, r)
		return
	}
	s.standingsButton(a, r.CutLeft((r.W-rowGap)/2, rowGap))
	// Everyone's points go with it, so it takes two presses.
	words := "Abandon"
	if s.abandoning = s.abandoning && f.Focused() == abandonID; s.abandoning {
		words = "Lose all points?"
	}
	if f.ButtonAs(abandonID, r, words) {
		if s.abandoning {
			g.Request(wire.Request{Abandon: true})
		}
		s.abandoning = !s.abandoning
	}
}

func (s *setup) standingsButton(a *app, r paint.Rect) {
	if a.form.Button(r, "Standings") {
		a.show(newStandings(a))
	}
}

// calendar cuts a championship's tracks from the foot of an area, with the next one lit.
func calendar(a *app, area *paint.Rect, tracks []string, next int) {
	const narrowest, height = 72, 56
	f, columns := &a.form, len(tracks)
	if area.W/float64(columns) < narrowest {
		columns = (columns + 1) / 2
	}
	r := area.CutBottom(float64((len(tracks)+columns-1)/columns)*(height+rowGap)-rowGap, rowGap)
	var row paint.Rect
	for round, name := range tracks {
		if round%columns == 0 {
			row = r.CutTop(height, rowGap)
		}
		tile, ink := row.CutLeft((r.W+rowGap)/float64(columns)-rowGap, rowGap), paint.Muted
		if round == next {
			ink = paint.Accent
		} else if round < next {
			ink = paint.Hover
		}
		f.Box(tile, widget.Radius, paint.Ink)
		if track := a.catalogue.find(name); track != nil {
			f.Outline(tile, track.outline, ink)
		} else {
			f.Text(tile, "?", paint.Heading, ink, paint.Centre)
		}
	}
}
