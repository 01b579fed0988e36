package city

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	clearInk, hitInk, queueInk paint.Colour = 0x40d8ffff, 0xff8a30ff, 0xb48cffff
	goInk, stopInk             paint.Colour = 0x30f078ff, 0xff3028ff
	// widestOverviewM is the most of a city that the spectator's map shows.
	widestOverviewM = 1600
	legendRow       = 22
)

// markLayers paints the rays, queues and green lights that may be in view.
func (w *watch) markLayers() {
	near := func(pos geom.Vec) bool { return pos.Dist(w.target) < max(1.5*w.rangeM, 150) }
	w.queues = w.Queues(w.queues)
	for _, q := range w.queues {
		if !w.hidden[queuesLayer] && near(q.Head) {
			w.markQueue(q)
		}
	}
	for _, light := range w.lights {
		if !w.hidden[lightsLayer] && light.Signal == city.Green && near(light.Pos) {
			w.chevron(light.Pos.Along(light.Way.Dir(), 3.5), light.Way.Dir(), goInk)
		}
	}
	if w.hidden[raysLayer] {
		return
	}
	// A car's rays are a chain, which is drawn as hit if its last link is.
	w.rays = w.Rays(w.rays)
	hitBy := -1
	for _, ray := range slices.Backward(w.rays) {
		if ray.Hit {
			hitBy = ray.Car
		}
		if near(ray.From) {
			w.markRay(ray, ray.Car == hitBy)
		}
	}
}

// markQueue follows the lane back from its stop line, as far as that is straight.
func (w *watch) markQueue(q city.Queue) {
	const widthM = 4.2
	back := q.Way.Opposite().Dir()
	w.stripe(q.Head, q.Head.Along(back, max(q.Tail.Sub(q.Head).Dot(back), 0)+1), widthM, queueInk.Alpha(0.6))
}

func (w *watch) markRay(ray city.Ray, blocked bool) {
	const dashM, barM = 0.6, 1.5
	lengthM, dir := ray.From.Dist(ray.To), geom.Dir(ray.To.Sub(ray.From).Angle())
	if blocked {
		w.stripe(ray.From, ray.To, 0.45, hitInk)
	}
	if ray.Hit { // just short of the car, which would hide it
		end := ray.To.Along(dir, -0.3)
		w.stripe(end.Along(dir.Right(), -barM), end.Along(dir.Right(), barM), 0.5, hitInk)
	}
	for m := 0.0; !blocked && m < lengthM; m += 2 * dashM {
		w.stripe(ray.From.Along(dir, m), ray.From.Along(dir, min(m+dashM, lengthM)), 0.35, clearInk)
	}
}

// display returns the areas that it covers.
func (w *watch) display(win *shell.Window) (covered []paint.Rect) {
	f := &win.Form
	card := func(r paint.Rect) paint.Rect {
		covered = append(covered, r)
		return page.Glass(f, r)
	}
	area := f.Bounds.Inset(page.Edge, page.Edge)
	w.controls(win, card(area.CutBottom(widget.Height+16, page.Gap)))
	left, right := area.CutLeft(page.CardWidth, page.Gap), area.CutRight(page.CardWidth, page.Gap)
	w.figures(f, card(right.CutTop(216, page.Gap)))
	w.overview(f, card(right.CutTop(page.CardWidth-12, page.Gap)))
	w.legend(win, card(left.CutTop(3*36+5*legendRow+20, page.Gap)))
	w.tags(win, covered)
	return covered
}

func (w *watch) controls(win *shell.Window, r paint.Rect) {
	f := &win.Form
	for _, speed := range [...]struct {
		label string
		times int
	}{{"Pause", 0}, {"×1", 1}, {fmt.Sprint("×", fastForward), fastForward}} {
		button := r.CutLeft(f.Width(speed.label, paint.Strong)+30, 4)
		if f.Button(fmt.Sprint("speed ", speed.times), button, speed.label) {
			w.paused, w.fast = speed.times == 0, speed.times > 1
		}
		if w.speed() == speed.times {
			f.Box(button.CutBottom(7, 0).Centred(button.W-20, 3), 1, paint.Accent)
		}
	}
	if f.Button("back", r.CutRight(74, page.Gap), "Back") {
		win.Show(w.from)
	}
	widget.Hints(f.Sheet, r, paint.Centre, widget.ForPad(f.OnPad(),
		widget.Hint{Key: "Space", PadKey: "A", Does: "Pause"}, widget.Hint{Key: strconv.Itoa(fastForward), PadKey: "Y", Does: "Fast"},
		widget.Hint{Key: "Arrows", PadKey: "LS", Does: "Pan"}, widget.Hint{Key: "− +", PadKey: "LT RT", Does: "Zoom"},
		widget.Hint{Key: "Tab", PadKey: "RB", Does: "Follow"}, widget.Hint{Key: win.HintKey(device.Camera), Does: "Chase"})...)
}

