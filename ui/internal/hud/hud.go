// Package hud is what a driver reads during a race. It lays a client's frame out on a sheet, and takes laps, rank and
// finish from the server's word alone. It knows nothing of input, and needs no display.
package hud

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/internal/timetext"
	"ghostline/net/client"
	"ghostline/ui/internal/paint"
)

const (
	margin, gap = 18, 8
	cardWidth   = 232
	cardRadius  = 10
	kmhPerMPS   = 3.6

	slowPing, badPing = 100 * time.Millisecond, 200 * time.Millisecond
)

// View is one moment, as seen from one car.
type View struct {
	*client.Frame
	Car  int // the car that the camera follows
	Ping time.Duration
	Pad  bool // hints name a gamepad's buttons
	// Blind is for a field test's participant, who is told nothing of the network and follows no other car.
	Blind bool
	// Seat is which of Mine the view belongs to, in a split screen.
	Seat int
	// Keys names the keys of that seat. Where it is empty, the labels do.
	Keys Keys
	// TimeTrial is for a time trial, which has no rivals and no last lap, and compares laps in its own way.
	TimeTrial bool
	// MayJoin says that a watcher can take a car in the running hot-lap round.
	MayJoin bool
	// Solo is for a game that nobody can join, and so has no ping.
	Solo bool
	// Graph shows the network graph.
	Graph bool
}

// Keys are the names of a player's keys.
type Keys struct{ Drive, Handbrake, Rescue, Switch string }

// own returns the car of the view's player, unless they only watch.
func (v *View) own() (car int, ok bool) {
	if v.Seat >= len(v.Mine) {
		return 0, false
	}
	return v.Mine[v.Seat], true
}

func (v *View) driving() bool {
	car, ok := v.own()
	return ok && car == v.Car
}

func (v *View) comparesLaps() bool { return !v.Blind && !v.TimeTrial }

// confirmed returns the followed car as the server last told it.
func (v *View) confirmed() *game.Car { return &v.Confirmed.Cars[v.Car] }

func (v *View) lap() int { return min(v.Race.LapsDone(v.confirmed())+1, v.Race.Laps) }

// raceS returns the time since the green light, which is negative on the grid.
func (v *View) raceS() float64 { return (v.Tick - float64(game.StartTick)) * game.TickSeconds }

// clock writes the followed car's race time, which stops at its finish, or the time of its hot lap.
func (v *View) clock() string {
	if v.hotLap() {
		return v.lapClock()
	}
	if car := v.confirmed(); car.Finished() {
		return timetext.Millis(int(car.FinishMS))
	}
	return timetext.Millis(MS(v.raceS()))
}

// HUD is the display of one race.
type HUD struct {
	labels   Labels
	outline  *paint.Outline
	order    []int
	gaps     gaps
	laps     laps
	link     link
	cut      mode.Cut     // the next, in an elimination race
	dropping []int        // the cars that it would take
	bends    []bend       // of an open road
	covered  []paint.Rect // where no name tag may go
	stuck    progressWatch
	lights   []paint.Rect // where each view shows the start lights
}

// New returns the display for a race.
func New(race *game.Race, labels Labels) *HUD {
	h := &HUD{labels: labels, outline: paint.NewOutline(race.Course)}
	if race.Mode == game.HotLap {
		h.labels.Race = labels.Lap
		h.labels.Rescue, h.labels.BackOnRoad = "Restart the lap", "restarts the lap"
	}
	if !race.Course.Track.Closed {
		h.bends = bendsOf(race.Course)
	}
	return h
}

// Observe keeps the display's timing up to date while it is not drawn.
func (h *HUD) Observe(frame *client.Frame) {
	h.order = frame.Race.Rank(&frame.Confirmed, h.order)
	h.observeCut(frame.Race, &frame.Confirmed)
	h.gaps.observe(frame.Race, &frame.Confirmed)
	h.laps.observe(frame.Race, &frame.Confirmed)
	h.link.observe(frame)
	h.stuck.observe(frame)
}

