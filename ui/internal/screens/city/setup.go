// Package city is the screens of the city: its set-up, a drive among the traffic, a timed run, and the spectator's view.
package city

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"ghostline/game/city"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/citymap"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	usualTraffic = 100
	// maxCityNumber is the most that a dial takes. The command line gives any seed.
	maxCityNumber = 999_999_999_999
)

// Mode is a way into a city.
type Mode uint8

// The ways in.
const (
	choose Mode = iota // the set-up screen
	FreeDrive
	TimedRun
	WatchTraffic
)

// String returns the mode's button.
func (m Mode) String() string {
	return [...]string{FreeDrive: "Free drive", TimedRun: "Timed run", WatchTraffic: "Watch"}[m]
}

// setup is the screen that chooses a city, and a way into it.
type setup struct {
	config  city.Config
	preview preview
	typing  widget.Typing
	problem string
}

// preview is a city without its traffic.
type preview struct {
	seed           uint64
	size, capacity int
	streets        *citymap.Map
}

// New returns the screen that chooses a city.
func New() shell.Screen {
	return &setup{config: city.Config{Seed: 1, Size: streets.DefaultSize, Cars: usualTraffic}}
}

// Open returns the screen that the command line asks for. The autopilot goes straight in, whatever the mode.
func Open(config city.Config, mode Mode, autopilot bool) (shell.Screen, error) {
	s := &setup{config: config}
	s.config.Size = cmp.Or(s.config.Size, streets.DefaultSize)
	if mode == choose && !autopilot {
		return s, nil
	}
	return s.enter(s.config, mode, autopilot)
}

// enter builds the city. It is slow, and may be called on any goroutine. The autopilot rides in a car of the traffic.
func (s *setup) enter(config city.Config, mode Mode, autopilot bool) (shell.Screen, error) {
	config.Player = mode != WatchTraffic && !autopilot
	if !config.Player && config.Cars == 0 {
		return nil, errors.New("there is no car to follow in a city without traffic; add some")
	}
	t, err := newSimulation(config)
	switch {
	case err != nil:
		return nil, err
	case mode == WatchTraffic:
		return newWatch(t, s), nil
	}
	d := &drive{simulation: t, from: s}
	if mode == TimedRun && config.Player {
		err = d.nextRun()
	}
	return d, err
}

func (s *setup) Update(win *shell.Window) {
	const width, height, leftWidth = 916, 626, 360
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, width, height, "The city", page.Hints("Back")...)
	left := p.Body.CutLeft(leftWidth, page.Margin)
	f.Prefer(FreeDrive.id())
	page.Label(f, &left, "Streets and traffic")
	before := s.config
	s.dials(f, &left)
	if s.config != before {
		s.problem = ""
	}
	back := left.CutBottom(36, 0)
	ways := left.CutBottom(page.LabelHeight+3*(widget.Height+page.RowGap), 0)
	s.note(win, left)
	s.ways(win, ways)
	if f.Link("back", back, "Back") || f.Take(widget.Back) {
		win.ShowMenu()
	}
	s.showPreview(win, p.Body)
}

func (s *setup) dials(f *widget.Form, r *paint.Rect) {
	c := &s.config
	dial := func(id, name, value string, number bool) (int, string) {
		return f.Dial(r.CutTop(widget.Height, page.RowGap), widget.Dial{ID: id, Label: name, Value: value, Number: number}, &s.typing)
	}
	whole := func(name, typed string, least, most, otherwise uint64) uint64 {
		n, err := strconv.ParseUint(typed, 10, 64)
		if typed == "" {
			return otherwise
		} else if err != nil || n < least || n > most {
			s.problem = fmt.Sprintf("%s must be a whole number from %d to %d.", name, least, most)
			return otherwise
		}
		return n
	}
	by, typed := dial("number", "Number", strconv.FormatUint(c.Seed, 10), true)
	c.Seed = whole("The number", typed, 0, maxCityNumber, catalogue.StepNumber(c.Seed, by))

	by, typed = dial("size", "Size", fmt.Sprintf("%d tiles, %.1f km", c.Size, float64(c.Size)*streets.TileM/1000), true)
	c.Size = page.StepAmong([]int{streets.MinSize, 13, 18, streets.DefaultSize, 35, 50, 80, 120, streets.MaxSize}, c.Size, by)
	c.Size = int(whole("The size", typed, streets.MinSize, streets.MaxSize, uint64(c.Size)))

	by, typed = dial("traffic", "Traffic", hud.Count(c.Cars, "car"), true)
	c.Cars = page.StepAmong([]int{0, 10, 25, 50, usualTraffic, 150, 250, 500, 1000, 2000, city.MaxCars}, c.Cars, by)
	c.Cars = int(whole("The traffic", typed, 0, city.MaxCars, uint64(c.Cars)))

	by, _ = dial("weather", "Weather", page.Weather(c.Rain), false)
	c.Rain = page.StepRain(c.Rain, by)
}