func (w *watch) figures(f *widget.Form, r paint.Rect) {
	stats, queuing := w.Stats(), 0
	for _, q := range w.queues {
		queuing += q.Cars
	}
	f.Fit(r.CutTop(36, 2), fmt.Sprintf("%s, %s", hud.Count(stats.Cars, "car"), strings.ToLower(page.Weather(stats.Rain))), paint.Bright, paint.Left, paint.Heading, paint.Strong)
	for _, figure := range [...][2]string{
		{"TIME", wholeSeconds(game.Ticks(math.Floor(stats.SimS)))}, {"TRIPS", strconv.Itoa(stats.Trips)}, {"COLLISIONS", strconv.Itoa(stats.Collisions)},
		{"QUEUING", strconv.Itoa(queuing)}, {"MEAN WAIT", fmt.Sprintf("%.1f s", stats.MeanWaitS)}, {"LONGEST WAIT", fmt.Sprintf("%.1f s", stats.LongestWaitS)},
	} {
		row := r.CutTop(27, 0)
		f.Text(row, figure[0], paint.Caption, paint.Muted, paint.Left)
		f.Text(row, figure[1], paint.Strong, paint.Bright, paint.Right)
	}
}

// overview is a map, on which a click moves the view.
func (w *watch) overview(f *widget.Form, r paint.Rect) {
	v := w.streets.Whole(r)
	if least := r.W / widestOverviewM; v.Zoom < least {
		v.Zoom, v.Centre = least, w.target
	}
	w.streets.Draw(f.Sheet, v)
	w.drawTraffic(f.Sheet, v)
	f.Pen(r).Ring(v.Place(w.target), max(0.6*w.rangeM*v.Zoom, 6), 2, paint.Accent)
	if _, clicked := f.Area("overview", r); clicked {
		w.pan(v.World(f.Input().Pointer).Sub(w.target))
	}
}

func (w *watch) legend(win *shell.Window, r paint.Rect) {
	f := &win.Form
	heading := func(l layer, name string) {
		row := r.CutTop(36, 0)
		key := strconv.Itoa(int(l) + 1)
		word := "On"
		ink := paint.Accent
		if _, clicked := f.Area("layer "+key, row); clicked {
			w.hidden[l] = !w.hidden[l]
		}
		if f.OnPad() {
			key = win.HintKey(device.Graph)
		}
		if w.hidden[l] {
			word, ink = "Off", paint.Faint
		}
		widget.Hints(f.Sheet, row, paint.Left, widget.Hint{Key: key})
		row.CutLeft(widget.HintsWidth(f.Sheet, widget.Hint{Key: key}), 2)
		f.Text(row, name, paint.Strong, paint.Bright, paint.Left)
		f.Text(row, word, paint.Small, ink, paint.Right)
	}
	entry := func(words string) paint.Rect {
		row := r.CutTop(legendRow, 0)
		sample := row.CutLeft(30, page.Gap)
		f.Text(row, words, paint.Small, paint.Muted, paint.Left)
		return sample
	}
	heading(raysLayer, "Rays")
	for sample := entry("The way is clear").Centred(30, 3); sample.W > 0; {
		f.Box(sample.CutLeft(4, 4.5), 0, clearInk)
	}
	sample := entry("A car is in the way")
	f.Box(sample.Centred(30, 4), 0, hitInk)
	f.Box(sample.CutRight(4, 0).Inset(0, 4), 0, hitInk)
	heading(queuesLayer, "Queues")
	f.Box(entry("Cars, and their wait").Inset(0, 5), 0, queueInk)
	heading(lightsLayer, "Lights")
	f.Box(entry("Stop").Centred(4, 16), 0, stopInk)
	sample = entry("Go")
	f.Pen(sample).Arrow(sample.Middle(), geom.Vec{X: 1}, 14, goInk)
}

// tags names the followed car, and says how long each queue in view is.
func (w *watch) tags(win *shell.Window, covered []paint.Rect) {
	f := &win.Form
	tag := func(at geom.Vec, words string, ink paint.Colour) {
		r := paint.Around(at, f.Width(words, paint.Caption)+16, 22)
		if f.Bounds.Holds(r) && !slices.ContainsFunc(covered, r.Overlaps) {
			covered = append(covered, r)
			f.Box(r, 6, paint.Glass)
			f.Text(r, words, paint.Caption, ink, paint.Centre)
		}
	}
	car := &w.scene.Cars[w.followed].Car
	if at, visible := w.onSheet(win, car.Pos); visible && w.following {
		const kmhPerMPS = 3.6
		kerb, _ := w.onSheet(win, car.Pos.Along(car.Nose().Right(), game.CarWidthM)) // beside it, since its rays lie ahead
		aside := geom.Dir(kerb.Sub(at).Angle())
		tag(kerb.Add(geom.Vec{X: 68 * aside.X, Y: 16 * aside.Y}), fmt.Sprintf("Car %d, %.0f km/h", w.followed+1, math.Abs(car.Speed())*kmhPerMPS), paint.Accent)
	}
	for _, q := range w.queues {
		const asideM = 10 // over the pavement, and clear of the cars
		if at, visible := w.onSheet(win, q.Head.Along(q.Way.Right().Dir(), asideM).Along(q.Way.Dir(), -asideM)); visible && !w.hidden[queuesLayer] {
			tag(at, fmt.Sprintf("%s, %.0f s", hud.Count(q.Cars, "car"), q.WaitS), queueInk)
		}
	}
}
