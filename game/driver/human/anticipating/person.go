package anticipating

import (
	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

// person is what each model starts from.
type person struct {
	course *tracks.Course
	class  *game.Class
	slides slides
	skill  float64       // 0..1
	traits random.Source // gives the same numbers in each of the person's races
	chance random.Source // differs from race to race
}

// bySkill draws a trait that tends from a poor driver's value to a good one's.
func (p *person) bySkill(poor, good float64) float64 {
	return geom.Lerp(poor, good, geom.Lerp(p.skill, p.traits.Share(), 0.3))
}

// model is one family's way from what is seen to the controls.
type model interface {
	drive(v *scene) game.Input
}

// controller gives a model the failings that all people have: a slow start, moods, misjudged corners and lapses of
// attention.
type controller struct {
	person
	car    int
	model  model
	senses senses

	waiting     game.Tick // until the green light is reacted to
	moodiness   float64   // how far the pace wanders
	mood, whim  random.Drift
	caution     float64   // the pace that is given up after a fright, or before the track is known
	errsEveryS  float64   // the mean time between lapses, and between misjudgements
	lapse       game.Tick // still to go
	misjudging  game.Tick // still to go
	misjudgedBy float64   // as a share of the pace
	last        game.Input
}

func newController(p person, car int, m model) *controller {
	return &controller{
		person:     p,
		car:        car,
		model:      m,
		senses:     newSenses(&p),
		waiting:    p.chance.Ticks(0.15, 0.5),
		moodiness:  p.bySkill(0.24, 0.14),
		caution:    p.bySkill(0.1, 0.03),
		errsEveryS: p.bySkill(20, 50),
	}
}

// Control implements human.Controller.
func (c *controller) Control(s *game.State, view *sight.View) game.Input {
	v := c.senses.perceive(c.course, c.chance, &s.Cars[c.car], view)
	v.pace = c.pace(view.Touching)
	if c.chance.Chance(game.TickSeconds / c.errsEveryS) {
		c.lapse = game.Ticks(c.chance.Skewed(0.2, 0.7))
	}
	switch {
	case c.waiting > 0:
		c.waiting--
	case c.lapse > 0: // the hands stay as they are
		c.lapse--
	default:
		c.last = c.model.drive(v)
	}
	return c.last
}

// pace returns how hard the person is trying, where 1 is as usual.
func (c *controller) pace(touching bool) float64 {
	const fright, calmsInS, moodS, whimS = 0.07, 60, 45, 5
	c.caution = mul(c.caution, 1-game.TickSeconds/calmsInS)
	if touching {
		c.caution = max(c.caution, fright)
	}
	wander := c.mood.Advance(c.chance, moodS) + mul(0.5, c.whim.Advance(c.chance, whimS))
	if c.misjudging--; c.misjudging <= 0 {
		c.misjudgedBy = 0
		if c.chance.Chance(game.TickSeconds / c.errsEveryS) {
			c.misjudging = c.chance.Ticks(3, 7)
			c.misjudgedBy = random.Pick(c.chance, -0.35, -0.2, 0.12, 0.22)
		}
	}
	// People fall further short of their usual pace than they go beyond it.
	return 1 - c.caution + c.misjudgedBy + mul(c.moodiness, min(wander, mul(wander, 0.35)))
}
