package handling

import (
	"math"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	reactionTicks game.Tick = 10 // 200 ms
	// A key stays down, or up, for at least this long.
	shortestPressTicks = 3

	heldFromDeg, heldToDeg = 25, 45
	caughtDeg              = 8
	straightDeg            = 20 // from the road's direction, once the slide is caught
	longestS               = 30
	runUpM, runOutM        = 120, 120
	catchWithinM           = 40 // of the bend's end
)

// hairpin is one attempt to slide round a bend on a stage.
type hairpin struct {
	race       *game.Race
	fromM, toM float64
	radiusM    float64
	side       float64 // 1 for a right-hand bend
}

func drawHairpin(rng *rand.Rand, class *game.Class) (hairpin, error) {
	between := func(lo, hi float64) float64 { return geom.Lerp(lo, hi, rng.Float64()) }
	h := hairpin{radiusM: between(12, 22), side: float64(2*rng.IntN(2) - 1)}
	bend := tracks.TurnTile(h.side*between(150, 180), h.radiusM)
	segments := []tracks.Segment{tracks.StraightTile(runUpM), bend, tracks.StraightTile(runOutM)}
	surface, widthM := []tracks.Surface{tracks.Gravel, tracks.Dirt, tracks.Snow}[rng.IntN(3)], between(9, 12)
	for i := range segments {
		segments[i].Surface, segments[i].WidthM, segments[i].EndWidthM = surface, widthM, widthM
	}
	course, err := tracks.Compile(tracks.Track{Name: "hairpin", Segments: segments})
	if err != nil {
		return h, err
	}
	h.race, h.fromM, h.toM = game.NewRace(course, 1), runUpM, runUpM+bend.Length()
	h.race.Class = class
	return h, nil
}

// slidesRound reports whether a simulated player with keys holds a slide through the middle half of the bend and
// catches it afterwards, without leaving the road.
func (h *hairpin) slidesRound(rng *rand.Rand) bool {
	player := keyPlayer{hairpin: h, pace: 1 + 0.04*rng.NormFloat64(), earlyS: 0.05 * rng.NormFloat64()}
	s := h.race.Grid(1)
	s.Tick = game.StartTick
	c := &s.Cars[0]
	quarterM := (h.toM - h.fromM) / 4
	var seen []game.Car
	var keys game.Input
	for tick := game.Tick(0); c.Along < h.toM+catchWithinM; tick++ {
		seen = append(seen, *c)
		if tick%shortestPressTicks == 0 {
			keys = player.keys(&seen[max(tick-reactionTicks, 0)])
		}
		h.race.Step(s, []game.Control{{Input: keys}})
		at, slipDeg := h.race.Bearing(c), h.side*geom.Degrees(c.Slip())
		middle := c.Along > h.fromM+quarterM && c.Along < h.toM-quarterM
		offRoad := math.Abs(at.Offset) > at.Road.HalfWidth || c.WallHits > 0
		if offRoad || tick > game.Ticks(longestS) || middle && (slipDeg < heldFromDeg || slipDeg > heldToDeg) {
			return false
		}
	}
	return math.Abs(geom.Degrees(c.Slip())) < caughtDeg && math.Abs(geom.Degrees(h.race.Bearing(c).HeadingError)) < straightDeg
}

// hairpinsHeld returns how many of so many random hairpins the player slides round.
func hairpinsHeld(class *game.Class, count int, seed uint64) (held int, err error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range count {
		h, err := drawHairpin(rng, class)
		if err != nil {
			return 0, err
		}
		if h.slidesRound(rng) {
			held++
		}
	}
	return held, nil
}

// How the player drives.
const (
	slideShare              = 1.08            // of the class's cornering, which it expects of a slide on gravel
	entryMarginM            = 3.4             // from the outer edge
	turnInS, flickS, letGoS = 0.27, 0.1, 0.47 // before the bend, with the handbrake, and before the bend's end

	expectS                                = 0.9  // in a slide, it judges where it will be by then
	slowerPerM                             = 0.02 // the share of its speed that it gives up for each metre that it would be wide
	liftMPS                                = 0.35 // what it expects a lift to have done, before it can see that
	tightM, spareDeg, decisionsBetweenTaps = 2.8, 31.5, 4

	swingS, closeM, steerPerRad, slipShare = 0.6, 26, 2.5, 0.4 // on a straight
)

// keyPlayer slides round a hairpin on keys alone. All that it sees is a reaction time old.
type keyPlayer struct {
	*hairpin
	pace, earlyS float64 // it misjudges the speed and the turn-in a little
	sinceTap     int
	owed         float64 // steering that it wants, and has not yet tapped
}

func (p *keyPlayer) keys(c *game.Car) game.Input {
	const brakeLeadS = 0.15
	class, at, speed := p.race.Class, p.race.Bearing(c), c.Vel.Len()
	grip := game.SurfaceGrip(p.race.Course.SurfaceAt(&at.Road, 0))
	bendMPS := p.pace * math.Sqrt(slideShare*class.CorneringMPS2*grip/game.SurfaceGrip(tracks.Gravel)*p.radiusM)
	alongM := c.Along + speed*reactionTicks.Seconds() // it knows that it is further on than it sees

	switch toTurnM := p.fromM - alongM - speed*(turnInS+p.earlyS); {
	case toTurnM > 0:
		brakes := speed*speed-bendMPS*bendMPS > 2*class.BrakingMPS2*grip*(toTurnM-speed*brakeLeadS)
		return press(p.straighten(c, &at, -p.side*(at.Road.HalfWidth-entryMarginM)), !brakes, brakes)
	case toTurnM > -speed*flickS:
		in := press(p.side, false, false)
		in.Handbrake = true
		return in
	case alongM < p.toM-speed*letGoS:
		return p.holdSlide(c, &at, bendMPS)
	}
	return press(p.straighten(c, &at, 0), true, false)
}

// holdSlide keeps the key down, and sets the path with the throttle: a slower slide is a tighter one. It lets go of the
// key for a moment when the car turns in too far, and the slide can spare it.
func (p *keyPlayer) holdSlide(c *game.Car, at *game.Bearing, bendMPS float64) game.Input {
	wideM := -p.side * (at.Offset + at.Road.Dir.Cross(c.Vel)*expectS)
	p.sinceTap++
	if wideM < -tightM && p.side*geom.Degrees(c.Slip()) > spareDeg && p.sinceTap > decisionsBetweenTaps {
		p.sinceTap = 0
		return press(0, true, false)
	}
	speed := c.Vel.Len()
	if c.Input.Throttle == 0 {
		speed -= liftMPS
	}
	return press(p.side, speed < bendMPS*(1-slowerPerM*wideM), false)
}

// straighten returns the key that brings the car's path to an offset. It taps more often the further off it is.
func (p *keyPlayer) straighten(c *game.Car, at *game.Bearing, offset float64) float64 {
	exit := p.race.Course.At(p.toM)
	if c.Along < p.fromM {
		exit = at.Road
	}
	off := geom.WrapAngle(exit.Heading-c.Heading) + slipShare*c.Slip() - c.Spin*swingS + (offset-at.Offset)/closeM
	p.owed += geom.Clamp(steerPerRad*off, -1, 1)
	key := math.Round(geom.Clamp(p.owed, -1, 1))
	p.owed -= key
	return key
}

func press(steer float64, throttle, brake bool) game.Input {
	in := game.NewInput(steer, 0, 0)
	if throttle {
		in.Throttle = game.FullPedal
	}
	if brake {
		in.Brake = game.FullPedal
	}
	return in
}
