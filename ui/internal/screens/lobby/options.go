package lobby

import (
	"cmp"
	"fmt"
	"strings"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const optionsID, optionsTitle = "options", "More options"

// option is one thing to choose about a race, as a row that steps through its values.
type option struct {
	label, value string
	about        string
	step         func(by int) // nil if it cannot be changed
}

// show draws the row, whose ID is its label.
func (o option) show(f *widget.Form, g *play.Game, r paint.Rect) {
	locked := o.step == nil || !g.Chooses() || g.Status.Lobby.Championship.Running()
	if by := f.Step(r, widget.Stepper{ID: o.label, Label: o.label, Value: o.value, Locked: locked}); by != 0 {
		o.step(by)
	}
}

// toggle returns an option that is on or off.
func toggle(label string, on *bool, offWords, onWords, about string) option {
	o := option{label, offWords, about, func(int) { *on = !*on }}
	if *on {
		o.value = onWords
	}
	return o
}

// fixed returns the option as one that cannot be changed, for a reason.
func (o option) fixed(value, why string) option {
	return option{label: o.label, value: value, about: why}
}

const modeRow, carRow = "Mode", "Car"

func modeOption(c *wire.Choice) option {
	return option{label: modeRow, value: hud.ModeName(c.Mode), step: func(by int) { c.Mode = cycle(game.RaceModes(), c.Mode, by) }}
}

func carOption(c *wire.Choice) option {
	class := c.CarClass()
	return option{label: carRow, value: page.Capitalised(class.Name), step: func(by int) { c.Car = cycle(game.Classes(), class, by).Name }}
}

func skillOption(room *wire.Lobby, c *wire.Choice) option {
	return option{
		difficultyRow, driverLabel(c.Driver), "How well the bots drive. They have the same car as you.",
		func(by int) { c.Driver = cycle(byDifficulty(room.Drivers), c.Driver, by) },
	}
}

func roundsOption(c *wire.Choice) option {
	return option{
		"Races", roundsLabel(c.Rounds), "A championship is several races on different tracks, for points.",
		func(by int) { c.Rounds = (max(c.Rounds, 1)-1+by+wire.MaxRounds)%wire.MaxRounds + 1 },
	}
}

// moreOptions returns the rows of the page of options.
func moreOptions(room *wire.Lobby, c *wire.Choice) []option {
	damage := toggle("Damage", &c.Damage, "Off", "On, with pits", "Crashes slow a car until it stops in the pit lane.")
	if _, _, generated := wire.Generated(room.Tracks, c.Track); generated {
		damage = damage.fixed("Off", "This track has no pit lane.")
	}
	handicap := toggle("Handicap", &c.Handicap, "Off", "On", "Slows whoever is far ahead of the last player. Everyone sees by how much.")
	if c.Mode == game.HotLap {
		handicap = handicap.fixed("Off", "A hot lap has no lead to slow.")
	}
	return []option{
		roundsOption(c), skillOption(room, c), damage,
		toggle("Direction", &c.Reverse, "Forwards", "Reverse", "Every track can be driven the other way."),
		{"Weather", page.Weather(c.Rain), "Rain takes grip from every car.", func(by int) { c.Rain = page.StepRain(c.Rain, by) }},
		{
			"Time", cmp.Or(page.Capitalised(string(c.TimeOfDay)), "The track’s own"), "The time of day changes only the light.",
			func(by int) { c.TimeOfDay = cycle(game.TimesOfDay(), c.TimeOfDay, by) },
		},
		handicap,
	}
}

func roundsLabel(rounds int) string {
	if rounds < 2 {
		return "Single race"
	}
	return fmt.Sprintf("Championship of %d", rounds)
}

func (s *setup) optionsButton(win *shell.Window, r paint.Rect, c *wire.Choice) {
	if win.Form.Button(optionsID, r, optionsLabel(&win.Form, r.W, c)) {
		s.optionsOpen = true
		win.Refocus("")
	}
}

// optionsLabel names the options that are set, as far as they fit on a button.
func optionsLabel(f *widget.Form, width float64, c *wire.Choice) string {
	var set []string
	note := func(on bool, word string) {
		if on {
			set = append(set, word)
		}
	}
	note(c.Rounds > 1, hud.Count(c.Rounds, "race"))
	note(c.Reverse, "reverse")
	note(c.Rain > 0, strings.ToLower(page.Weather(c.Rain)))
	note(c.TimeOfDay != game.TrackTime, string(c.TimeOfDay))
	note(c.Damage, "damage")
	note(mode.Handicapped(c.Options), "handicap")
	for shown := len(set); shown > 0; shown-- {
		words := "Options: " + strings.Join(set[:shown], ", ")
		if shown < len(set) {
			words += fmt.Sprintf(" +%d", len(set)-shown)
		}
		if f.Width(words, paint.Small) <= width-2*page.Margin {
			return words
		}
	}
	return optionsTitle
}

// showOptions draws the page of options if it is open, and reports whether it is. Those who may not choose can read it.
func (s *setup) showOptions(win *shell.Window, g *play.Game) bool {
	const rowsWidth = 340
	room := &g.Status.Lobby
	if !s.optionsOpen {
		return false
	}
	f, c := &win.Form, s.choice.follow(room.Choice, win.Now)
	p := page.New(f, 800, 560, optionsTitle, lobbyHints("Done")...)
	buttons := p.Body.CutBottom(widget.Height, 14)
	for _, o := range moreOptions(room, &c) {
		row, ink := p.Body.CutTop(widget.Height, page.RowGap), paint.Muted
		o.show(f, g, row.CutLeft(rowsWidth, page.SectionGap))
		if f.Focused() == o.label {
			ink = paint.Bright
		}
		lines := float64(len(f.Wrap(o.about, paint.Small, row.W)))
		f.Paragraph(row.Centred(row.W, lines*paint.Small.Leading()+1), o.about, paint.Small, ink, paint.Left)
	}
	done := page.Back(f, &buttons, "Done")
	if !c.SetsRecords() {
		f.Text(buttons, "This race sets no records.", paint.Small, paint.Amber, paint.Right)
	}
	if s.choice.edit(c, win.Now) || done {
		s.send(g)
	}
	if done {
		s.optionsOpen = false
		win.Refocus(optionsID)
	}
	return true
}

// aboutMode says how a mode is won.
func aboutMode(room *wire.Lobby, c *wire.Choice) string {
	switch c.Mode {
	case game.Elimination:
		return "The last car drops out at intervals, until two race to the finish. Those who are out watch the leaders."
	case game.HotLap:
		return "The best lap wins. Cars pass through each other, and anyone restarts or joins at any time. It sets the next race’s grid."
	case game.Teams:
		team := game.TeamOf(teamLiveries(room, c)[room.Me().Colour])
		return "Red against blue, and every place scores. Your car’s colour puts you in the " + team.String() + " team."
	}
	return "The first to the finish wins."
}

// teamLiveries returns what each player's colour would become in a race of teams.
func teamLiveries(room *wire.Lobby, c *wire.Choice) map[int]int {
	var entrants []game.Entrant
	for _, p := range room.Players {
		for _, who := range p.Profiles() {
			entrants = append(entrants, game.Entrant{Colour: who.Colour})
		}
	}
	people := len(entrants)
	for range min(c.Bots, game.MaxCars-people) {
		entrants = append(entrants, game.Entrant{Bot: true})
	}
	mode.DealTeams(entrants)
	liveries := map[int]int{}
	for _, e := range entrants[:people] {
		liveries[e.Colour%game.Colours] = e.Colour
	}
	return liveries
}

// livery returns the paint in which a player's colour will race.
func (s *setup) livery(colour int) int {
	if c := &s.choice.value; c.Mode == game.Teams {
		return teamLiveries(&s.Game.Status.Lobby, c)[colour]
	}
	return colour
}
