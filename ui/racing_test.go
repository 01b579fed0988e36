package ui

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/link"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/spg"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/widget"
)

// textIn returns what is written wholly in a seat's half.
func (p *player) textIn(seat int) string {
	half, words := p.form.Bounds, []string{}
	half.W /= 2
	half.X = float64(seat) * half.W
	for _, m := range p.form.Marks {
		if m.Text != "" && half.Holds(m.Area) {
			words = append(words, m.Text)
		}
	}
	return strings.Join(words, " ")
}

func TestTwoPlayersEachDriveAndSeeTheirOwnCar(t *testing.T) {
	v := newPlayer(t, Options{}).race(virtualRace{seats: 2, link: link.Conditions{Delay: 50 * time.Millisecond}})
	var keys device.State
	keys.Seats[1].Driving = device.Throttle
	for range 100 {
		v.draw(frameTime, keys)
	}
	frame := &v.party.frame
	if first, second := frame.Confirmed.Cars[frame.Mine[0]], frame.Confirmed.Cars[frame.Mine[1]]; first.Speed() > 1 || second.Speed() < 5 {
		t.Errorf("the second player's throttle gave speeds of %.1f and %.1f m/s", first.Speed(), second.Speed())
	}
	if v.stage.area.Overlaps(v.beside.area) {
		t.Errorf("the views %v and %v overlap", v.stage.area, v.beside.area)
	}
	for seat, s := range []*stage{v.stage, v.beside} {
		at, _ := v.locateOn(s, &frame.Cars[frame.Mine[seat]])
		if want := v.form.Bounds.W * (0.25 + 0.5*float64(seat)); math.Abs(at.X-want) > 20 {
			t.Errorf("seat %d's car is drawn at %.0f, not near %.0f", seat, at.X, want)
		}
	}
}

// splitRace is inRace with the last two cars for two players.
func (p *player) splitRace() *stub {
	s := p.crowd()
	s.startRace(p.options.Race.Course)
	s.frame.Mine = []int{game.MaxCars - 2, game.MaxCars - 1}
	p.wait(frameTime)
	return s
}

func TestTheResultsOfASplitScreenStandOnAWholeView(t *testing.T) {
	p := newPlayer(t, Options{})
	p.splitRace().endRace()
	if p.wait(frameTime); !p.sees("BEST LAP") || p.stage.viewport(p.size).Size() != p.size {
		t.Errorf("the view is %v behind: %s", p.stage.viewport(p.size), p.text())
	}
}

func TestTheFinishIsNotAnotherFinalLap(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	car := &s.frame.Confirmed.Cars[s.frame.Mine[0]]
	car.Gates, car.FinishMS, car.LapStartMS = 1e6, 59_000, 59_000
	if p.wait(frameTime); !p.sees("WINNER") || p.sees("FINAL LAP") {
		t.Errorf("the screen reads: %s", p.text())
	}
}

func TestOnePlayerFinishesAndWatchesWhileTheOtherRacesOn(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.splitRace()
	s.frame.Entrants[0].Name = "Second"
	done := &s.frame.Confirmed.Cars[s.frame.Mine[1]]
	done.Gates, done.FinishMS = 1e6, 59_000
	var steering device.State
	steering.Seats[0].Tapped, steering.Seats[1].Tapped = device.SteerRight, device.SteerRight
	if p.frame(steering); !strings.Contains(p.textIn(1), "WINNER") || strings.Contains(p.textIn(0), "WINNER") {
		t.Errorf("at the finish the halves read %q and %q", p.textIn(0), p.textIn(1))
	}
	p.wait(afterRaceDeaf)
	if p.frame(steering); !strings.Contains(p.textIn(1), "Watching Second") || strings.Contains(p.textIn(0), "Watching") {
		t.Errorf("after steering the halves read %q and %q", p.textIn(0), p.textIn(1))
	}
	if p.press(widget.Back); strings.Count(p.text(), "Still racing") != 1 || p.beside == nil {
		t.Errorf("the menu reads: %s", p.text())
	}
}

