package timetrial

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/net/client"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/screens/settings"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

// paceCarHiddenM is how near the pace car may come before it is hidden, since it would wash out the player's own car.
const paceCarHiddenM = 0.6 * game.CarLengthM

// raceScreen is the screen of a time trial, from the grid to a restart.
type raceScreen struct {
	*timeTrial
	game        *play.Game
	view        *race.Screen
	earlierLaps int // how many the session had at the start
	shown       game.State
}

func (r *raceScreen) Heard(win *shell.Window) sound.Moment { return r.view.Heard(win) }

func (r *raceScreen) Update(win *shell.Window) {
	g := r.game
	frame := &g.Frame
	r.enter(win, r.timer.Observe(frame.Confirmed.Tick, &frame.Confirmed.Cars[r.view.Followed]))
	r.view.Steer(win)
	r.view.SetScene(win, frame)
	r.addPaceCar(g)
	if win.Form.Take(widget.Backspace) && !win.Settings.Keys.UsesBackspace() && frame.Confirmed.Tick > game.StartTick {
		g.Restart()
	}
	if r.view.MenuOpen {
		r.menu(win, g)
		return
	}
	// The server's best lap may be one that does not count here.
	counted := *frame
	r.shown.CopyFrom(&frame.Confirmed)
	r.shown.Cars[r.view.Followed].BestLapMS = int32(r.best[r.mainStart()].Record.MS())
	counted.Confirmed = r.shown
	view := r.view.View(win, g, 0)
	view.Frame, view.TimeTrial = &counted, true
	r.view.Draw(win, view)
	r.drawTiming(win, frame)
}

// addPaceCar goes by the car as it is drawn, which is a little ahead of the server's word, so that the two leave the
// line together.
func (r *raceScreen) addPaceCar(g *play.Game) {
	frame, s := &g.Frame, &r.view.Scene
	own := &frame.Cars[r.view.Followed]
	rival := r.rival(laptime.StartOf(frame.Race, own))
	if rival == nil || own.Finished() {
		return
	}
	car, ok := rival.Trace.At(frame.Race, laptime.RaceMS(frame.Tick)-float64(own.LapStartMS))
	if ok && car.Pos.Dist(own.Pos) > paceCarHiddenM {
		s.Cars = append(s.Cars, scene.Car{Car: car, Colour: frame.Entrants[r.view.Followed].Colour, Ghost: true})
	}
}

func (r *raceScreen) menu(win *shell.Window, g *play.Game) {
	end := func() {
		r.list.Connector.Leave(win)
		if r.laps == 0 {
			from, _ := r.back()
			win.Show(from)
		} else {
			win.Show(newSummary(r.timeTrial))
		}
	}
	r.view.Offer(win, "Paused", "The clock waits for you.",
		page.Item{ID: "restart", Label: "Restart", Do: g.Restart}, settings.Item(win, false), page.Item{ID: "end the trial", Label: "End the trial", Do: end})
}

const (
	// resultFor is how long a finished lap stays on the screen.
	resultFor = 4 * time.Second
	// deltaScaleMS is the difference that fills one side of the delta's bar.
	deltaScaleMS = 1000
)

// drawTiming adds the lap's figures to the race's display, where a race has its standings.
func (r *raceScreen) drawTiming(win *shell.Window, frame *client.Frame) {
	f, lap := &win.Form, r.judge(r.timer.Lap())
	card := paint.Rect{X: 18, Y: 110, W: 232, H: 262}
	f.Box(card, 10, paint.Glass)
	card = card.Inset(14, 8)

	page.Label(f, &card, lap.Start.String())
	clock, ink := card.CutTop(38, 2), paint.Bright
	if lap.Fault != "" {
		ink = paint.Faint
	}
	lapMS := laptime.RaceMS(frame.Tick) - float64(frame.Confirmed.Cars[r.view.Followed].LapStartMS)
	f.Text(clock, timetext.Millis(int(lapMS)), paint.Title, ink, paint.Left)
	r.drawDelta(f, card.CutTop(46, 4), &lap)

	splits := &lap
	if last := r.lastLap(); last != nil && win.Now-last.at < resultFor {
		r.drawResult(win, last)
		if lap.Splits[0] == 0 { // or its last sector would never be seen
			splits = last
		}
	}
	for i := range laptime.Sectors {
		splits.drawSector(f, card.CutTop(boardRow, 0), i)
	}
	chased := card.CutTop(boardRow, 2)
	chased.CutRight(f.Text(chased, hud.LapTime(lap.rival.MS()), paint.Strong, paint.Bright, paint.Right), 6)
	f.Text(chased, strings.ToUpper(cmp.Or(lap.against, "record")), paint.Caption, paint.Muted, paint.Left)
	if f.OnPad() || win.Settings.Keys.UsesBackspace() {
		widget.Hints(f.Sheet, card, paint.Left, widget.ForPad(f.OnPad(), widget.Hint{Key: "Esc", Does: "Pause, restart"})...)
	} else {
		widget.Hints(f.Sheet, card, paint.Left, widget.Hint{Key: "Backspace", Does: "Restart"})
	}
}

