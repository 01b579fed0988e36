package ghost

import (
	"math"

	"ghostline/game"
	"ghostline/game/ghost/ridge"
	"ghostline/game/ghost/sense"
	"ghostline/internal/geom"
)

// The adaptive layout begins with the basic one. These are the columns at which its other parts begin.
const (
	outlookColumn = sense.Inputs
	handsColumn   = outlookColumn + sense.OutlookSize
	movesColumn   = handsColumn + 8
	scoresColumn  = movesColumn + sense.MovesSize
	// RoadColumn is where the Road forecast begins, which is the last part.
	RoadColumn = scoresColumn + int(Forecasters)*Channels*scoreSize
	// Inputs is the size of the adaptive layout's input.
	Inputs = RoadColumn + ForecastSize

	// Outputs is the size of its output: the basic two, and a weight for each Advice.
	Outputs = sense.Outputs + len(Advice)
)

// Advice lists the inputs that are a turn or a pedal themselves, by turns: those that would repeat the earlier laps,
// hold the last input, and follow each forecast. The model weighs them, and adds them to its own answer. That lets it
// follow a simple rule exactly, where the driver does.
var Advice = [...]int{outlookColumn, outlookColumn + 1, handsColumn, handsColumn + 1, handsColumn + 2, handsColumn + 3, RoadColumn, RoadColumn + ridge.Targets}

// Weigh returns the basic layout's answer, from an adaptive model's input and output.
func Weigh(input, output []float32) [sense.Outputs]float32 {
	answer := [sense.Outputs]float32(output)
	for i, column := range Advice {
		answer[i%sense.Outputs] += output[sense.Outputs+i] * input[column]
	}
	return answer
}

// RoadColumns returns the two ranges of a model's input that are the Road forecaster's input.
func RoadColumns() [2][2]int { return [2][2]int{{0, sense.NowSize}, {outlookColumn, handsColumn}} }

// AppendRoadInput appends those ranges of a model's input.
func AppendRoadInput(to, input []float32) []float32 {
	for _, columns := range RoadColumns() {
		to = append(to, input[columns[0]:columns[1]]...)
	}
	return to
}

// Briefing is all that a ghost knows of its driver. It is worked out when the ghost takes over, and does not change.
type Briefing struct {
	// Road corrects the Road forecaster for this driver.
	Road Correction

	watchedS       float64
	racedTicks     game.Tick // since the green light
	handbrakeTicks game.Tick
	past           sense.Past
	summary        sense.Summary
	steer, pedal   float64  // the driver's last
	hands          Forecast // as positions of the wheel and the pedal
	moves          [sense.MovesSize]float32
	scores         [RoadColumn - scoresColumn]float32
}

// Brief fills in a briefing from the end of a car's history.
func (p *Pilot) Brief(b *Briefing, race *game.Race, world *game.State, car int, h *History) error {
	now := h.Ago(0)
	p.scene.Look(race, world, car, now)
	p.scene.Recall(&b.past, h)
	b.handbrakeTicks = game.Tick(sense.HandbrakeLeft(h) * sense.EveryTicks)
	if !p.model.Adapts() {
		return nil
	}
	driver := h.Memory.find(p.model, race.Class)
	if driver == nil {
		driver = &stranger
	}
	driver.style.Summarise(&b.summary)
	b.watchedS = game.Tick(driver.count * sense.WatchTicks).Seconds()
	b.racedTicks = world.Tick - game.StartTick
	p.scene.ReadHands(&p.hands, h)
	var outputs [Forecasters][ForecasterOutputs]float32
	if err := p.forecast(driver, h, &b.summary, &outputs); err != nil {
		return err
	}
	copy(b.moves[:], p.scratch[roadInputs:])
	b.Road, b.hands = driver.learners[Road].correction, driver.learners[Hands].correction.Apply(outputs[Hands][:])
	b.steer, b.pedal = p.hands.Steer(), p.hands.Pedal()
	for step := range ridge.Targets {
		b.hands[step] = float32(now.Wheel) + sense.TurnScale*b.hands[step]
		b.hands[ridge.Targets+step] += float32(b.pedal)
	}
	scores := b.scores[:0]
	for f := range driver.learners {
		for channel := range Channels {
			scores = driver.learners[f].scores[channel].describe(scores)
		}
	}
	return nil
}

// Handbrake reports whether a ghost that has driven for so long holds the handbrake. It finishes its driver's pull,
// and starts its own slides with the steering and the pedals.
func (b *Briefing) Handbrake(age game.Tick) bool { return age < b.handbrakeTicks }

// hedge moves a ghost's first decisions some way back to the driver's last input, most of all for a driver who has
// hardly been watched. The model has met only the families that it was trained on, and is too sure of when others
// will move. It also lifts the pedal a little, because a ghost makes none of its driver's mistakes and must not gain
// by that. The values were chosen on six programs from outside those families.
func (b *Briefing) hedge(steer, pedal float64, age game.Tick) (float64, float64) {
	const always, whileNew, newForS, fadeS = 0.15, 0.45, 20, 0.15
	const mostLift, liftS = 0.04, 1
	share := (always + whileNew/(1+b.watchedS*b.watchedS/(newForS*newForS))) * math.Exp(-age.Seconds()/fadeS)
	lift := mostLift * min(age.Seconds()/liftS, 1)
	return geom.Lerp(geom.Clamp(steer, -1, 1), b.steer, share), geom.Lerp(geom.Clamp(pedal, -1, 1), b.pedal, share) - lift
}

// launch keeps the driver's throttle through a standing start, unless the model brakes. The model has seen such starts
// only from drivers who were new to it, and takes a known driver's low speed for a sign of trouble.
func (b *Briefing) launch(pedal float64, age game.Tick) float64 {
	const launchTicks = 4 * game.TicksPerSecond
	if pedal > 0 && b.racedTicks+age < launchTicks {
		return max(pedal, b.pedal)
	}
	return pedal
}

// stranger is the profile of a driver who has not been watched. It is only read.
var stranger profile

// AppendBasic appends the basic layout's input, for a ghost that has driven for so long.
func (b *Briefing) AppendBasic(to []float32, scene *sense.Scene, car *game.Car, age game.Tick) []float32 {
	return b.past.Append(scene.Now(to, car, &b.past.Usual), age)
}

// Append appends the adaptive layout's input up to RoadColumn, for a ghost that has driven for so long.
func (b *Briefing) Append(to []float32, scene *sense.Scene, car *game.Car, age game.Tick) []float32 {
	to = b.past.Append(scene.Now(to, car, &b.summary.Usual), age)
	to = scene.Outlook(to, car, &b.summary)

	const holdS = 0.6
	held, wheel := float32(math.Exp(-age.Seconds()/holdS)), float32(car.Wheel)
	to = append(to, held*min(max((float32(b.steer)-wheel)/sense.TurnScale, -2), 2), held*float32(b.pedal))
	for _, later := range [...]int{0, 1, 3} {
		var turn, pedal float32
		if step := int(age) / sense.EveryTicks; step < ridge.Targets {
			step = min(step+later, ridge.Targets-1)
			turn, pedal = (b.hands[step]-wheel)/sense.TurnScale, b.hands[ridge.Targets+step]
		}
		to = append(to, turn, pedal)
	}
	for _, value := range &b.moves {
		to = append(to, held*held*value)
	}
	return append(to, b.scores[:]...)
}
