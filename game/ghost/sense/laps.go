package sense

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	markSpacingM = 2.5
	maxMarks     = 4096 // on a longer road they are further apart
	mostLaps     = 2.0  // how many earlier passes a new one is weighed against, so that the marks follow a learner
)

// What a mark holds of the driving at its place.
const (
	markOffset = iota
	markSpeed
	markWheel
	markPedal
	markSlip
	markValues
)

// mark is how a driver has passed one place: the mean of each value, and how much the passes have differed.
type mark struct {
	values                    [markValues]float32
	offsetSpread, speedSpread float32
	weight                    float32 // 1 for each undisturbed pass
}

// Laps is how a driver has passed each place on a course. A copy is a snapshot, because a mark is never changed: the
// oldest is dropped, and its successor appended.
type Laps struct {
	marks    []mark // once round, from the place that the driver passes next
	next     int    // that place's number
	spacingM float64
}

// lapRecorder adds to Laps tick by tick.
type lapRecorder struct {
	Laps
	track   string
	start   geom.Vec // the way in which the course sets off, which tells it from its reverse
	lengthM float64
	pass    [markValues]mean // of the next place, so far
	ticks   float64          // in that pass
	started bool
	misses  [markValues]mean // how far the passes have been from the marks
}

// begin prepares for a race. What is known of the course stays if it is the same one.
func (r *lapRecorder) begin(course *tracks.Course) {
	r.started = false
	if r.track == course.Track.Name && r.lengthM == course.LengthM && r.start == course.At(markSpacingM).Pos {
		return
	}
	count := min(int(course.LengthM/markSpacingM), maxMarks)
	r.track, r.lengthM = course.Track.Name, course.LengthM
	r.start = course.At(markSpacingM).Pos
	r.Laps = Laps{marks: make([]mark, count), spacingM: course.LengthM / float64(count)}
	r.pass, r.ticks = [markValues]mean{}, 0
	r.misses = [markValues]mean{} // they say how far to trust the marks, and those are gone
}

// record takes one tick, with a weight that says how typical of the driver it is likely to be.
func (r *lapRecorder) record(car *game.Car, offset, pedal, weight float64) {
	count := len(r.marks)
	ahead := (int(car.Along/r.spacingM) - r.next + count) % count
	if r.started && ahead > count/2 {
		return // the car has gone backwards
	}
	r.started = true
	for range ahead {
		r.advance()
	}
	r.ticks++
	for i, value := range [markValues]float64{offset, car.Vel.Len(), car.Wheel, pedal, car.Slip()} {
		r.pass[i].add(value, weight)
	}
}

// advance merges the pass into its place's mark, and moves on to the next place.
func (r *lapRecorder) advance() {
	const keepMisses = 0.997
	m := r.marks[0]
	if r.pass[0].weight > 0 {
		weight, before := r.pass[0].weight/r.ticks, min(float64(m.weight), mostLaps)
		share := float32(weight / (weight + 0.8*before))
		var misses [markValues]float32
		for i := range m.values {
			miss := float32(r.pass[i].or(0, 0)) - m.values[i]
			m.values[i] += share * miss
			misses[i] = max(miss, -miss)
			r.misses[i].forget(keepMisses)
			r.misses[i].add(float64(misses[i]), weight*min(before, 1))
		}
		if before > 0 {
			m.offsetSpread, m.speedSpread = misses[markOffset], misses[markSpeed]
		}
		m.weight = float32(before + weight)
	}
	r.marks, r.next = append(r.marks[1:], m), (r.next+1)%len(r.marks)
	r.pass, r.ticks = [markValues]mean{}, 0
}

// describe says how closely the driver repeats a lap.
func (r *lapRecorder) describe(f *numbers) {
	for i, usual := range [markValues]float64{0.8, 1, 0.15, 0.3, 0.03} {
		f.add(logScale(r.misses[i].or(usual, 2), usual))
	}
	f.add(r.misses[0].trust())
}

// logScale is 0 at the usual value, and tells small values apart as well as large ones.
func logScale(value, usual float64) float64 { return math.Log(value/usual + 0.05) }

// at returns the mark at a distance along the course, and from 0 to 1 how well it is known.
func (l *Laps) at(along float64) (m mark, known float64) {
	count := len(l.marks)
	if count == 0 {
		return m, 0
	}
	x := along/l.spacingM - 0.5 + float64(2*count-l.next)
	a, b, t := &l.marks[int(x)%count], &l.marks[(int(x)+1)%count], float32(x-math.Floor(x))
	if a.weight == 0 || b.weight == 0 {
		return m, 0
	}
	m = *a
	for i := range m.values {
		m.values[i] += t * (b.values[i] - a.values[i])
	}
	m.weight += t * (b.weight - a.weight)
	return m, min(4*float64(m.weight), 1)
}

const lapsSize = 2*3 + 2*5 + 5

// describeLaps compares the car with the driver's earlier laps, here and on the way ahead. It begins with the turn and
// the pedal that would repeat them.
func (s *Scene) describeLaps(f *numbers, car *game.Car, at *game.Bearing, laps *Laps) {
	speed := car.Vel.Len()
	in := func(seconds float64) (mark, float64) { return laps.at(car.Along + max(speed, 3)*seconds) }
	for _, seconds := range [...]float64{0.06, 0.22, 0.45} {
		m, known := in(seconds)
		f.add(known*(float64(m.values[markWheel])-car.Wheel)/TurnScale, known*float64(m.values[markPedal]))
	}
	var marks [5]mark
	var known [5]float64
	for i, seconds := range [...]float64{0, 0.3, 0.7, 1.2, 2} {
		marks[i], known[i] = in(seconds)
		aside, faster := float64(marks[i].values[markOffset])-at.Offset, float64(marks[i].values[markSpeed])-speed
		f.add(known[i]*soft(aside), known[i]*soft(faster/(1+seconds)))
	}
	drift := float64(marks[1].values[markOffset]-marks[0].values[markOffset]) / 0.3
	soon := &marks[2]
	f.add(
		known[0]*known[1]*soft(drift-at.Road.Dir.Cross(car.Vel)), geom.Clamp(float64(marks[0].weight), 0, 2), geom.Clamp(float64(marks[3].weight), 0, 2),
		soft(float64(soon.offsetSpread)), soft(float64(soon.speedSpread)),
	)
}
