package cups

import (
	"fmt"
	"slices"

	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/cup"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/showroom"
	"ghostline/ui/internal/widget"
)

const (
	listWidth, trophyWidth = 360, 50
	tracksHeight           = 118
	startID, difficultyID  = "start", "difficulty"
)

// Update lays the cups out.
func (s *Screen) Update(win *shell.Window) {
	f := &win.Form
	win.ShowBackdrop()
	if g := s.underWay(win); g != nil {
		s.between(win, g)
		return
	}
	p := page.New(f, page.LargeWidth, page.LargeHeight, "Cups", slices.Insert(page.Hints("Back"), 1, widget.Hint{Key: "← →", Does: "Difficulty"})...)
	f.Text(p.Header, s.tally(), paint.Heading, paint.Muted, paint.Right)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	page.Problem(f, &p.Body, s.problem)
	s.choose(f, p.Body.CutLeft(listWidth, page.SectionGap))
	s.describe(win, p.Body, -1)

	back := buttons.CutLeft(listWidth, page.SectionGap)
	level := widget.Stepper{ID: difficultyID, Label: "Rivals", Value: page.Capitalised(s.difficulty.String())}
	step := f.Step(buttons.CutLeft((buttons.W-page.Gap)/2, page.Gap), level)
	if f.Take(widget.Left) { // wherever the focus is
		step = -1
	} else if f.Take(widget.Right) {
		step = 1
	}
	s.difficulty = (s.difficulty + cup.Difficulty(step) + cup.Difficulties) % cup.Difficulties
	if f.Button(startID, buttons, "Start the cup") {
		s.start(win)
	}
	if page.Back(f, &back, "Back") {
		win.ShowMenu()
	}
}

// between offers to go on with the cup that is under way.
func (s *Screen) between(win *shell.Window, g *play.Game) {
	f, series := &win.Form, g.Status.Lobby.Championship
	p := page.New(f, page.LargeWidth-listWidth, page.LargeHeight, s.chosen.Name, widget.Hint{Key: "Enter", Does: "Choose"})
	f.Text(p.Header, page.Capitalised(s.difficulty.String()), paint.Heading, paint.Muted, paint.Right)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	s.describe(win, p.Body, series.Raced)
	if f.Button(startID, buttons.CutLeft((buttons.W-page.Gap)/2, page.Gap), play.NextRound(series)) {
		g.SetReady(true)
	}
	if f.Button("give up", buttons, "Give up the cup") {
		s.launcher.Connector.Leave(win)
		win.Refocus(s.list.ID)
	}
}

func (s *Screen) tally() string {
	golds := 0
	for i := range s.cups {
		for d := range cup.Difficulties {
			if s.trophies.Place(&s.cups[i], d) == 1 {
				golds++
			}
		}
	}
	return fmt.Sprintf("%d of %d golds", golds, len(s.cups)*int(cup.Difficulties))
}

// choose lists the cups, each with its trophy at every difficulty.
func (s *Screen) choose(f *widget.Form, r paint.Rect) {
	heading := r.CutTop(page.LabelHeight, 0).Inset(page.ListPadding+6, 0)
	for d := cup.Hard; d >= cup.Easy; d-- {
		f.Text(heading.CutRight(trophyWidth, 0), [...]string{"EASY", "MED", "HARD"}[d], paint.Caption, paint.Muted, paint.Centre)
	}
	s.list.RowHeight = (r.H - page.ListPadding) / float64(len(s.cups))
	picked := f.Rows(r, &s.list, len(s.cups), func(i int, row paint.Rect) {
		c, ink := &s.cups[i], paint.Bright
		if c == s.chosen {
			ink = paint.Accent
		}
		for d := cup.Hard; d >= cup.Easy; d-- {
			metal := paint.Hover
			if place := s.trophies.Place(c, d); place > 0 {
				metal = page.MedalColour(cup.Places - place)
			}
			page.Trophy(f, row.CutRight(trophyWidth, 0).Centred(trophyWidth, 32), metal, paint.Raised)
		}
		row = row.Centred(row.W, 46)
		f.Text(row.CutTop(24, 0), c.Name, paint.Strong, ink, paint.Left)
		f.Text(row, page.Capitalised(c.Class.Name)+" · "+hud.Count(len(c.Tracks), "race"), paint.Small, paint.Muted, paint.Left)
	})
	s.chosen = &s.cups[s.list.Selected()]
	if picked >= 0 {
		f.Focus(startID)
	}
}

// describe shows the chosen cup's tracks, car and rivals. If the next round is not -1, only its track is lit.
func (s *Screen) describe(win *shell.Window, r paint.Rect, next int) {
	f, c := &win.Form, s.chosen
	page.Label(f, &r, "Tracks · "+hud.Count(c.Laps, "lap")+" each")
	row := r.CutTop(tracksHeight, page.Gap)
	width := (row.W+page.RowGap)/float64(len(c.Tracks)) - page.RowGap
	for round, name := range c.Tracks {
		tile, ink := row.CutLeft(width, page.RowGap), paint.Accent
		if next >= 0 && round != next {
			ink = paint.Faint
		}
		f.Box(tile, widget.Radius, paint.Ink)
		f.Fit(tile.CutBottom(28, 0), catalogue.Title(name), paint.Bright, paint.Centre, paint.Small, paint.Caption)
		f.Outline(tile, s.tracks.Find(name).Outline, ink)
	}
	win.Backdrop.Course = s.tracks.Find(c.Tracks[max(next, 0)]).Course

	car := r.CutLeft(r.W*0.42, page.SectionGap)
	page.Label(f, &car, "Car")
	showroom.Preview(win, car, c.Class, win.Profile().Colour)

	page.Label(f, &r, "Computer rivals")
	rivals := cup.Rivals()
	height := r.H / float64(len(rivals))
	for _, rival := range rivals {
		line := r.CutTop(height, 0)
		page.Badge(f, &line, rival.Colour)
		f.Text(line.CutTop(height/2, 0), rival.Name, paint.Strong, paint.Bright, paint.Left)
		f.Fit(line, rival.Style, paint.Muted, paint.Left, paint.Small, paint.Caption)
	}
}