func (s *setup) previewed() bool {
	return s.preview.seed == s.config.Seed && s.preview.size == s.config.Size
}

func (s *setup) crowded() bool { return s.previewed() && s.config.Cars > s.preview.capacity }

const fewerID = "fewer cars"

// id is that of the button that goes in this way.
func (m Mode) id() string { return fmt.Sprintf("mode %d", m) }

// note says what is wrong, or else what the control in focus is for.
func (s *setup) note(win *shell.Window, r paint.Rect) {
	f := &win.Form
	switch {
	case s.problem != "":
		f.Fit(r, s.problem, paint.Danger, paint.Left, paint.Small, paint.Caption)
	case s.crowded():
		if f.Button(fewerID, r.CutRight(136, page.Gap).Centred(136, 36), "Use "+hud.Count(s.preview.capacity, "car")) {
			s.config.Cars = s.preview.capacity
			win.Refocus(FreeDrive.id())
		}
		f.Fit(r, fmt.Sprintf("Too many cars: this city holds %d.", s.preview.capacity), paint.Amber, paint.Left, paint.Small)
	default:
		f.Fit(r, map[string]string{
			"number":          "Each number is another city. Step it, or type one.",
			"size":            "The length of a side. A larger city holds more cars.",
			"traffic":         "Cars that drive themselves, and obey the lights.",
			"weather":         "Rain takes grip from every car.",
			FreeDrive.id():    "Go where you like among the traffic.",
			TimedRun.id():     "Race the clock from door to door. Collisions and red lights cost time.",
			WatchTraffic.id(): "See what the traffic sees: its rays, queues and lights.",
		}[f.Focused()], paint.Muted, paint.Left, paint.Small)
	}
}

func (s *setup) ways(win *shell.Window, r paint.Rect) {
	page.Label(&win.Form, &r, "Go in")
	for mode := FreeDrive; mode <= WatchTraffic; mode++ {
		switch {
		case !win.Form.Button(mode.id(), r.CutTop(widget.Height, page.RowGap), mode.String()):
		case s.crowded():
			s.problem = ""
			win.Refocus(fewerID)
		default:
			s.problem = ""
			config := s.config // the dials write to it in every frame
			shell.Await(win.Jobs, func() (shell.Screen, error) { return s.enter(config, mode, false) }, win.Show, s.failed)
		}
	}
}

func (s *setup) failed(err error) { s.problem = page.Sentence(err.Error()) }

func (s *setup) showPreview(win *shell.Window, r paint.Rect) {
	f := &win.Form
	if !s.previewed() && !win.Jobs.Blocked() {
		next := &preview{seed: s.config.Seed, size: s.config.Size}
		win.Jobs.Start(shell.Job{Kind: shell.Blocking, Work: next.layOut, Then: func(err error) {
			s.preview = *next
			if err != nil {
				s.failed(err)
			}
		}})
	}
	words := r.CutBottom(paint.Small.Leading(), 8)
	f.Box(r, widget.Radius, paint.Ink)
	if m := s.preview.streets; m != nil {
		m.Draw(f.Sheet, m.Whole(r.Inset(page.Gap, page.Gap)))
		f.Text(words, fmt.Sprintf("City %d has room for %s.", s.preview.seed, hud.Count(s.preview.capacity, "car")), paint.Small, paint.Muted, paint.Left)
	}
}

func (p *preview) layOut(context.Context) error {
	plan, err := streets.Generate(p.seed, p.size)
	if err == nil {
		p.capacity, p.streets = city.Capacity(plan), citymap.New(plan)
	}
	return err
}
