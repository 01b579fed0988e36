package replay

import (
	"ghostline/game"
	"ghostline/internal/geom"
)

// StateAt sets into to the race at a moment, which is held to FirstTick..LastTick. It reads only the samples, so it
// works under any physics. Motion is interpolated; inputs, hits and the like are those of the sample before.
// It leaves out spare cars.
func (r *Replay) StateAt(tick float64, into *game.State) {
	r.allAt(tick, into)
	into.Cars = into.Cars[:game.Taken(r.Entrants)]
}

func (r *Replay) allAt(tick float64, into *game.State) {
	since := 0.0
	if tick > float64(r.FirstTick) { // which NaN is not
		since = min(tick-float64(r.FirstTick), float64(r.ticks()))
	}
	from := int(since)
	if from < r.ticks() {
		from -= from % sampleTicks
	}
	var c cursor
	r.unpack(from, c.seek(r, from), into)
	if since == float64(from) {
		return
	}
	to := min(from+sampleTicks, r.ticks())
	into.Tick = r.FirstTick + game.Tick(since)
	for i, packed := range c.seek(r, to) {
		next := packed.Unpack()
		r.blend(&into.Cars[i], &next, (since-float64(from))/float64(to-from), game.Tick(to-from).Seconds())
	}
}

// blend moves c a share t of the way to its next sample, spanS later. A rescued car waits, and then is there.
func (r *Replay) blend(c, next *game.Car, t, spanS float64) {
	if rescued := next.Shield > c.Shield && next.Mode != game.Parked || c.Pos.Dist(next.Pos) > 2*game.FastestMPS*spanS; rescued {
		return
	}
	// A curve through both velocities has no kink at the samples. After a hit it would swing into what was hit.
	var swing geom.Vec
	if next.Scrape == 0 && next.Bump == 0 {
		swing = c.Vel.Sub(next.Vel).Scale(spanS * t * (1 - t) / 2)
	}
	course := r.Race.Course
	c.Pos, c.Vel = c.Pos.Lerp(next.Pos, t).Add(swing), c.Vel.Lerp(next.Vel, t)
	c.Heading = geom.WrapAngle(c.Heading + t*geom.WrapAngle(next.Heading-c.Heading))
	c.Spin, c.Wheel = geom.Lerp(c.Spin, next.Spin, t), geom.Lerp(c.Wheel, next.Wheel, t)
	c.Along = course.Wrap(c.Along + t*course.Gap(c.Along, next.Along))
	// Ranking reads the gates together with the distance, so the two must keep in step.
	if next.Gates > c.Gates && course.Gap(r.Race.GateAlong(c.Gates), c.Along) >= 0 {
		c.Gates, c.FinishMS = next.Gates, next.FinishMS
		c.LapStartMS, c.LastLapMS, c.BestLapMS = next.LapStartMS, next.LastLapMS, next.BestLapMS
	}
}
