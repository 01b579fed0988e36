package sound

import (
	"encoding/binary"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

var rawFile = flag.String("raw", "", "write the whole race's samples to this file")

const tickFrames = SampleRateHz / game.TicksPerSecond

// studio records a race, a tick at a time.
type studio struct {
	Race *game.Race
	Moment
	mixer   *Mixer
	tracker *Tracker
	raw     []byte
}

func newStudio(tb testing.TB, cars int) *studio {
	tb.Helper()
	course, err := tracks.Compile(tracks.Builtins()[0])
	if err != nil {
		tb.Fatal(err)
	}
	s := &studio{mixer: NewMixer(1)}
	s.tracker, s.Race, s.Tick = NewTracker(s.mixer), game.NewRace(course, 1), float64(2*game.StartTick)
	s.Place, s.Cars = s.Race, s.Race.Grid(cars).Cars
	s.Right = s.Cars[0].Nose().Right()
	return s
}

// record runs the clock at a rate, and returns what was heard.
func (s *studio) record(ticks int, rate float64) (left, right []float64) {
	var chunk [tickFrames * FrameBytes]byte
	for range ticks {
		s.Tick += rate
		s.tracker.Update(&s.Moment, game.TickSeconds)
		n, _ := s.mixer.Read(chunk[:])
		s.raw = append(s.raw, chunk[:n]...)
		for frame := range slices.Chunk(chunk[:n], FrameBytes) {
			left = append(left, float64(math.Float32frombits(binary.LittleEndian.Uint32(frame))))
			right = append(right, float64(math.Float32frombits(binary.LittleEndian.Uint32(frame[4:]))))
		}
	}
	return left, right
}

func (s *studio) play(ticks int) []float64 {
	left, _ := s.record(ticks, 1)
	return left
}

func (s *studio) cruise(speed float64) {
	for i := range s.Cars {
		s.Cars[i].Vel = s.Cars[i].Nose().Scale(speed)
	}
}

func peak(samples []float64) (most float64) {
	for _, x := range samples {
		most = max(most, math.Abs(x))
	}
	return most
}

func steps(samples []float64) []float64 {
	out := make([]float64, len(samples)-1)
	for i := range out {
		out[i] = samples[i+1] - samples[i]
	}
	return out
}

func rms(samples []float64) float64 {
	sum := 0.0
	for _, x := range samples {
		sum += x * x
	}
	return math.Sqrt(sum / float64(len(samples)))
}

// strength returns how much of one frequency the samples hold.
func strength(samples []float64, hz float64) float64 {
	var re, im float64
	for i, x := range samples {
		sin, cos := math.Sincos(2 * math.Pi * hz * float64(i) / SampleRateHz)
		re, im = re+x*cos, im+x*sin
	}
	return 2 * math.Hypot(re, im) / float64(len(samples))
}

func TestAWholeRaceNeitherClipsNorClicks(t *testing.T) {
	s := newStudio(t, game.MaxCars)
	state, controls := s.Race.Grid(game.MaxCars), make([]game.Control, game.MaxCars)
	var bots []driver.Driver
	for car := range controls {
		bot, err := driver.New("scripted", driver.Seat{Race: s.Race, Car: car})
		if err != nil {
			t.Fatal(err)
		}
		bots = append(bots, bot)
	}
	var left, right []float64
	for s.Followed = 5; !s.Race.Over(state); {
		for i, bot := range bots {
			controls[i].Input, _ = bot.Drive(state)
		}
		if state.Tick/100 == 8 {
			controls[s.Followed].Input = game.NewInput(1, 1, 0) // into the wall
		}
		s.Race.Step(state, controls)
		s.Cars, s.Tick, s.Right = state.Cars, float64(state.Tick), state.Cars[s.Followed].Nose().Right()
		if second := int(state.Tick) / game.TicksPerSecond; second >= 20 { // a friend joins in, and plays with the volume
			s.Others = []Listener{{Followed: 2, Right: state.Cars[2].Nose().Right()}}
			s.mixer.SetVolume([]float64{1, 0, 1, 0.3, 1}[second%5])
		}
		l, r := s.record(1, 0)
		left, right = append(left, l...), append(right, r...)
	}
	if state.Cars[s.Followed].WallHits == 0 {
		t.Error("the race has no crash")
	}
	for _, side := range [][]float64{left, right} {
		top, step, level := peak(side), peak(steps(side)), rms(side)
		t.Logf("%d s: peak %.2f, largest step %.3f, RMS %.3f", len(side)/SampleRateHz, top, step, level)
		if !(top < ceiling && step < 0.2 && level > 0.05) {
			t.Error("the race clips, clicks or is too quiet")
		}
	}
	if *rawFile != "" {
		if err := os.WriteFile(*rawFile, s.raw, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestNoSuddenChangeClicks(t *testing.T) {
	for name, change := range map[string]func(*studio){
		"mute":     func(s *studio) { s.mixer.SetVolume(0) },
		"quieter":  func(s *studio) { s.mixer.SetVolume(0.5) },
		"split":    func(s *studio) { s.Others = []Listener{{Followed: 1, Right: s.Right}} },
		"teleport": func(s *studio) { s.Race.Place(&s.Cars[0], 300, 0) },
		"switch":   func(s *studio) { s.Followed = 1 },
		"leave":    func(s *studio) { s.Cars = s.Cars[:1] },
		"start":    func(s *studio) { s.mixer.Cue(start) },
		"press":    func(s *studio) { s.mixer.Cue(Press) },
	} {
		for wait := range 5 { // at several phases of the wave
			s := newStudio(t, 2)
			samples := append([]float64{0}, s.play(10+wait)...)
			change(s)
			samples = append(samples, s.play(60)...)
			// An idling engine is so smooth that a break of a twentieth of its size stands out in the step's step.
			if jerk := peak(steps(steps(samples))); jerk > 0.006 {
				t.Errorf("%s: a jerk of %.4f", name, jerk)
			}
		}
	}
}

func TestAPileUpStaysUnderTheCeiling(t *testing.T) {
	s := newStudio(t, 1)
	for range 2 * maxShots {
		s.mixer.Cue(wallHit)
	}
	if top := peak(s.play(20)); top < knee || top >= ceiling {
		t.Errorf("the peak is %.3f", top)
	}
}

func TestARivalIsLouderOnItsSideAndWhenNear(t *testing.T) {
	rival := func(rightM float64) (left, right float64) {
		s := newStudio(t, 2)
		s.Cars[1].Pos = s.Cars[0].Pos.Along(s.Right, rightM)
		l, r := s.record(25, 1)
		for i, own := range newStudio(t, 1).play(25) {
			l[i], r[i] = l[i]-own, r[i]-own
		}
		return rms(l), rms(r)
	}
	near, across := rival(-6)
	far, _ := rival(-40)
	left, right := rival(6)
	if near < 2*across || right < 2*left || near < 2*far || far < inaudible {
		t.Errorf("on the left %.4f and %.4f, on the right %.4f and %.4f, far off %.4f", near, across, left, right, far)
	}
}

func TestInSplitScreenEachPlayersEngineIsHeardOnItsSideHoweverFarApart(t *testing.T) {
	heard := func(revving int) (left, right float64) {
		s := newStudio(t, 2)
		s.Race.Place(&s.Cars[1], 300, 0)
		s.Tick, s.Revving, s.Others = 0, revving == 0, []Listener{{Followed: 1, Right: s.Right, Revving: revving == 1}}
		l, r := s.record(40, 1)
		return rms(steps(l)), rms(steps(r))
	}
	for seat := range 2 {
		if left, right := heard(seat); []float64{left / right, right / left}[seat] < 1.5 {
			t.Errorf("player %d revs: %.4f on the left, and %.4f on the right", seat+1, left, right)
		}
	}
}

func TestTheVolumeScalesTheSoundAndComesBackWithoutAClick(t *testing.T) {
	full, half := newStudio(t, 1), newStudio(t, 1)
	half.mixer.SetVolume(0)
	full.play(20)
	samples := half.play(20)
	half.mixer.SetVolume(0.5)
	full.play(20)
	if jerk := peak(steps(steps(append(samples, half.play(20)...)))); jerk > 0.006 {
		t.Errorf("a jerk of %.4f", jerk)
	}
	if share := rms(half.play(10)) / rms(full.play(10)); math.Abs(share-0.25) > 0.001 {
		t.Errorf("half the volume has %.3f of the level", share)
	}
}

func TestPitchRisesWithSpeedAndDropsAtAGearChange(t *testing.T) {
	pitch := func(speed float64) (loudest float64) {
		s := newStudio(t, 1)
		s.cruise(speed)
		s.play(15)
		samples, most := s.play(5), 0.0
		for hz := 50.0; hz < 500; hz += 4 {
			if got := strength(samples, hz); got > most {
				most, loudest = got, hz
			}
		}
		return loudest
	}
	hz := []float64{pitch(0), pitch(5), pitch(engines[classicSix].firstGearMPS + 1), pitch(engines[classicSix].firstGearMPS - 0.5)}
	if !slices.IsSorted(hz) || len(slices.Compact(slices.Clone(hz))) < len(hz) || pitch(40) <= pitch(33) {
		t.Errorf("at rest, slow, early in second gear and late in first: %v Hz", hz)
	}
}

func TestSlidesRoughGroundAndHitsAreHeard(t *testing.T) {
	heard := func(change func(*studio)) float64 {
		s := newStudio(t, 1)
		s.cruise(20)
		s.play(10)
		change(s)
		return rms(steps(s.play(4)))
	}
	plain := heard(func(*studio) {})
	for name, change := range map[string]func(*studio){
		"slide":  func(s *studio) { s.Cars[0].Heading += 0.3 },
		"verge":  func(s *studio) { s.Cars[0].Pos = s.Race.Course.At(s.Cars[0].Along).Pos.Along(s.Right, 11) },
		"wall":   func(s *studio) { s.Cars[0].WallHits++ },
		"car":    func(s *studio) { s.Cars[0].CarHits++ },
		"scrape": func(s *studio) { s.Cars[0].Scrape = game.ContactTicks },
	} {
		if got := heard(change); got < 1.02*plain {
			t.Errorf("%s: %.5f, against %.5f without", name, got, plain)
		}
	}
}

func TestEachStartLightBeeps(t *testing.T) {
	s := newStudio(t, 1)
	s.Tick = -1
	for second, want := range []float64{0, 523, 523, 523, 1046, 0} {
		samples := s.play(game.TicksPerSecond)[:5*tickFrames]
		for _, hz := range []float64{523, 1046} {
			if got := strength(samples, hz); (got > 0.1) != (hz == want) {
				t.Errorf("second %d has %.3f of %v Hz", second, got, hz)
			}
		}
	}
}

func TestAPausedEndedMutedOrStalledRaceFallsSilent(t *testing.T) {
	for name, stop := range map[string]func(*studio){
		"paused":  func(s *studio) { s.record(25, 0) },
		"ended":   func(s *studio) { s.tracker.Silence(); _, _ = s.mixer.Read(make([]byte, staleFrames/2*FrameBytes)) },
		"muted":   func(s *studio) { s.mixer.SetVolume(0); s.play(25) },
		"stalled": func(s *studio) { _, _ = s.mixer.Read(make([]byte, 2*staleFrames*FrameBytes)) },
	} {
		s := newStudio(t, 4)
		before := peak(s.play(10))
		stop(s)
		after := make([]byte, tickFrames*FrameBytes)
		_, _ = s.mixer.Read(after)
		for sample := range slices.Chunk(after, 4) {
			if before == 0 || math.Float32frombits(binary.LittleEndian.Uint32(sample)) != 0 {
				t.Fatalf("%s: not silent, after a peak of %.2f", name, before)
			}
		}
	}
}

func TestAGhostSoundsLikeADriver(t *testing.T) {
	driven, ghosted := newStudio(t, 2), newStudio(t, 2)
	for i := range driven.Cars {
		driven.Cars[i].Input, driven.Cars[i].Wheel = game.NewInput(1, 1, 0), 1
		ghosted.Cars[i].Mode, ghosted.Cars[i].Ghosted, ghosted.Cars[i].GhostTicks = game.Overridden, true, 9
	}
	for tick := range 50 {
		driven.cruise(float64(tick) / 5)
		ghosted.cruise(float64(tick) / 5)
		if !slices.Equal(driven.play(1), ghosted.play(1)) {
			t.Fatalf("they differ at tick %d", tick)
		}
	}
}

// busiest returns a job that makes one tick's sound for a full grid of sliding cars.
func busiest(tb testing.TB) func() {
	s, chunk := newStudio(tb, game.MaxCars), make([]byte, tickFrames*FrameBytes)
	for i := range s.Cars {
		s.Cars[i].Vel = geom.Dir(s.Cars[i].Heading + 0.3).Scale(25)
	}
	return func() {
		s.Tick++
		s.tracker.Update(&s.Moment, game.TickSeconds)
		_, _ = s.mixer.Read(chunk)
	}
}

func TestMixingAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(20, busiest(t)); n > 0 {
		t.Errorf("%v allocations a tick", n)
	}
}

func BenchmarkOneTickOfAFullGrid(b *testing.B) {
	tick := busiest(b)
	for b.Loop() {
		tick()
	}
}
