package city

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/internal/timetext"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/citymap"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/timedrun"
	"ghostline/ui/internal/widget"
)

const (
	goShown, penaltyShown = 4 * game.TicksPerSecond / 5, 3 * game.TicksPerSecond
	mostPenaltiesShown    = 3
	// markedTiles is how much of the route is painted on the road.
	markedTiles = 5
)

// tenths writes a time as 1:02.3.
func tenths(t game.Tick) string {
	clock := timetext.Millis(hud.MS(t.Seconds()) + 99) // upwards, so that a time over a target never reads as on it
	return clock[:len(clock)-2]
}

// wholeSeconds writes a target as 1:02.
func wholeSeconds(t game.Tick) string { return strings.TrimSuffix(tenths(t), ".0") }

func distance(metres float64) string {
	if metres >= 995 {
		return fmt.Sprintf("%.1f km", metres/1000)
	}
	return fmt.Sprintf("%.0f m", 10*math.Round(metres/10))
}

// markRoute puts a beacon on the destination, and arrows in the lane that leads there.
func (d *drive) markRoute() {
	route, o := d.run.Route, &d.scene.Overlay
	o.Beacons = append(o.Beacons, scene.Beacon{Pos: d.run.To.Pos, RadiusM: timedrun.ArriveM, Colour: nrgba(paint.Accent)})
	for i, at := range route[:min(len(route), markedTiles)] {
		dir := at.Heading.Dir()
		if i == 0 && d.run.Advice().Turn == timedrun.Round {
			continue
		}
		for _, backM := range [...]float64{streets.TileM - 7, streets.TileM / 2} {
			d.chevron(at.Cell.Middle().Along(dir, -backM).Along(dir.Right(), streets.LaneM), dir, paint.Accent.Alpha(0.8))
		}
	}
}

func (d *drive) drawRoute(s *paint.Sheet, v citymap.View) {
	route := d.run.Route
	from, dir := route[0].Cell.Middle(), route[0].Heading.Dir()
	from = from.Along(dir, d.scene.Cars[0].Pos.Sub(from).Dot(dir))
	if len(route) > 1 && route[1].Heading%2 == route[0].Heading%2 { // the car may be past the first square's middle
		route = route[1:]
	}
	for _, at := range route {
		v.Stroke(s, from, at.Cell.Middle(), 5, paint.Accent)
		from = at.Cell.Middle()
	}
	pin := v.Pinned(d.run.To.Pos, 9)
	s.Dot(pin, 8, paint.Bright)
	s.Dot(pin, 6, paint.Ink)
	s.Dot(pin, 4, paint.Accent)
}

func (d *drive) runDisplay(parts hud.Parts, f *widget.Form, left, middle, right paint.Rect) {
	run := d.run
	card := page.Glass(f, left.CutTop(96, page.Gap))
	d.advice(f, page.Glass(f, left.CutTop(112, page.Gap))) // at the side, because the driver needs to see the road
	page.Label(f, &card, fmt.Sprintf("Run %d, to", run.Number))
	f.Fit(card.CutTop(30, 0), run.To.Name, paint.Accent, paint.Left, paint.Heading, paint.Strong, paint.Small)
	f.Text(card, distance(run.LeftM())+" to go", paint.Small, paint.Muted, paint.Left)
	d.clock(f, page.Glass(f, right.CutTop(144, page.Gap)))
	for _, p := range slices.Backward(run.Penalties[max(len(run.Penalties)-mostPenaltiesShown, 0):]) {
		if run.Tick-p.At < penaltyShown {
			r := right.CutTop(40, 6)
			f.Box(r, page.CardRadius, paint.Danger)
			f.Text(r.Inset(14, 0), p.Offence.String(), paint.Strong, paint.Ink, paint.Left)
			f.Text(r.Inset(14, 0), fmt.Sprintf("+%.0f s", p.Offence.Cost().Seconds()), paint.Heading, paint.Ink, paint.Right)
		}
	}

	switch toGo := game.StartTick - run.Tick; {
	case toGo > 3*game.TicksPerSecond:
		parts.Banner(&middle, hud.English().GetReady, paint.Banner, paint.Bright)
	case toGo > 0:
		parts.Banner(&middle, strconv.Itoa(int(math.Ceil(toGo.Seconds()))), paint.Banner, paint.Amber)
	case toGo > -goShown:
		parts.Banner(&middle, hud.English().Go, paint.Banner, paint.Accent)
	case run.There():
		parts.Banner(&middle, "STOP HERE", paint.Title, paint.Accent)
	case run.Waiting:
		parts.Notice(&middle, "The clock waits with you at a red light", paint.Amber)
	}
}

