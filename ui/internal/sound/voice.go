package sound

// The balance of a car's sounds.
const (
	engineLevel, squealLevel, roughLevel, scrapeLevel = 0.24, 0.1, 0.2, 0.16
	sprayLevel, windLevel                             = 0.07, 0.17

	squealHz, squealWanderHz = 980.0, 150.0
	// The brightness of each noise.
	wanderBrightness, roughBrightness, scrapeBrightness = 0.004, 0.06, 0.22
	windBrightness                                      = 0.11
	// The air in a slipstream beats on a car so many times a second.
	buffetHz = 8.5
	// An unloaded engine pops about so many times a second, and each pop dies away in popS.
	popsPerS, popS = 9, 0.018
	// rasp is how much noise shakes the note of an engine at full load.
	rasp = 0.3
)

// tone is how a car sounds at one moment. The zero value is silence.
type tone struct {
	level                       stereo
	engine                      engineID
	rpm                         float64
	load, squeal, rough, scrape float64 // 0..1
	spray, wind                 float64 // 0..1: loose ground thrown by a slide, and a slipstream
}

// voice plays one car. Its settings only ever glide, so no change in them can click.
type voice struct {
	now, want                 tone
	enginePhase, squealPhase  float64
	whinePhase, buffetPhase   float64
	pop                       float64 // what is left of the last one
	noise, wander, metal, air noise
}

func (v *voice) aim(t tone) {
	switch {
	case t.level == stereo{}:
		v.want.level = t.level // it fades at the pitch that it had
	case v.now.level == stereo{}:
		v.now, v.want = t, t
		v.now.level = stereo{}
		v.wander.seed, v.metal.seed = v.noise.seed*3+1, v.noise.seed*5+2
	default:
		v.want, v.now.engine = t, t.engine
	}
}

func (v *voice) add(block []stereo, w *waves) {
	now, want := &v.now, &v.want
	if now.level == (stereo{}) && want.level == (stereo{}) {
		return
	}
	pairs := [...][2]*float64{
		{&now.level.left, &want.level.left}, {&now.level.right, &want.level.right}, {&now.rpm, &want.rpm},
		{&now.load, &want.load}, {&now.squeal, &want.squeal}, {&now.rough, &want.rough}, {&now.scrape, &want.scrape},
		{&now.spray, &want.spray}, {&now.wind, &want.wind},
	}
	for i := range block {
		for _, p := range &pairs {
			*p[0] += (*p[1] - *p[0]) * glide
		}
		s := v.sample(w)
		block[i].left += s * now.level.left
		block[i].right += s * now.level.right
	}
	for _, p := range &pairs {
		settle(p[0], *p[1])
	}
}

func (v *voice) sample(w *waves) float64 {
	const secondsPerMinute, turnsPerCycle = 60, 2
	t := &v.now
	rumble, wander := v.noise.next(roughBrightness), v.wander.next(wanderBrightness)
	phase := turn(&v.enginePhase, t.rpm/(secondsPerMinute*turnsPerCycle)*(1+0.006*wander))
	engine := w.coasting[t.engine].at(phase)*(1-t.load) + w.pulling[t.engine].at(phase)*t.load*(1+rasp*rumble)
	s := engineLevel*engine + roughLevel*t.rough*rumble + v.extras(w, rumble)
	if t.squeal > 0 {
		note := w.sine.at(turn(&v.squealPhase, squealHz+squealWanderHz*(wander+t.squeal)))
		s += squealLevel * t.squeal * note * (1.6 - 0.9*note*note + 0.4*rumble)
	}
	if t.scrape > 0 || t.spray > 0 {
		s += (scrapeLevel*t.scrape + sprayLevel*t.spray*(1+rumble)) * v.metal.next(scrapeBrightness)
	}
	if t.wind > 0 {
		s += windLevel * t.wind * v.air.next(windBrightness) * (1 + 0.45*w.sine.at(turn(&v.buffetPhase, buffetHz)))
	}
	return s
}

// extras returns an engine's whine and pops.
func (v *voice) extras(w *waves, rumble float64) float64 {
	t := &v.now
	e := &engines[t.engine]
	if e.whine == 0 && e.pops == 0 {
		return 0
	}
	revs := t.rpm / e.redRPM
	if v.pop *= 1 - 1/(popS*SampleRateHz); v.pop < inaudible {
		v.pop = 0
	}
	if v.noise.seed < popsPerS<<32/SampleRateHz { // the seed is even over 32 bits
		v.pop = ramp(t.load, 0.5, 0.1) * ramp(revs, 0.5, 0.8)
	}
	return e.whine*t.load*revs*w.sine.at(turn(&v.whinePhase, e.whineHz*revs)) + e.pops*v.pop*rumble
}