// Draw lays the display out in an area of the sheet.
func (h *HUD) Draw(s *paint.Sheet, area paint.Rect, v *View, locate locator) {
	h.Observe(v.Frame)
	h.covered, h.lights = h.covered[:0], h.lights[:0]
	h.findLights(v, locate)
	middle := area.Inset(margin, margin)
	left, right := middle.CutLeft(cardWidth, gap), middle.CutRight(cardWidth, gap)
	h.position(s, h.card(s, left.CutTop(84, gap)), v)
	switch cars := len(h.order); {
	case v.Blind: // the list would hide the cars ahead in a left-hand bend
	case cars > usualCars:
		h.standings(s, &left, crowdRows, v)
	case cars > 1:
		h.standings(s, &left, cars, v)
	}
	h.runningOrder(v).Minimap(s, h.card(s, left.CutBottom(170, gap)), h.outline, v.Cars, v.Car)
	h.times(s, &right, v)
	h.speed(s, &right, v)
	h.damage(s, &right, v)
	if v.Graph && !v.Blind {
		graph(s, h.card(s, right.CutBottom(graphHeight, gap)), v)
	}
	h.banners(s, middle, v, paint.Banner)
	h.tags(s, area, v, locate)
}

// card draws the ground for some figures, and returns the room on it.
func (h *HUD) card(s *paint.Sheet, r paint.Rect) paint.Rect {
	s.Box(r, cardRadius, paint.Glass)
	h.covered = append(h.covered, r)
	return r.Inset(14, 8)
}

func (h *HUD) place(v *View) int { return slices.Index(h.order, v.Car) + 1 }

func (h *HUD) position(s *paint.Sheet, r paint.Rect, v *View) {
	if v.TimeTrial {
		s.Text(paint.Rect{X: r.X, Y: r.Y, W: r.W, H: 20}, h.labels.TimeTrial, paint.Caption, paint.Muted, paint.Right)
		if v.onStage() {
			progress(s, r, v)
		} else {
			fraction(s, r, h.labels.Lap, v.lap(), 0, paint.Figure, paint.Accent)
		}
		return
	}
	fraction(s, r.CutLeft(112, 8), h.labels.Position, h.place(v), len(h.order), paint.Figure, paint.Accent)
	h.distance(s, r, v)
}

// distance says how much of the race is done.
func (h *HUD) distance(s *paint.Sheet, r paint.Rect, v *View) {
	switch {
	case v.hotLap():
		roundLeft(s, r, v)
	case v.onStage():
		progress(s, r, v)
	default:
		fraction(s, r, h.labels.Lap, v.lap(), v.Race.Laps, paint.Title, paint.Bright)
	}
}

// fraction writes a large number, and after it a small total, if there is one, on the same baseline.
func fraction(s *paint.Sheet, r paint.Rect, label string, n, of int, style paint.Style, ink paint.Colour) {
	s.Text(r.CutTop(20, 0), label, paint.Caption, paint.Muted, paint.Left)
	r.H -= 4
	onBaseline := func(style paint.Style) paint.Rect {
		return paint.Rect{X: r.X, Y: r.Y + r.H - style.CapHeight(), W: r.W, H: style.CapHeight()}
	}
	r.CutLeft(s.Text(onBaseline(style), strconv.Itoa(n), style, ink, paint.Left), 3)
	if of > 0 {
		s.Text(onBaseline(paint.Strong), fmt.Sprintf("/%d", of), paint.Strong, paint.Muted, paint.Left)
	}
}

func (h *HUD) runningOrder(v *View) RunningOrder { return RunningOrder{v.Entrants, h.order} }

// standings cuts a card with so many rows of the order from the top of a column.
func (h *HUD) standings(s *paint.Sheet, column *paint.Rect, rows int, v *View) {
	r := h.card(s, column.CutTop(ListHeight(rows), gap))
	h.runningOrder(v).List(s, r, v.Car, func(car int, ground paint.Rect) (string, paint.Colour) {
		if words, ink, noted := h.modeNote(s, ground, v, car); noted {
			return words, ink
		}
		if v.Confirmed.Cars[car].Finished() {
			return FinishedMark, paint.Accent
		}
		if car == v.Car || v.out(v.Car) {
			return "", 0
		}
		return h.gaps.words(v.Race, &v.Confirmed, car, v.Car), paint.Muted
	})
}

