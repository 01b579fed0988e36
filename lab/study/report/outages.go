package report

import (
	"cmp"
	"slices"

	"ghostline/game"
	"ghostline/server/spg"
	"ghostline/server/study/records"
)

const (
	// The warm-up's ghost drives for 3 s of every 10.
	shadowLengthS, shadowEveryS = 3, 10
	// An outage below this share of its planned length was cut short by the finish, and would flatter the errors.
	wholeShare   = 0.9
	halfTurnDeg  = 180
	slowFrameMS  = 1000.0 / 30
	overWindow   = "mean"
	atWindowsEnd = "end"
	ownCar       = "own"
	rivalCar     = "rival"
)

// ghostError is how far ghosts strayed in one kind of race, raw and as a percentage of the thesis's greatest error.
type ghostError struct {
	Condition   string   `json:"condition"`
	Car         string   `json:"car"`     // ownCar or rivalCar
	Measure     string   `json:"measure"` // overWindow or atWindowsEnd
	Windows     int      `json:"windows"`
	PositionM   estimate `json:"position_m"`
	VelocityMPS estimate `json:"velocity_mps"`
	RotationDeg estimate `json:"rotation_deg"`
	PositionPct estimate `json:"position_pct"`
	VelocityPct estimate `json:"velocity_pct"`
	RotationPct estimate `json:"rotation_pct"`
}

func (e ghostError) position() estimate { return e.PositionM }
func (e ghostError) velocity() estimate { return e.VelocityMPS }
func (e ghostError) rotation() estimate { return e.RotationDeg }

// parked says whether a ghost was measured beside a car that stood still, which would flatter it. In the warm-up,
// nothing else gives no error at all.
func parked(o records.Outage) bool {
	return o.Parked || o.Kind == records.ShadowKind && o.Mean == spg.Error{}
}

// seen says whether the participant had an outage in view, as they always have their own car.
func seen(o records.Outage) bool { return o.Own || o.OnScreen }

// observed says whether it is known what was on the participant's screen, and when they pressed the mark key.
func observed(r records.Race) bool { return !r.Unobserved }

// plannedOutages leaves out the gaps in a link, in which nobody knows what the driver did.
func plannedOutages(r records.Race) []records.Outage {
	return where(r.Outages, func(o records.Outage) bool { return o.Kind != records.GapKind })
}

// raceKind is a kind of race, the warm-up included, with the outages that were planned for it.
type raceKind struct {
	name            string
	lengthS, everyS float64
	warmUp          bool
}

func (s *sample) raceKinds() (raceKinds []raceKind) {
	for _, predictor := range s.design.Predictors {
		raceKinds = append(raceKinds, raceKind{s.conditions.warmUpName(predictor), shadowLengthS, shadowEveryS, true})
	}
	for _, c := range s.conditions.all {
		level := s.design.Level(c.level)
		raceKinds = append(raceKinds, raceKind{s.conditions.name(c), level.OutageS, level.EveryS, false})
	}
	return slices.Compact(raceKinds)
}

func (k raceKind) whole(o records.Outage) bool {
	return o.LengthS > 0 && o.LengthS >= wholeShare*k.lengthS
}

// errorOf returns an outage's error, and the position error that the ghost would have had by standing still while
// its car went at top speed. That grows with each tick, so its mean is about half of its end.
func errorOf(o records.Outage, measure string) (e spg.Error, greatestM float64) {
	if measure == atWindowsEnd {
		return o.End, game.Classic.TopSpeedMPS * o.LengthS
	}
	return o.Mean, game.Classic.TopSpeedMPS * (o.LengthS + game.TickSeconds) / 2
}

