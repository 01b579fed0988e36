package human

import (
	"ghostline/game"
	"ghostline/game/driver/internal/random"
)

// temperament is the traits of a person that several of their parts depend on. Its speeds and accelerations are those in
// the classic car, and scale with the class.
type temperament struct {
	keen          bool    // they race to win, and give away no speed out of comfort or fear
	nervy         bool    // their courage comes and goes for whole laps at a time
	delayS        float64 // the age of what they see
	mostBlindS    float64 // the most of it that they fail to anticipate
	corneringMPS2 float64 // what they ask of the tyres in a dry bend
	topMPS        float64
	erratic       float64 // 0..1 scales all noise and mistakes; at 0 a person drives one race in only one way
	habit         float64 // 0..1: how differently they treat particular corners
	unpractised   float64 // the share of their speed that they lack at the start, and gain over the laps
	misjudges     float64 // the factor by which they overrate their tyres
	minds         float64 // the chance that they brake when the car is running wide
}

func drawTemperament(d random.Source) temperament {
	t := temperament{
		delayS:        max(d.Between(-0.08, 0.4), 0),
		mostBlindS:    0.4,
		corneringMPS2: d.Skewed(14, 4),
		topMPS:        d.Skewed(48, 18),
		erratic:       max(d.Between(-0.2, 1), 0),
		misjudges:     1,
		minds:         0.65,
	}
	if d.Chance(0.7) {
		t.habit = d.Between(0.35, 1)
	}
	if d.Chance(0.5) {
		t.unpractised = d.Skewed(0.02, 0.2)
	}
	if d.Chance(0.35) {
		t.makeKeen(d)
	}
	return t
}

func (t *temperament) makeKeen(d random.Source) {
	t.keen = true
	t.mostBlindS = 0.12
	t.corneringMPS2 = d.Between(11.5, 15)
	t.topMPS = d.Between(36, game.Classic.TopSpeedMPS+8)
	t.unpractised = mul(t.unpractised, 0.3)
}

func practised(_ random.Source, t *temperament) { t.mostBlindS = 0.06 }

func habitual(d random.Source, t *temperament) { t.habit = d.Between(0.6, 1) }

// committed people corner near the limit, where a held key is about the right steering.
func committed(d random.Source, t *temperament) {
	t.mostBlindS = 0.06
	t.corneringMPS2 = max(t.corneringMPS2, d.Between(10, 14))
}

func firstTimer(d random.Source, t *temperament) {
	t.delayS = d.Between(0.15, 0.4)
	t.mostBlindS = 0.4
	t.erratic = d.Between(0.5, 1)
	if !t.keen {
		t.topMPS = d.Between(18, 36)
		t.unpractised = d.Between(0.05, 0.5)
		t.nervy = true
	}
	t.minds = 0.2
	t.misjudges = d.Between(1.15, 1.8)
}

func masterly(d random.Source, t *temperament) {
	t.makeKeen(d)
	t.delayS = d.Between(0, 0.22)
	t.mostBlindS = 0.05
	t.corneringMPS2 = d.Between(13, 15)
	t.erratic = mul(t.erratic, 0.4)
}
