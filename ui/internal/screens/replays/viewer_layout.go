package replays

import (
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const controlsHeight = 104

// raceClock writes the time since the green light.
func raceClock(tick float64) string {
	return timetext.Millis(hud.MS((tick - float64(game.StartTick)) * game.TickSeconds))
}

// controls is the bar along the foot.
func (v *Viewer) controls(win *shell.Window, r paint.Rect) {
	f := &win.Form
	r = page.Glass(f, r)
	top := r.CutTop(36, 6)
	f.Text(top.CutRight(96, 4), raceClock(v.last), paint.Small, paint.Muted, paint.Right)
	v.scrub(win, top)

	row, action := r.CutTop(widget.Height, 0), "Pause"
	if v.ended() {
		action = "Watch again"
	} else if v.paused {
		action = "Play"
	}
	if f.Button("play", row.CutLeft(134, page.Gap), action) {
		v.toggle()
	}
	v.changeSpeed(f.Step(row.CutLeft(200, page.Gap), widget.Stepper{ID: "speed", Label: "Speed", Value: fmt.Sprintf("%g×", v.speed())}))
	if f.Button("back", row.CutRight(80, page.Gap), "Back") {
		win.Show(v.from)
	}
	widget.Hints(f.Sheet, row, paint.Centre, widget.ForPad(f.OnPad(),
		widget.Hint{Key: "Space", PadKey: "A", Does: "Pause"}, widget.Hint{Key: "← →", Does: "Seek"},
		widget.Hint{Key: "↑ ↓", Does: "Car"}, widget.Hint{Key: "− +", PadKey: "LB RB", Does: "Speed"},
		widget.Hint{Key: "Esc", Does: "Back"}, widget.Hint{Key: "C", PadKey: "X", Does: "Camera"})...)
}

// display is what there is to read about the race.
func (v *Viewer) display(win *shell.Window, area paint.Rect) {
	f := &win.Form
	left, right := area.CutLeft(page.CardWidth, page.Gap), area.CutRight(page.CardWidth, page.Gap)
	v.figures(f, &right)
	field := hud.RunningOrder{Entrants: v.replay.Entrants, Order: v.order}
	field.Minimap(f.Sheet, page.Glass(f, right.CutTop(150, page.Gap)), v.outline, v.state.Cars, v.Followed)
	if f.Button("camera", right.CutBottom(widget.Height, page.Gap), "Camera: "+v.cameraName(win)) {
		v.nextCamera(win)
	}
	if key := left.CutBottom(30, page.Gap); len(v.ghosts[v.Followed]) > 0 {
		legend(f, page.Glass(f, key))
	}
	v.tag(win)
	if v.ended() {
		v.ending(f, area)
	}
	rows := min(len(v.order), int(left.H-hud.ListHeight(0))/hud.RowHeight) // a replay may hold more cars than fit
	field.List(f.Sheet, page.Glass(f, left.CutTop(hud.ListHeight(rows), 0)), v.Followed, func(car int, row paint.Rect) (string, paint.Colour) {
		return v.orderRow(win, car, row)
	})
}

// ending says why the replay stops before its race would have, if it does.
func (v *Viewer) ending(f *widget.Form, area paint.Rect) {
	result := v.replay.Result()
	for _, note := range result.Notes() {
		lines := len(f.Wrap(note, paint.Small, area.W-2*page.Gap))
		box := area.CutBottom(float64(lines)*paint.Small.Leading()+2*page.Gap, page.Gap)
		f.Box(box, page.CardRadius, paint.Glass)
		f.Paragraph(box.Inset(page.Gap, page.Gap-1), note, paint.Small, paint.Amber, paint.Centre)
	}
}

func (v *Viewer) place() int { return slices.Index(v.order, v.Followed) + 1 }

// figures cuts its card from the top of a column.
func (v *Viewer) figures(f *widget.Form, column *paint.Rect) {
	const rowHeight = 27
	car := &v.state.Cars[v.Followed]
	who := v.replay.Entrants[v.Followed]
	race := v.replay.Race
	timeLabel, clock := "TIME", raceClock(v.Tick)
	if car.Finished() {
		timeLabel, clock = "FINISHED", timetext.Millis(int(car.FinishMS))
	}
	if race.Out(car) {
		timeLabel = "OUT"
	}
	figures := [][2]string{
		{"POSITION", fmt.Sprintf("%d / %d", v.place(), len(v.order))},
		{"LAP", fmt.Sprintf("%d / %d", min(race.LapsDone(car)+1, race.Laps), race.Laps)},
		{timeLabel, clock}, {"LAST", hud.LapTime(int(car.LastLapMS))}, {"BEST", hud.LapTime(int(car.BestLapMS))},
	}
	switch {
	case race.Mode == game.HotLap: // it counts no laps
		figures = slices.Delete(figures, 1, 2)
	case !race.Course.Track.Closed:
		toGo, _ := hud.ToGo(race, car)
		figures = [][2]string{figures[0], {"TO GO", toGo}, figures[2]}
	}
	r := page.Glass(f, column.CutTop(55+rowHeight*float64(len(figures)), page.Gap))
	name := r.CutTop(36, 2)
	hud.Badge(f.Sheet, name.CutLeft(22, 8).Middle(), 11, who.Colour)
	f.Fit(name, who.Name, paint.Bright, paint.Left, paint.Heading, paint.Strong)
	for _, figure := range figures {
		row := r.CutTop(rowHeight, 0)
		row.CutRight(f.Text(row, figure[1], paint.Strong, paint.Bright, paint.Right), 4)
		f.Text(row, figure[0], paint.Caption, paint.Muted, paint.Left)
	}
}

// orderRow follows a car whose row is clicked, and returns what to note beside its name.
func (v *Viewer) orderRow(win *shell.Window, car int, row paint.Rect) (string, paint.Colour) {
	if f := &win.Form; car != v.Followed && row.Contains(f.FromPixels(win.Keys.Pointer)) {
		f.Box(row, 5, paint.Hover)
		if win.Keys.Click {
			v.Follow(car)
		}
	}
	switch {
	case v.state.Cars[car].Ghosted:
		return "GHOST", paint.Amber
	case v.replay.Race.Mode == game.HotLap:
		return hud.LapTime(int(v.state.Cars[car].BestLapMS)), paint.Muted
	case v.replay.Race.Out(&v.state.Cars[car]):
		return hud.OutMark, paint.Faint
	case v.state.Cars[car].Finished():
		return hud.FinishedMark, paint.Accent
	}
	return "", 0
}

// legend says what the timeline's marks mean.
func legend(f *widget.Form, r paint.Rect) {
	f.Box(r.CutLeft(18, 8).Centred(18, 5), 0, paint.Amber)
	f.Text(r, "Where a ghost drove", paint.Small, paint.Muted, paint.Left)
}

// tag picks the followed car out of a pack, and says so while a ghost drives it.
func (v *Viewer) tag(win *shell.Window) {
	f, car := &win.Form, &v.state.Cars[v.Followed]
	at, visible := win.Locate(car)
	if !visible {
		return
	}
	words, fill, ink := v.replay.Entrants[v.Followed].Name, paint.Glass, paint.Accent
	if car.Ghosted {
		words, fill, ink = "Ghost driving", paint.Amber, paint.Ink
	}
	at.Y -= 16
	r := paint.Around(at, min(f.Width(words, paint.Strong), page.CardWidth)+21, 28)
	f.Box(r, 6, fill)
	f.Text(r.Inset(10, 0), words, paint.Strong, ink, paint.Centre)
}