// clock shows the time, and the targets: those that are lost, faintly.
func (d *drive) clock(f *widget.Form, r paint.Rect) {
	time, ink := d.run.Time(), paint.Bright
	switch {
	case time > d.run.Par:
		ink = paint.Danger
	case d.run.Waiting:
		ink = paint.Amber
	}
	row := r.CutTop(48, 2)
	row.CutRight(f.Text(row, tenths(time), paint.Title, ink, paint.Right), 4)
	f.Text(row, "TIME", paint.Caption, paint.Muted, paint.Left)
	for medal := laptime.Gold; medal >= laptime.Bronze; medal-- {
		row := r.CutTop(25, 0)
		name := medal.String()
		ink := page.MedalColour(medal)
		if medal == laptime.Bronze {
			name += " (par)"
		}
		if dot := row.CutLeft(14, 8).Middle(); time <= d.run.Target(medal) {
			f.Dot(dot, 6, ink)
		} else {
			ink = paint.Faint
		}
		f.Text(row, name, paint.Small, ink, paint.Left)
		f.Text(row, wholeSeconds(d.run.Target(medal)), paint.Strong, ink, paint.Right)
	}
}

// advice shows the next turn.
func (d *drive) advice(f *widget.Form, r paint.Rect) {
	const nowM = 15
	advice := d.run.Advice()
	words := [...]string{timedrun.Ahead: "Stop", timedrun.Left: "Turn left", timedrun.Right: "Turn right", timedrun.Round: "Turn round"}[advice.Turn]
	where := "into " + d.Plan().Street(advice.Onto.Cell, advice.Onto.Heading)
	switch advice.Turn {
	case timedrun.Ahead:
		where = "in the ring of light"
	case timedrun.Round:
		where, advice.InM = "The way is behind you", 0
	}
	when := "Now"
	if advice.InM >= nowM {
		when = distance(advice.InM)
	}
	f.Fit(r.CutBottom(26, 0), where, paint.Muted, paint.Left, paint.Small, paint.Caption)
	turnSign(f.Sheet, r.CutLeft(48, 16), advice.Turn)
	f.Text(r.CutTop(28, 0), words, paint.Strong, paint.Accent, paint.Left)
	f.Text(r, when, paint.Title, paint.Bright, paint.Left)
}

func turnSign(s *paint.Sheet, r paint.Rect, turn timedrun.Turn) {
	path := [...][]geom.Vec{
		timedrun.Ahead: {{Y: 20}, {Y: -2}},
		timedrun.Right: {{X: -12, Y: 20}, {X: -12, Y: -7}, {X: 2, Y: -7}},
		timedrun.Left:  {{X: 12, Y: 20}, {X: 12, Y: -7}, {X: -2, Y: -7}},
		timedrun.Round: {{X: 14, Y: 20}, {X: 14, Y: -16}, {X: -9, Y: -16}, {X: -9, Y: 1}},
	}[turn]
	v := citymap.View{Area: r, Zoom: 1, Up: streets.North.Dir()}
	for i := 1; i < len(path); i++ {
		v.Stroke(s, path[i-1], path[i], 7, paint.Accent)
	}
	end := path[len(path)-1]
	dir := geom.Dir(end.Sub(path[len(path)-2]).Angle())
	s.Pen(r).Arrow(v.Place(end.Along(dir, 10)), dir, 20, paint.Accent)
}