// times cuts its card from the top of a column.
func (h *HUD) times(s *paint.Sheet, column *paint.Rect, v *View) {
	const lineHeight = 27
	height := 112.0
	deltaMS, compared := h.laps.liveMS(v.Car)
	if compared = compared && v.comparesLaps(); compared {
		height += lineHeight
	}
	r := h.card(s, column.CutTop(height, gap))
	car := v.confirmed()
	row := func(height float64, label, value string, style paint.Style, ink paint.Colour) {
		line := r.CutTop(height, 0)
		line.CutRight(s.Text(line, value, style, ink, paint.Right), 4)
		s.Text(line, label, paint.Caption, paint.Muted, paint.Left)
	}
	bestInk := paint.Bright
	if car.BestLapMS > 0 && car.BestLapMS == car.LastLapMS {
		bestInk = paint.Accent
	}
	row(40, h.labels.Race, v.clock(), paint.Heading, paint.Bright)
	if v.hasSplits() && !v.TimeTrial {
		for split := range game.Sectors - 1 {
			splitRow(s, r.CutTop(lineHeight, 0), v, split)
		}
		return
	}
	row(lineHeight, h.labels.Last, LapTime(int(car.LastLapMS)), paint.Strong, paint.Bright)
	row(lineHeight, h.labels.Best, LapTime(int(car.BestLapMS)), paint.Strong, bestInk)
	if compared {
		words, ink := Delta(deltaMS, 2)
		row(lineHeight, "THIS LAP", words, paint.Strong, ink)
	}
}

// speed cuts its card from the foot of a column.
func (h *HUD) speed(s *paint.Sheet, column *paint.Rect, v *View) {
	pinged := !v.Blind && !v.Solo
	height := 112.0
	if !pinged {
		height -= RowHeight
	}
	r := h.card(s, column.CutBottom(height, gap))
	mps, ink := v.SpeedMPS(v.Car), paint.Accent
	if v.Race.Class != game.Classic {
		sign := column.CutBottom(signHeight, gap) // its room is kept, so that no card above it jumps
		if words, colour, strength := powerSign(&v.Cars[v.Car]); strength > 0 {
			ink = colour
			s.Box(sign, signHeight/2, ink.Alpha(strength))
			s.Text(sign, words, paint.Caption, paint.Ink.Alpha(strength), paint.Centre)
		}
	}
	top := r.CutTop(58, 2)
	unit := top.CutRight(min(s.Width(h.labels.Speed, paint.Small), 90), 10)
	s.Text(top, fmt.Sprintf("%.0f", mps*kmhPerMPS), paint.Figure, paint.Bright, paint.Right)
	s.Text(unit.CutBottom(29, 0), h.labels.Speed, paint.Small, paint.Muted, paint.Right)
	bar := r.CutTop(6, 4)
	s.Box(bar, 3, paint.Hover)
	if bar.W *= min(mps/v.Race.Class.TopSpeedMPS, 1); bar.W > bar.H {
		s.Box(bar, 3, ink)
	}
	if pinged {
		ping(s, r, v)
	}
}

// powerSign says why a car has less or more power than usual, and how boldly, from 0 to 1.
func powerSign(car *game.Car) (words string, ink paint.Colour, strength float64) {
	const fadeTicks, airInk = 12.0, 0x8fd4ffff
	if car.Stutter > 0 {
		return "ENGINE RECOVERING", paint.Amber, min(float64(car.Stutter)/fadeTicks, 1)
	}
	return "SLIPSTREAM", airInk, car.Slipstream
}

func ping(s *paint.Sheet, r paint.Rect, v *View) {
	s.Text(r, "PING", paint.Caption, paint.Muted, paint.Left)
	s.Text(r, fmt.Sprintf("%d ms", v.Ping.Milliseconds()), paint.Caption, pingInk(v.Ping, paint.Muted), paint.Right)
}

func pingInk(rtt time.Duration, good paint.Colour) paint.Colour {
	switch {
	case rtt >= badPing:
		return paint.Danger
	case rtt >= slowPing:
		return paint.Amber
	}
	return good
}
