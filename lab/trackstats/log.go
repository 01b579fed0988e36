package trackstats

import (
	"cmp"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/lab/internal/stats"
)

const (
	// markEveryM is the spacing of the marks at which each car is timed.
	markEveryM = 5
	// stuckTicks is how long a car may get no further before it is taken out of its race.
	stuckTicks = 30 * game.TicksPerSecond
	// apartTicks is how long a car must be clear of a wall, or of another car, before a touch is a new collision.
	apartTicks = game.TicksPerSecond
)

// EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	Overtake      EventKind = "overtake"
	CarCollision  EventKind = "car_collision"
	WallCollision EventKind = "wall_collision"
	Rescue        EventKind = "rescue"
	Stuck         EventKind = "stuck"
)

// Event is a moment in one of the races.
type Event struct {
	Kind   EventKind `json:"kind"`
	Race   int       `json:"race"` // from 0
	Tick   game.Tick `json:"tick"`
	Lap    int       `json:"lap"`   // from 1
	Car    int       `json:"car"`   // its grid slot, from 0
	Other  int       `json:"other"` // the car that was passed or hit, or -1
	AlongM float64   `json:"along_m"`

	progressM float64 // from the start line, over all laps
}

// raceLog is what one race leaves behind.
type raceLog struct {
	race   *game.Race
	grid   int
	cars   [Cars]carLog
	duels  [Cars][Cars]duel // by the lower index, then the higher
	racing int
	events []Event // in order of time, once the race has ended
	speed  stats.Average
	speeds []stats.Average // by point of the course
	replay *replay.Replay
}

// carLog follows one car.
type carLog struct {
	marksS           []float64 // the race time at which it first reached each mark
	gridM            float64   // where it started, which is behind the line
	progressM, bestM float64
	speedMPS         float64
	finishS          float64
	out, stuck       bool // out: finished or stuck
	shield           uint8

	advanced, rescued, scraped game.Tick // when it last did so
}

func newRaceLog(race *game.Race, grid int, start *game.State) *raceLog {
	l := &raceLog{race: race, grid: grid, racing: Cars, speeds: make([]stats.Average, len(race.Course.Points))}
	for i := range l.cars {
		at := race.ProgressM(&start.Cars[i])
		l.cars[i] = carLog{marksS: make([]float64, 0, int(l.lengthM()/markEveryM)+2), gridM: at, progressM: at, bestM: at, advanced: game.StartTick}
	}
	return l
}

func (l *raceLog) lapM() float64 { return l.race.Course.FinishM - l.race.Course.StartM }

func (l *raceLog) lengthM() float64 { return float64(l.lapM() * float64(l.race.Laps)) }

// observe takes in the state after a step.
func (l *raceLog) observe(s *game.State) {
	if s.Tick <= game.StartTick {
		return
	}
	for i := range l.cars {
		if !l.cars[i].out {
			l.follow(s, i)
			l.watchContacts(s, i)
		}
	}
	if s.Tick%duelTicks == 0 {
		l.watchDuels(s)
	}
}

// follow notes a car's speed and progress, and whether its race is over.
func (l *raceLog) follow(s *game.State, i int) {
	c, log := &s.Cars[i], &l.cars[i]
	from, nowS := log.progressM, (s.Tick - game.StartTick).Seconds()
	log.progressM, log.speedMPS = l.race.ProgressM(c), c.Vel.Len()
	l.speed.Add(log.speedMPS)
	// On a loop, the standing start would make the grid look like a slow place.
	if point, _ := l.race.Course.Index(c.Along); !l.race.Course.Track.Closed || s.Tick > game.StartTick+settleTicks {
		l.speeds[point].Add(log.speedMPS)
	}
	for mark := float64(len(log.marksS) * markEveryM); mark <= log.progressM; mark += markEveryM {
		log.marksS = append(log.marksS, geom.Lerp(nowS-game.TickSeconds, nowS, (mark-from)/(log.progressM-from)))
	}
	if log.progressM > log.bestM+1 {
		log.bestM, log.advanced = log.progressM, s.Tick
	}
	if c.RescuedSince(&game.Car{Shield: log.shield}) {
		log.rescued = s.Tick
		l.events = append(l.events, l.eventAt(Rescue, s.Tick, i, -1, from))
	}
	log.shield = c.Shield
	switch {
	case c.Finished():
		log.finishS = float64(c.FinishMS) / 1000
	case s.Tick-log.advanced > stuckTicks:
		log.stuck = true
		l.events = append(l.events, l.eventAt(Stuck, log.advanced, i, -1, log.bestM))
	default:
		return
	}
	log.out = true
	l.racing--
}