func TestNoRaceDisplayClipsOrOverlapsItsText(t *testing.T) {
	for _, start := range []func(*player) *stub{(*player).inRace, (*player).splitRace} {
		p := newPlayer(t, Options{})
		s := start(p)
		p.frame(device.State{ToggleGraph: true})
		s.frame.Stats[0].RTT, s.frame.Stats[0].CorrectionMaxM = 3*time.Second, 150
		s.frame.Tick = float64(game.StartTick - 1)
		p.checkLayout("on the grid", "Rescue")
		s.frame.Tick = float64(game.StartTick + game.Ticks(60))
		for _, car := range s.frame.Mine {
			mine := &s.frame.Confirmed.Cars[car]
			for mine.LapStartMS, mine.LastLapMS = 59_000, 599_999; s.frame.Race.LapsDone(mine) < game.MaxLaps-1; {
				mine.Gates++
			}
			s.frame.Cars[car].Heading += math.Pi
		}
		p.checkLayout("a lap done the wrong way", "Lap 98")
		for _, s.frame.Silence = range []time.Duration{time.Second, 12 * time.Second} {
			p.checkLayout("cut off", "No word from the server")
		}
		p.press(widget.Back)
		p.checkLayout("the menu", "Network graph")
	}
}

func TestEveryCarBearsTheNumberOfItsColour(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	s.frame.Entrants[0].Colour = 7
	s.frame.Ghosts = []wire.Ghost{{Of: 0, Car: s.frame.Cars[0]}}
	p.wait(frameTime)
	d := newDemo(p.options.Race.Course)
	d.advance(0)
	_, viewer := watch(t)
	for _, car := range slices.Concat(p.stage.cars, d.cars, viewer.stage.cars) {
		if car.Number != car.Colour+1 {
			t.Errorf("colour %d bears number %d", car.Colour, car.Number)
		}
	}
}

func TestTheCameraSettingsReachEveryView(t *testing.T) {
	p := newPlayer(t, Options{})
	p.settings.ReducedMotion = true
	p.splitRace()
	p.frame(device.State{ToggleCamera: true})
	replay, _ := watch(t)
	replay.settings.ReducedMotion = true
	replay.frame(device.State{ToggleCamera: true})
	for i, s := range []*stage{p.stage, p.beside, replay.stage} {
		if !s.camera.NorthUp || !s.camera.Calm {
			t.Errorf("view %d: north up %t, calm %t", i, s.camera.NorthUp, s.camera.Calm)
		}
	}
	p.backdrop.demo = newDemo(p.options.Race.Course)
	p.leaveToMenu()
	p.wait(frameTime)
	before := p.stage.cars[0].Pos
	if p.wait(time.Second); p.stage.cars[0].Pos != before {
		t.Error("with reduced motion, the race behind the menu moves")
	}
}

func TestLapDeltasCompareWithTheBestLapSoFar(t *testing.T) {
	v := newPlayer(t, Options{}).race(virtualRace{autopilot: true})
	car := func() *game.Car { return &v.party.frame.Confirmed.Cars[0] }
	lap := func() (last string) {
		for before := car().LapStartMS; car().LapStartMS == before; v.run(100 * time.Millisecond) {
			last = v.text()
		}
		return last
	}
	if text := lap(); strings.Contains(text, "THIS LAP") {
		t.Errorf("the first lap is compared with something: %s", text)
	}
	first := car().LastLapMS
	v.mustSee(t, "Lap 1   "+hud.Clock(int(first)))
	live := regexp.MustCompile(`−(\d+\.\d\d) THIS LAP`).FindStringSubmatch(lap())
	gained := int(first - car().LastLapMS)
	if live == nil || gained <= 0 {
		t.Fatalf("a flying lap gained %d ms, and its live delta was %q", gained, live)
	}
	if seconds, _ := strconv.ParseFloat(live[1], 64); math.Abs(seconds-float64(gained)/1000) > 0.03 {
		t.Errorf("just before the line the delta was %s s, and the lap gained %d ms", live[1], gained)
	}
	v.mustSee(t, "Lap 2   "+hud.Clock(int(car().LastLapMS))+" −"+hud.Gap(gained)[1:])
}

func TestATestingGhostShowsItsPathDownTheRoad(t *testing.T) {
	v := newPlayer(t, Options{}).race(virtualRace{autopilot: true, adjust: func(s *server.Settings) { s.Ghosts.Mode = spg.Testing }})
	paths := 0
	for range 200 {
		v.run(100 * time.Millisecond)
		for _, ghost := range v.stage.cars[1:] {
			if ghost.Speed() < 10 {
				continue
			}
			paths++
			end := ghost.Path[len(ghost.Path)-1]
			aheadS := v.party.frame.Race.Course.Gap(ghost.Along, end.Along) / ghost.Speed()
			if ghost.Path[0].Pos.Dist(ghost.Pos) > 3 || aheadS < 0.8 || aheadS > 3 || end.WallHits > ghost.WallHits {
				t.Fatalf("a path from %v to %v reaches %.1f s ahead, and hits %d walls", ghost.Pos, end.Pos, aheadS, end.WallHits-ghost.WallHits)
			}
		}
	}
	if paths == 0 {
		t.Error("no ghost was seen")
	}
}