func (s *sample) ghostErrors() (rows []ghostError) {
	for _, kind := range s.raceKinds() {
		for _, car := range []string{ownCar, rivalCar} {
			outages := make([][]records.Outage, len(s.people))
			windows := 0
			for _, race := range s.races[kind.name] {
				kept := where(plannedOutages(race), func(o records.Outage) bool { return o.Own == (car == ownCar) && kind.whole(o) && !parked(o) })
				person := s.index[race.Participant]
				outages[person] = append(outages[person], kept...)
				windows += len(kept)
			}
			if windows == 0 {
				continue
			}
			for _, measure := range []string{overWindow, atWindowsEnd} {
				row := s.errorsOf(outages, measure)
				row.Condition = kind.name
				row.Car = car
				row.Windows = windows
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (s *sample) errorsOf(byParticipant [][]records.Outage, measure string) ghostError {
	of := func(figure func(e spg.Error, greatestM float64) float64) estimate {
		var values []value
		for person, outages := range byParticipant {
			for _, o := range outages {
				values = append(values, value{person: person, figure: figure(errorOf(o, measure))})
			}
		}
		return s.estimate(values)
	}
	return ghostError{
		Measure:     measure,
		PositionM:   of(func(e spg.Error, _ float64) float64 { return e.PositionM }),
		VelocityMPS: of(func(e spg.Error, _ float64) float64 { return e.VelocityMPS }),
		RotationDeg: of(func(e spg.Error, _ float64) float64 { return e.RotationDeg }),
		PositionPct: of(func(e spg.Error, greatestM float64) float64 { return 100 * e.PositionM / greatestM }),
		VelocityPct: of(func(e spg.Error, _ float64) float64 { return 100 * e.VelocityMPS / game.Classic.TopSpeedMPS }),
		RotationPct: of(func(e spg.Error, _ float64) float64 { return 100 * e.RotationDeg / halfTurnDeg }),
	}
}

// check says whether one kind of race was what the design asked for.
type check struct {
	Condition        string   `json:"condition"`
	Participants     int      `json:"participants"`
	Races            int      `json:"races"`
	Undriven         int      `json:"undriven"` // these are not among Races
	Repeated         int      `json:"repeated"`
	Paused           int      `json:"paused"`
	Outages          int      `json:"outages"`
	Seen             int      `json:"seen"`   // of the own car, or of a rival on screen
	Unseen           int      `json:"unseen"` // the rest, but for those of a race that was not observed
	CutShort         int      `json:"cut_short"`
	PlannedLengthS   float64  `json:"planned_length_s"`
	LengthS          *spread  `json:"length_s"` // of the whole ones
	PlannedIntervalS float64  `json:"planned_interval_s"`
	IntervalS        *spread  `json:"interval_s"`    // from start to start, for one car
	OnScreenPct      *float64 `json:"on_screen_pct"` // of the rivals' outages: the own car is always in view
	FrameMS          *spread  `json:"frame_ms"`
	SlowFramesPct    *float64 `json:"slow_frames_pct"`

	warmUp bool
}

// percentOf returns how many of the rows meet a test, or nil if there are no rows.
func percentOf[Row any](rows []Row, test func(Row) bool) *float64 {
	if len(rows) == 0 {
		return nil
	}
	return new(100 * float64(len(where(rows, test))) / float64(len(rows)))
}

func (s *sample) checks() (checks []check) {
	for _, kind := range s.raceKinds() {
		checks = append(checks, s.check(kind))
	}
	return checks
}

func (s *sample) check(kind raceKind) check {
	c := check{Condition: kind.name, Races: len(s.races[kind.name]), PlannedLengthS: kind.lengthS, PlannedIntervalS: kind.everyS, warmUp: kind.warmUp}
	c.Undriven = len(where(s.rows.Races, func(r records.Race) bool { return r.Undriven && !r.Missed && s.conditions.raceName(r) == kind.name }))
	var drivers []string
	var outages, known []records.Outage
	var lengths, intervals, frames []float64
	for _, race := range s.races[kind.name] {
		drivers = append(drivers, race.Participant)
		outages = append(outages, plannedOutages(race)...)
		known = append(known, where(plannedOutages(race), func(o records.Outage) bool { return o.Own || observed(race) })...)
		intervals = append(intervals, intervalsOf(plannedOutages(race))...)
		frames = append(frames, race.FrameMS...)
		c.Repeated += min(race.Repeats, 1)
		c.Paused += min(race.Pauses, 1)
	}
	for _, o := range where(outages, kind.whole) {
		lengths = append(lengths, o.LengthS)
	}
	c.Participants = len(distinct(drivers))
	c.Outages = len(outages)
	c.CutShort = len(outages) - len(lengths)
	c.LengthS = spreadOf(lengths)
	c.IntervalS = spreadOf(intervals)
	c.FrameMS = spreadOf(frames)
	c.SlowFramesPct = percentOf(frames, func(ms float64) bool { return ms > slowFrameMS })
	if !kind.warmUp { // whose ghost is hidden
		c.Seen = len(where(known, seen))
		c.Unseen = len(known) - c.Seen
		c.OnScreenPct = percentOf(where(known, func(o records.Outage) bool { return !o.Own }), seen)
	}
	return c
}

// intervalsOf sorts one race's outages, and returns the times from each start to the same car's next.
func intervalsOf(outages []records.Outage) (intervalsS []float64) {
	slices.SortFunc(outages, func(a, b records.Outage) int { return cmp.Compare(a.StartS, b.StartS) })
	lastStartS := map[int]float64{}
	for _, o := range outages {
		if last, ok := lastStartS[o.Car]; ok {
			intervalsS = append(intervalsS, o.StartS-last)
		}
		lastStartS[o.Car] = o.StartS
	}
	return intervalsS
}
