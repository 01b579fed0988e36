package race

import (
	"ghostline/game"
	"ghostline/net/wire"
)

const (
	// Hindsight is worth something with a rival within rivalM. A gain in speed is worth the distance of speedS.
	rivalM, speedS = 12, 0.7
	// No gap costs more than dearestM. A ghost drifts from an honest driver by up to about driftMPS2.
	dearestM, driftMPS2 = 12, 1.5
	// A tick at wire.TollThrottle repays tollM, which is about what it costs a driver who wants full throttle.
	tollM = 0.05
	// Over bends and straights, that is about repaidShare of the distance driven.
	repaidShare = 0.05
)

// debtRules price what a player may have gained by lag, in metres.
//
// A player who sends inputs late may have chosen them after seeing what the rivals did. Nothing tells that from a bad
// link, so the price is what the inputs gained on the ghost, which had no hindsight. An honest driver loses on it
// about as often as they gain.
//
// A player who never sends them may have taught the ghost to drive better than they do. A bad link delivers its inputs
// in the end, so a share of all that the ghost drove for them is owed too.
type debtRules struct {
	perTickM   float64 // for each late tick, wherever the rivals are
	gainShare  float64 // of what was gained on the ghost near a rival
	ghostShare float64 // of what a ghost drove for inputs that expired
	forgivenM  float64 // in each tick
	allowanceM float64 // late inputs are refused if their hindsight would cost more

	// A player who owes more than one of these pays all that they owe, with a toll on the throttle.
	hindsightFromM, ghostFromM float64
}

// debt is what one car owes.
type debt struct {
	hindsightM, ghostM float64
	paying             bool
}

// affords reports whether late inputs may stand at a price, so far from the finish.
func (d *debt) affords(rules *debtRules, priceM, remainingM float64) bool {
	repayable := priceM <= rules.hindsightFromM+repaidShare*remainingM
	return priceM <= 0 || repayable && d.hindsightM+priceM <= rules.allowanceM
}

// addHindsight takes the price of late inputs, which is negative if they lost on the ghost.
func (d *debt) addHindsight(priceM float64) { d.hindsightM = max(d.hindsightM+priceM, 0) }

func (d *debt) repay(metres float64) {
	d.ghostM = max(d.ghostM-max(metres-d.hindsightM, 0), 0)
	d.addHindsight(-metres)
}

// update is called after each tick.
func (d *debt) update(rules *debtRules) {
	d.repay(rules.forgivenM)
	due := d.hindsightM > rules.hindsightFromM || d.ghostM > rules.ghostFromM
	d.paying = due || d.paying && d.hindsightM+d.ghostM > 0
}

// drove takes an input that has moved the car. Holding either brake too would make the toll cost nothing.
func (d *debt) drove(in game.Input) {
	if d.paying && in.Throttle == wire.TollThrottle && in.Brake == 0 && !in.Handbrake {
		d.repay(tollM)
	}
}

// toll returns what is left of an input that has come on time. An unchanged game has taken the toll off already.
func (d *debt) toll(in game.Input) game.Input {
	if d.paying {
		in = wire.Tolled(in)
	}
	d.drove(in)
	return in
}

// price returns what the driver's path costs up to a tick. A car that is already apart from that path is not charged
// for speed, since it would be charged for the same difference again.
func (r *restoration) price(upTo, late game.Tick) float64 {
	if r.cars[r.own].free || upTo <= game.StartTick {
		return 0
	}
	progress := func(from, to *game.Car) float64 { return r.race.Course.Gap(from.Along, to.Along) }
	gainM, near := 0.0, false
	for tick := r.driven.from + 1; tick <= upTo; tick++ {
		near = nearRival(&r.at(tick).state, r.own, r.driven.at(tick))
		if near {
			gainM += progress(r.driven.at(tick-1), r.driven.at(tick)) - progress(r.car(r.own, tick-1), r.car(r.own, tick))
		}
	}
	if near && !r.cars[r.own].belief.apart {
		gainM += speedS * (r.driven.at(upTo).Speed() - r.car(r.own, upTo).Speed())
	}
	rules := &r.rules.debt
	return float64(late)*rules.perTickM + charged(gainM, late)*rules.gainShare
}

// charged returns how much of a gain counts. Over seconds a ghost falls behind an honest driver too, so a gain counts
// only as far as the ghost's drift cannot explain it.
func charged(gainM float64, late game.Tick) float64 {
	driftM := driftMPS2 / 2 * late.Seconds() * late.Seconds()
	return min(max(min(gainM, 0), gainM-driftM), dearestM)
}

func nearRival(s *game.State, own int, car *game.Car) bool {
	for i := range s.Cars {
		if i != own && !s.Cars[i].Intangible() && s.Cars[i].Pos.Dist(car.Pos) < rivalM {
			return true
		}
	}
	return false
}
