package ghost

import (
	"ghostline/game"
	"ghostline/game/ghost/sense"
	"ghostline/internal/geom"
)

// Memory is all that has been learned of one driver, over any number of races. The zero value knows nothing. Its size
// does not grow with time, and nothing saves it.
type Memory struct {
	profiles []profile // one for each model that has watched the driver, and each class that they drove
}

// profile is what one model has learned in one class. Speeds and habits from another would mislead it.
type profile struct {
	model    string // its hash
	class    *game.Class
	style    sense.Style
	learners [Forecasters]learner

	race  *game.Race // the present one
	looks [outcomeTicks / sense.WatchTicks]look
	count int // of the looks
}

// look is a moment at which the driver was watched. It waits for its outcome.
type look struct {
	made    bool
	at      geom.Vec
	outputs [Forecasters][ForecasterOutputs]float32
	input   []float32 // kept for a Pilot's OnExample alone
}

// find returns nil if the model has not watched the driver in a class.
func (m *Memory) find(model *Model, class *game.Class) *profile {
	if m != nil {
		for i := range m.profiles {
			if p := &m.profiles[i]; p.model == model.policy.Hash() && p.class == class {
				return p
			}
		}
	}
	return nil
}

// Watch learns from a car's driver. Call it for every tick, once the history ends with the car's state in the world.
// It learns only from ticks that the driver drove.
func (p *Pilot) Watch(race *game.Race, world *game.State, car int, h *History) {
	// Cars take turns, so that no tick pays for all of them.
	if !p.model.Adapts() || (int(h.count)+car)%sense.WatchTicks != 0 || world.Tick <= game.StartTick || h.Ago(0).Finished() {
		return
	}
	p.scene.Look(race, world, car, h.Ago(0))
	driver := p.profileOf(race, h)
	driver.style.RecordLap(&p.scene, h, outcomeTicks)

	oldest := &driver.looks[driver.count%len(driver.looks)]
	if oldest.made && undisturbed(h, oldest.at) {
		for f, outcome := range outcomes(&p.scene, h) {
			driver.learners[f].learn(oldest.outputs[f][:], &outcome)
			if p.OnExample != nil {
				p.OnExample(car, Forecaster(f), oldest.input[:Forecaster(f).Inputs()], outcome)
			}
		}
	}
	if driver.count++; driver.count%RefitLooks == 0 {
		for f := range driver.learners {
			driver.learners[f].refit()
		}
	}

	oldest.made = false
	if now := h.Ago(0); sense.Driven(now) && now.GhostTicks == h.Ago(sense.WatchTicks).GhostTicks {
		p.scene.ReadHands(&p.hands, h)
		driver.style.Observe(&p.scene, h, &p.hands)
		driver.style.Summarise(&p.summary)
		oldest.at = now.Pos
		oldest.made = !Manoeuvring(race, now) && p.forecast(driver, h, &p.summary, &oldest.outputs) == nil
		if p.OnExample != nil {
			oldest.input = append(oldest.input[:0], p.scratch...)
		}
	}
}

// profileOf returns the driver's profile, ready for the race that the scene shows.
func (p *Pilot) profileOf(race *game.Race, h *History) *profile {
	if h.Memory == nil {
		h.Memory = new(Memory)
	}
	driver := h.Memory.find(p.model, race.Class)
	if driver == nil {
		h.Memory.profiles = append(h.Memory.profiles, profile{model: p.model.policy.Hash(), class: race.Class})
		driver = h.Memory.find(p.model, race.Class)
	}
	if driver.race != race {
		driver.race = race
		clear(driver.looks[:])
		driver.style.Begin(&p.scene)
	}
	return driver
}

// undisturbed reports whether the driver alone has moved the car since a look at a place, and no rewind has moved it
// from there.
func undisturbed(h *History, at geom.Vec) bool {
	then, now := h.Ago(outcomeTicks), h.Ago(0)
	return then.Pos == at && sense.Driven(now) && sense.Driven(h.Ago(outcomeTicks/2)) && now.GhostTicks == then.GhostTicks &&
		now.WallHits == then.WallHits && now.CarHits == then.CarHits
}

// forecast runs both forecasters on the end of a history. The scene and the hands must be of that moment.
func (p *Pilot) forecast(driver *profile, h *History, summary *sense.Summary, outputs *[Forecasters][ForecasterOutputs]float32) error {
	car := h.Ago(0)
	p.scratch = p.scene.Outlook(p.scene.Now(p.scratch[:0], car, &summary.Usual), car, summary)
	if err := p.model.forecasters[Road].Run(p.scratch, outputs[Road][:], 1); err != nil {
		return err
	}
	road := driver.learners[Road].correction.Apply(outputs[Road][:])
	p.scratch = append(p.scene.Moves(p.scratch, h, &p.hands, &driver.style), road[:]...)
	return p.model.forecasters[Hands].Run(p.scratch, outputs[Hands][:], 1)
}