// result is the card at the end of a run.
func (d *drive) result(win *shell.Window) {
	f, run := &win.Form, d.run
	title, ink := "Over par", paint.Bright
	medal, won := run.Medal(run.Time())
	if won {
		title, ink = medal.String()+"!", page.MedalColour(medal)
	}
	p := page.New(f, 640, 500, title, page.Hints(FreeDrive.String())...)
	f.Text(p.Header, run.To.Name+", "+distance(run.LengthM), paint.Strong, paint.Muted, paint.Right)
	buttons := p.Body.CutBottom(widget.Height, page.SectionGap)
	d.tally(f, p.Body.CutBottom(widget.Height, page.Gap))

	well := p.Body.CutLeft(270, page.SectionGap)
	f.Box(well, widget.Radius, paint.Ink)
	well = well.Centred(well.W-2*page.Gap, 130)
	f.Text(well.CutTop(70, 6), tenths(run.Time()), paint.Figure, ink, paint.Centre)
	next := laptime.Bronze
	if won {
		next = min(medal+1, laptime.Gold)
	}
	if missed := run.Time() - run.Target(next); missed > 0 {
		f.Text(well.CutTop(26, 0), fmt.Sprintf("%.1f s from %s", math.Ceil(missed.Seconds()*10)/10, next), paint.Strong, page.MedalColour(next), paint.Centre)
	} else {
		f.Text(well.CutTop(26, 0), fmt.Sprintf("%.1f s to spare", -missed.Seconds()), paint.Strong, ink, paint.Centre)
	}
	if run.Before > 0 {
		words, ink := hud.Delta(hud.MS((run.Time() - run.Before).Seconds()), 1)
		f.Text(well, words+" s against your best", paint.Small, ink, paint.Centre)
	} else if len(run.Penalties) == 0 {
		f.Text(well, "A clean run", paint.Small, paint.Accent, paint.Centre)
	}
	d.account(f, p.Body)

	onward, again, free := d.runItem(win, "Next run"), d.resuming(f, "retry", "Retry", d.retry), d.freeItem(f)
	if !won {
		f.Prefer(again.ID)
	}
	leave, width := f.Take(widget.Back), (buttons.W-2*page.Gap)/3
	page.Offer(f, []page.Item{onward, again, free}, func() paint.Rect { return buttons.CutLeft(width, page.Gap) })
	if leave {
		free.Do()
	}
}

// account says where the time went.
func (d *drive) account(f *widget.Form, r paint.Rect) {
	height := r.H / float64(timedrun.Offences+2)
	row := func(name, value string, ink paint.Colour) {
		line := r.CutTop(height, 0)
		f.Text(line, name, paint.Body, paint.Muted, paint.Left)
		f.Text(line, value, paint.Strong, ink, paint.Right)
	}
	row("Driving", tenths(d.run.Driven), paint.Bright)
	for offence := range timedrun.Offences {
		if n := d.run.Count(offence); n > 0 {
			row(fmt.Sprintf("%s × %d", offence, n), fmt.Sprintf("+%.0f s", float64(n)*offence.Cost().Seconds()), paint.Danger)
		} else {
			row(offence.String(), hud.NoTime, paint.Faint)
		}
	}
	f.Box(r.CutTop(1, 0), 0, paint.Hover)
	row("Par", wholeSeconds(d.run.Par), paint.Bright)
}

// tally shows the medals of this visit to the city.
func (d *drive) tally(f *widget.Form, r paint.Rect) {
	score := d.tour.Score()
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(16, 0)
	for medal := laptime.Gold; medal >= laptime.Bronze; medal-- {
		f.Dot(r.CutLeft(14, 8).Middle(), 6, page.MedalColour(medal))
		r.CutLeft(f.Text(r, fmt.Sprint(score.Medals[medal], " ", medal), paint.Body, page.MedalColour(medal), paint.Left), page.SectionGap)
	}
	f.Text(r, fmt.Sprintf("%d in a row within par", score.Streak), paint.Body, paint.Bright, paint.Right)
}