func TestAPlayerWhoseLinkDropsIsToldThatTheirGhostDrives(t *testing.T) {
	v := newPlayer(t, Options{}).race(virtualRace{autopilot: true, link: link.Conditions{Delay: 40 * time.Millisecond}})
	v.draw(frameTime, device.State{ToggleGraph: true})
	if v.run(5 * time.Second); v.sees("Your ghost") {
		t.Errorf("on a sound link: %s", v.text())
	}
	v.mustSee(t, "LOSS 0%", "CORRECTIONS 0", "GHOST TIME 0.0 s")
	v.link.Blackout(1500 * time.Millisecond)
	v.run(time.Second)
	v.mustSee(t, "No word from the server", "Your ghost is driving")

	blind := hud.View{Frame: &v.party.frame, Blind: true}
	v.form.Marks = nil
	v.screen.(*racing).hud.Draw(v.form.Sheet, v.form.Bounds, &blind, v.locate)
	if text := strings.ToLower(v.text()); regexp.MustCompile("ghost|server|ping|loss").MatchString(text) {
		t.Errorf("a field test's participant reads: %s", text)
	}

	v.run(1500 * time.Millisecond)
	v.mustSee(t, "Your ghost drove for 1.", "GHOST TIME 1.")
	if v.run(3 * time.Second); v.sees("Your ghost") {
		t.Errorf("long after the outage: %s", v.text())
	}
	v.link.Blackout(5 * time.Second)
	v.run(4 * time.Second)
	v.mustSee(t, "roadside")
}

func TestTheNetworkGraphStaysFromRaceToRace(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	plain := p.text()
	p.frame(device.State{ToggleGraph: true})
	graphed := p.text()
	s.startRace(p.options.Race.Course)
	if p.wait(frameTime); graphed == plain || p.text() != graphed {
		t.Errorf("the next race reads %q, and not %q", p.text(), graphed)
	}
}

func TestTheNetworkGraphMeasuresAKnownLink(t *testing.T) {
	const delay = 60 * time.Millisecond
	v := newPlayer(t, Options{}).race(virtualRace{
		autopilot: true, link: link.Conditions{Delay: delay, Duplicate: 0.1, Reorder: 0.1}, adjust: func(s *server.Settings) { s.Laps = 9 },
	})
	stats := &v.party.frame.Stats
	if v.run(11 * time.Second); stats.Total().Lost > 1 { // the newest may be on its way still
		t.Errorf("duplicates and reordering count as loss: %+v", stats.Total())
	}

	v.link.SetConditions(link.Conditions{Delay: delay})
	v.run(11 * time.Second)
	if total := stats.Total(); (total.RTT-2*delay).Abs() > 5*time.Millisecond || total.Lost+total.Corrections > 0 || total.Ghost > 0 {
		t.Errorf("a sound link of %v each way gives %+v", delay, total)
	}
	v.link.Blackout(2 * time.Second)
	if v.run(time.Second); stats[len(stats)-2].Loss() != 1 {
		t.Errorf("an outage does not show while it lasts: %+v", stats[len(stats)-2])
	}
	v.run(3 * time.Second)
	total := stats.Total()
	if math.Abs(total.Loss()-0.2) > 0.02 || (total.Ghost-2*time.Second).Abs() > 200*time.Millisecond || total.Corrections == 0 {
		t.Errorf("an outage of 2 s in 10 gives %+v", total)
	}
	if during, after := stats[len(stats)-12], stats[len(stats)-3]; during.Ghost == 0 || after.Ghost > 0 {
		t.Errorf("the ghost's time is misplaced: %+v during the outage, and %+v after", during, after)
	}

	const loss, spans = 0.15, 15
	v.link.SetConditions(link.Conditions{Delay: delay, Loss: loss})
	mean := 0.0
	for range spans {
		v.pass(10 * time.Second)
		v.draw(frameTime, device.State{})
		total = stats.Total()
		mean += total.Loss() / spans
	}
	if math.Abs(mean-loss) > 0.04 {
		t.Errorf("a loss of %v is measured as %.3f", loss, mean)
	}
}

func BenchmarkGhostPath(b *testing.B) {
	s := &stub{}
	s.startRace(server.DefaultSettings().Course)
	ghost := wire.Ghost{Car: s.frame.Cars[0]}
	var paths ghostPaths
	b.ReportAllocs()
	for b.Loop() {
		paths.of(&s.frame, &ghost)
	}
}
