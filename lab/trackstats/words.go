package trackstats

import (
	"cmp"
	"fmt"

	"ghostline/game"
	"ghostline/internal/timetext"
)

// Table is figures as people read them. The terminal, the page and the window show the same ones.
type Table struct {
	Header []string
	Rows   [][]string
}

// Headline is a figure that leads the report.
type Headline struct{ Label, Value, Note string }

// Subtitle says what was raced.
func (r *Report) Subtitle() string {
	shape, laps := "loop", fmt.Sprintf(", %d laps each", r.Laps)
	if !r.Closed {
		shape, laps = "open road", ""
	}
	return fmt.Sprintf("%.0f m %s, %.1f m wide · %d races of %d simulated drivers%s", r.LengthM, shape, r.WidthM, Grids, Cars, laps)
}

func (c Class) words() string { return cmp.Or(string(c), "too few finish") }

// Headlines returns the four figures that sum a track up.
func (r *Report) Headlines() []Headline {
	return []Headline{
		{"Mean speed", fmt.Sprintf("%.0f km/h", r.MeanSpeedMPS*kmhPerMPS), fmt.Sprintf("%.0f%% of cars finish", r.Finished*100)},
		{"Overtakes a race", fmt.Sprintf("%.1f", r.Overtakes), r.Overtaking.words()},
		{"Collisions a race", fmt.Sprintf("%.1f", r.Collisions), fmt.Sprintf("%.1f car, %.1f wall", r.CarCollisions, r.WallCollisions)},
		{"Mean gap", gap(r.GapsS.Mean) + " s", r.Gaps.words()},
	}
}

// gap tells a gap that nobody was there to measure from a small one.
func gap(seconds float64) string {
	if seconds == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f", seconds)
}

// FirstLapTable sets the parts of the first lap beside the whole race.
func (r *Report) FirstLapTable() Table {
	t := Table{Header: []string{"From the start to"}}
	for _, name := range []string{"Speed, km/h", "Overtakes", "Car collisions", "Wall collisions", "Places moved", "Gap, s", "First to last, s", "Passing"} {
		t.Rows = append(t.Rows, []string{name})
	}
	add := func(heading string, f *Figures, class Class) {
		t.Header = append(t.Header, heading)
		for i, cell := range []string{
			fmt.Sprintf("%.0f", f.MeanSpeedMPS*kmhPerMPS), fmt.Sprintf("%.1f", f.Overtakes), fmt.Sprintf("%.1f", f.CarCollisions),
			fmt.Sprintf("%.1f", f.WallCollisions), fmt.Sprintf("%.1f", f.PositionChanges), gap(f.GapsS.Mean), gap(f.SpreadS),
			map[Class]string{"": "–", HardToPass: "hard", EasyToPass: "easy"}[class],
		} {
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
	for i := range r.FirstLap {
		s := &r.FirstLap[i]
		add(fmt.Sprintf("%.0f%% lap", s.Share*100), &s.Figures, s.Overtaking)
	}
	add("Finish", &r.Figures, r.Overtaking)
	return t
}

// StretchTable has a row for each of a report's sections or segments.
func StretchTable(list []Stretch) Table {
	t := Table{Header: []string{"Place", "From, m", "km/h", "Passes", "Car hits", "Wall hits", "Places", "Gap, s"}}
	count := func(x float64) string {
		if x == 0 {
			return "·"
		}
		return fmt.Sprintf("%.2f", x)
	}
	for _, s := range list {
		t.Rows = append(t.Rows, []string{
			s.Name, fmt.Sprintf("%.0f", s.FromM), fmt.Sprintf("%.0f", s.MeanSpeedMPS*kmhPerMPS), count(s.Overtakes),
			count(s.CarCollisions), count(s.WallCollisions), count(s.PositionChanges), gap(s.GapS),
		})
	}
	return t
}

// When names an event's race, lap and time.
func (e *Event) When() string {
	seconds := int((e.Tick - game.StartTick) / game.TicksPerSecond)
	return fmt.Sprintf("Race %d, lap %d, %s", e.Race+1, e.Lap, timetext.Seconds(seconds))
}

// What says who did what.
func (e *Event) What() string {
	cars := entrants(e.Race)
	name := cars[e.Car].Name
	switch e.Kind {
	case Overtake:
		return name + " passes " + cars[e.Other].Name
	case CarCollision:
		return name + " and " + cars[e.Other].Name + " collide"
	case WallCollision:
		return name + " hits the wall"
	case Rescue:
		return name + " is rescued"
	}
	return name + " gets stuck"
}

// LeadInTicks is how long before an event its replay begins.
const LeadInTicks = 3 * game.TicksPerSecond
