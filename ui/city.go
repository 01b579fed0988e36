package ui

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"ghostline/game/city"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/citymap"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	usualTraffic = 100
	// maxCityNumber is the most that a dial takes. The command line gives any seed.
	maxCityNumber = 999_999_999_999
)

// CityMode is a way into a city.
type CityMode uint8

// The ways in.
const (
	ChooseInCity CityMode = iota // the set-up screen
	FreeDrive
	TimedRun
	WatchTraffic
)

func (m CityMode) label() string {
	return [...]string{FreeDrive: "Free drive", TimedRun: "Timed run", WatchTraffic: "Watch"}[m]
}

// citySetup is the screen that chooses a city, and a way into it.
type citySetup struct {
	config  city.Config
	preview cityPreview
	typing  widget.Typing
	problem string
}

// cityPreview is a city without its traffic.
type cityPreview struct {
	seed           uint64
	size, capacity int
	streets        *citymap.Map
}

func newCity(*app) screen {
	return &citySetup{config: city.Config{Seed: 1, Size: streets.DefaultSize, Cars: usualTraffic}}
}

// openCity returns the screen that the options ask for.
func openCity(a *app) (screen, error) {
	s, mode := &citySetup{config: a.options.City}, a.options.CityMode
	s.config.Size = cmp.Or(s.config.Size, streets.DefaultSize)
	if mode == ChooseInCity && !a.options.Autopilot {
		return s, nil
	}
	return s.enter(mode, a.options.Autopilot)
}

// enter builds the city. It is slow, and may be called on any goroutine. The autopilot rides in a car of the traffic.
func (s *citySetup) enter(mode CityMode, autopilot bool) (screen, error) {
	config := s.config
	if config.Player = mode != WatchTraffic && !autopilot; !config.Player && config.Cars == 0 {
		return nil, errors.New("there is no car to follow in a city without traffic; add some")
	}
	t, err := newTown(config)
	switch {
	case err != nil:
		return nil, err
	case mode == WatchTraffic:
		return newCityWatch(t, s), nil
	}
	d := &cityDrive{town: t, from: s}
	if mode == TimedRun && config.Player {
		err = d.nextRun()
	}
	return d, err
}