// lastLap returns the newest lap since the grid, or nil.
func (r *raceScreen) lastLap() *lapResult {
	if r.laps == r.earlierLaps {
		return nil
	}
	return &r.results[len(r.results)-1]
}

func (r *raceScreen) drawDelta(f *widget.Form, area paint.Rect, lap *lapResult) {
	if lap.Fault != "" {
		f.Text(area.CutTop(22, 0), "NOT COUNTED", paint.Strong, paint.Danger, paint.Left)
		f.Text(area, page.Capitalised(string(lap.Fault)), paint.Small, paint.Danger, paint.Left)
		return
	}
	words, bar := area.CutTop(30, 2), area.CutTop(6, 0)
	f.Box(bar, 3, paint.Hover)
	f.Text(words, lagMark(&lap.Lap), paint.Caption, paint.Amber, paint.Right)
	if lap.rival == nil {
		return
	}
	if ms, ok := r.timer.Delta(lap.rival.Trace); ok {
		text, ink := hud.Delta(ms, 2)
		f.Text(words, text, paint.Heading, ink, paint.Left)
		gain := bar.W / 2 * min(max(-float64(ms)/deltaScaleMS, -1), 1)
		f.Box(paint.Rect{X: bar.Middle().X + min(gain, 0) - 1, Y: bar.Y, W: max(gain, -gain) + 2, H: bar.H}, 1, ink)
	}
}

func (l *lapResult) drawSector(f *widget.Form, row paint.Rect, i int) {
	f.Text(row.CutLeft(26, 0), fmt.Sprint("S", i+1), paint.Caption, paint.Muted, paint.Left)
	if l.Splits[i] > 0 && l.rival != nil {
		text, ink := hud.Delta(l.Splits[i]-l.rival.Splits[i], 3)
		row.CutRight(f.Text(row, text, paint.Strong, ink, paint.Right), 4)
	}
	text, ink := l.sector(i)
	f.Text(row, text, paint.Body, ink, paint.Left)
}

// sector writes a sector's time, and marks it if it is the best ever.
func (l *lapResult) sector(i int) (string, paint.Colour) {
	switch text := page.SectorTime(l.Splits[i]); {
	case l.bestSector(i):
		return text + " " + bestMark, page.BestEver
	case l.Fault != "" || l.Splits[i] == 0:
		return text, paint.Faint
	default:
		return text, paint.Bright
	}
}

// drawResult announces a lap at the foot of the window, where it hides none of the road ahead.
func (r *raceScreen) drawResult(win *shell.Window, v *lapResult) {
	f, bounds := &win.Form, win.Form.Bounds
	card := bounds.CutBottom(136, 0).Centred(440, 100)
	title, ink, notes := timetext.Millis(v.MS()), paint.Bright, []string{}
	switch {
	case v.Fault != "":
		ink, notes = paint.Faint, append(notes, "Not counted: "+string(v.Fault))
	case v.record:
		title, ink, notes = "NEW RECORD", paint.Amber, append(notes, title)
		f.Box(card.Inset(-3, -3), 13, paint.Amber)
		if !win.Settings.ReducedMotion {
			cheer(f, card, (win.Now - v.at).Seconds())
		}
	}
	if v.Fault == "" && v.rival != nil {
		delta, _ := hud.Delta(v.MS()-v.rival.MS(), 3)
		if v.against != "" { // or a first record would seem to be slower than the last
			delta += " to " + v.against
		}
		notes = append(notes, delta)
	}
	if medal, won := r.row.targets.Load().Won(&v.Lap); won && v.Fault == "" {
		notes = append(notes, medal.String())
	}
	f.Box(card, 10, paint.Ink)
	card = card.Inset(14, 10)
	f.Text(card.CutTop(48, 0), title, paint.Title, ink, paint.Centre)
	f.Fit(card, strings.Join(notes, "   "), paint.Bright, paint.Centre, paint.Heading, paint.Strong)
}

// cheer draws the confetti that a card threw up so many seconds ago.
func cheer(f *widget.Form, from paint.Rect, seconds float64) {
	const pieces, gravity = 48, 420
	colours := [...]paint.Colour{paint.Amber, paint.Accent, page.BestEver, paint.Bright}
	for i := range pieces {
		across := (float64(i) + 0.5) / pieces
		x, y := from.X+from.W*across+(across-0.5)*160*seconds, from.Y-seconds*(170+float64(i*37%23)*9-gravity/2*seconds)
		if y < from.Y {
			f.Box(paint.Rect{X: x, Y: y, W: 7, H: 7}, 1, colours[i%len(colours)])
		}
	}
}