// watchContacts counts a long scrape, or two cars that lean on each other, once.
func (l *raceLog) watchContacts(s *game.State, i int) {
	c, log := &s.Cars[i], &l.cars[i]
	if c.Scrape == game.ContactTicks {
		if s.Tick-log.scraped > apartTicks {
			l.events = append(l.events, l.eventAt(WallCollision, s.Tick, i, -1, log.progressM))
		}
		log.scraped = s.Tick
	}
	if c.Bump != game.ContactTicks {
		return
	}
	other, nearestM := -1, math.Inf(1)
	for j := range s.Cars {
		if m := s.Cars[j].Pos.Sub(c.Pos).Len(); j != i && s.Cars[j].Bump == game.ContactTicks && m < nearestM {
			other, nearestM = j, m
		}
	}
	if other < 0 {
		return
	}
	d := &l.duels[min(i, other)][max(i, other)]
	if s.Tick-d.touched > apartTicks {
		l.events = append(l.events, l.eventAt(CarCollision, s.Tick, i, other, log.progressM))
	}
	d.touched = s.Tick
}

func (l *raceLog) eventAt(kind EventKind, tick game.Tick, car, other int, progressM float64) Event {
	course := l.race.Course
	return Event{
		Kind: kind, Race: l.grid, Tick: tick, Car: car, Other: other, progressM: progressM,
		Lap:    min(int(max(progressM, 0)/l.lapM())+1, l.race.Laps),
		AlongM: round(course.Wrap(course.StartM + progressM)),
	}
}

// end closes the log. A car that was still crawling at the deadline counts as stuck.
func (l *raceLog) end(s *game.State) {
	for i := range l.cars {
		if log := &l.cars[i]; !log.out {
			log.stuck = true
			l.events = append(l.events, l.eventAt(Stuck, s.Tick, i, -1, log.bestM))
		}
	}
	slices.SortStableFunc(l.events, func(a, b Event) int { return cmp.Compare(a.Tick, b.Tick) })
}

// timeAt returns when a car first got so far from the start line, if it did.
func (l *raceLog) timeAt(car int, progressM float64) (seconds float64, ok bool) {
	log, x := &l.cars[car], max(progressM, 0)/markEveryM
	i, last := int(x), len(log.marksS)-1
	switch {
	case !log.stuck && progressM >= l.lengthM():
		return log.finishS, true
	case i < last:
		return geom.Lerp(log.marksS[i], log.marksS[i+1], x-float64(i)), true
	case log.stuck:
		return 0, false
	}
	return geom.Lerp(log.marksS[last], log.finishS, (x-float64(last))/(l.lengthM()/markEveryM-float64(last))), true
}

// standing is the field as it passes one place.
type standing struct {
	place  [Cars]int // by car, from 0
	timesS []float64 // of those who got there, the first first
}

// standingAt ranks the cars by when they got so far. Those that never did follow, the furthest first.
func (l *raceLog) standingAt(progressM float64) standing {
	var order [Cars]int
	var times [Cars]float64
	for car := range order {
		seconds, ok := l.timeAt(car, progressM)
		order[car], times[car] = car, seconds
		if !ok {
			times[car] = math.Inf(1)
		}
	}
	slices.SortStableFunc(order[:], func(a, b int) int {
		return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(l.cars[b].bestM, l.cars[a].bestM))
	})
	s := standing{timesS: make([]float64, 0, Cars)}
	for place, car := range order {
		s.place[car] = place
		if !math.IsInf(times[car], 1) {
			s.timesS = append(s.timesS, times[car])
		}
	}
	return s
}

// gapsS returns the time from each car to the one before it.
func (s standing) gapsS() []float64 {
	var gaps []float64
	for i := 1; i < len(s.timesS); i++ {
		gaps = append(gaps, s.timesS[i]-s.timesS[i-1])
	}
	return gaps
}