func (s *citySetup) update(a *app) {
	const width, height, leftWidth = 916, 626, 360
	f := &a.form
	a.showBackdrop()
	p := newPage(f, width, height, "The city", formHints("Back")...)
	left := p.body.CutLeft(leftWidth, margin)
	f.Prefer(FreeDrive.label())
	label(f, &left, "Streets and traffic")
	before := s.config
	if s.dials(f, &left); s.config != before {
		s.problem = ""
	}
	back := left.CutBottom(36, 0)
	ways := left.CutBottom(labelHeight+3*rowPitch, 0)
	s.note(a, left)
	s.ways(a, ways)
	if f.Link(back, "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
	s.showPreview(a, p.body)
}

func (s *citySetup) dials(f *widget.Form, r *paint.Rect) {
	c := &s.config
	dial := func(name, value string, number bool) (int, string) {
		return f.Dial(r.CutTop(widget.Height, rowGap), widget.Dial{ID: name, Label: name, Value: value, Number: number}, &s.typing)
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
	by, typed := dial("Number", strconv.FormatUint(c.Seed, 10), true)
	if by > 0 && c.Seed < math.MaxUint64 || by < 0 && c.Seed > 0 {
		c.Seed += uint64(by)
	}
	c.Seed = whole("The number", typed, 0, maxCityNumber, c.Seed)

	by, typed = dial("Size", fmt.Sprintf("%d tiles, %.1f km", c.Size, float64(c.Size)*streets.TileM/1000), true)
	c.Size = rung([]int{streets.MinSize, 13, 18, streets.DefaultSize, 35, 50, 80, 120, streets.MaxSize}, c.Size, by)
	c.Size = int(whole("The size", typed, streets.MinSize, streets.MaxSize, uint64(c.Size)))

	by, typed = dial("Traffic", hud.Count(c.Cars, "car"), true)
	c.Cars = rung([]int{0, 10, 25, 50, usualTraffic, 150, 250, 500, 1000, 2000, city.MaxCars}, c.Cars, by)
	c.Cars = int(whole("The traffic", typed, 0, city.MaxCars, uint64(c.Cars)))

	by, _ = dial("Weather", weather(c.Rain), false)
	c.Rain = rung([]float64{0, drizzle, steadyRain, 1}, c.Rain, by)
}

const drizzle, steadyRain = 0.3, 0.65

func weather(rain float64) string {
	switch {
	case rain == 0:
		return "Dry"
	case rain <= drizzle:
		return "Drizzle"
	case rain <= steadyRain:
		return "Rain"
	}
	return "Downpour"
}

// rung returns the next value of a ladder, up or down from one that need not be on it.
func rung[T cmp.Ordered](ladder []T, value T, by int) T {
	switch i, on := slices.BinarySearch(ladder, value); {
	case by < 0:
		return ladder[max(i-1, 0)]
	case by > 0 && on:
		return ladder[min(i+1, len(ladder)-1)]
	case by > 0:
		return ladder[min(i, len(ladder)-1)]
	}
	return value
}

func (s *citySetup) previewed() bool {
	return s.preview.seed == s.config.Seed && s.preview.size == s.config.Size
}

func (s *citySetup) crowded() bool { return s.previewed() && s.config.Cars > s.preview.capacity }

func (s *citySetup) fewerLabel() string { return "Use " + hud.Count(s.preview.capacity, "car") }

// note says what is wrong, or else what the control in focus is for.
func (s *citySetup) note(a *app, r paint.Rect) {
	f := &a.form
	switch {
	case s.problem != "":
		f.Fit(r, s.problem, paint.Danger, paint.Left, paint.Small, paint.Caption)
	case s.crowded():
		if f.Button(r.CutRight(136, gap).Centred(136, 36), s.fewerLabel()) {
			s.config.Cars = s.preview.capacity
			a.refocus(FreeDrive.label())
		}
		f.Fit(r, fmt.Sprintf("Too many cars: this city holds %d.", s.preview.capacity), paint.Amber, paint.Left, paint.Small)
	default:
		f.Fit(r, map[string]string{
			"Number":             "Each number is another city. Step it, or type one.",
			"Size":               "The length of a side. A larger city holds more cars.",
			"Traffic":            "Cars that drive themselves, and obey the lights.",
			"Weather":            "Rain takes grip from every car.",
			FreeDrive.label():    "Go where you like among the traffic.",
			TimedRun.label():     "Race the clock from door to door. Collisions and red lights cost time.",
			WatchTraffic.label(): "See what the traffic sees: its rays, queues and lights.",
		}[f.Focused()], paint.Muted, paint.Left, paint.Small)
	}
}

func (s *citySetup) ways(a *app, r paint.Rect) {
	label(&a.form, &r, "Go in")
	for mode := FreeDrive; mode <= WatchTraffic; mode++ {
		switch {
		case !a.form.Button(r.CutTop(widget.Height, rowGap), mode.label()):
		case s.crowded():
			s.problem = ""
			a.refocus(s.fewerLabel())
		default:
			var entered screen
			a.work(task{
				job: func() (err error) { entered, err = s.enter(mode, false); return err },
				then: func(err error) {
					if s.problem = ""; err != nil {
						s.problem = sentence(err.Error())
						return
					}
					a.show(entered)
				},
			})
		}
	}
}

func (s *citySetup) showPreview(a *app, r paint.Rect) {
	f := &a.form
	if !s.previewed() && a.task == nil {
		next := &cityPreview{seed: s.config.Seed, size: s.config.Size}
		a.work(task{job: next.layOut, then: func(err error) {
			if s.preview = *next; err != nil {
				s.problem = sentence(err.Error())
			}
		}})
	}
	words := r.CutBottom(paint.Small.Leading(), 8)
	f.Box(r, widget.Radius, paint.Ink)
	if m := s.preview.streets; m != nil {
		m.Draw(f.Sheet, m.Whole(r.Inset(gap, gap)))
		f.Text(words, fmt.Sprintf("City %d has room for %s.", s.preview.seed, hud.Count(s.preview.capacity, "car")), paint.Small, paint.Muted, paint.Left)
	}
}

func (p *cityPreview) layOut() error {
	plan, err := streets.Generate(p.seed, p.size)
	if err == nil {
		p.capacity, p.streets = city.Capacity(plan), citymap.New(plan)
	}
	return err
}
