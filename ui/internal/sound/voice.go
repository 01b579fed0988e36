package sound

// The balance of a car's sounds.
const (
	engineLevel, squealLevel, roughLevel, scrapeLevel = 0.24, 0.1, 0.2, 0.16

	squealHz, squealWanderHz = 980.0, 150.0
	// The brightness of each noise.
	wanderBrightness, roughBrightness, scrapeBrightness = 0.004, 0.06, 0.22
	// rasp is how much noise shakes the note of an engine at full load.
	rasp = 0.3
)

// tone is how a car sounds at one moment. The zero value is silence.
type tone struct {
	level                       stereo
	rpm                         float64
	load, squeal, rough, scrape float64 // 0..1
}

// voice plays one car. Its settings only ever glide, so no change in them can click.
type voice struct {
	now, want                tone
	enginePhase, squealPhase float64
	noise, wander, metal     noise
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
		v.want = t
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
	engine := w.coasting.at(phase)*(1-t.load) + w.pulling.at(phase)*t.load*(1+rasp*rumble)
	s := engineLevel*engine + roughLevel*t.rough*rumble
	if t.squeal > 0 {
		note := w.sine.at(turn(&v.squealPhase, squealHz+squealWanderHz*(wander+t.squeal)))
		s += squealLevel * t.squeal * note * (1.6 - 0.9*note*note + 0.4*rumble)
	}
	if t.scrape > 0 {
		s += scrapeLevel * t.scrape * v.metal.next(scrapeBrightness)
	}
	return s
}
