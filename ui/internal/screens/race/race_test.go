package race_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/wire"
	serverrace "ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// textIn returns what is written wholly in a seat's half.
func textIn(p *uitest.Player, seat int) string {
	half, words := p.Form.Bounds, []string{}
	half.W /= 2
	half.X = float64(seat) * half.W
	for _, m := range p.Form.Marks {
		if m.Text != "" && half.Holds(m.Area) {
			words = append(words, m.Text)
		}
	}
	return strings.Join(words, " ")
}

func TestTwoPlayersEachDriveAndSeeTheirOwnCar(t *testing.T) {
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{seats: 2, link: linksim.Conditions{Delay: 50 * time.Millisecond}})
	var keys device.State
	keys.Seats[1].Driving = device.Throttle
	for range 100 {
		v.draw(uitest.FrameTime, keys)
	}
	frame := &v.Game().Frame
	if first, second := frame.Confirmed.Cars[frame.Mine[0]], frame.Confirmed.Cars[frame.Mine[1]]; first.Speed() > 1 || second.Speed() < 5 {
		t.Errorf("the second player's throttle gave speeds of %.1f and %.1f m/s", first.Speed(), second.Speed())
	}
	if v.Scene.Area.Overlaps(v.Beside[0].Area) {
		t.Errorf("the views %v and %v overlap", v.Scene.Area, v.Beside[0].Area)
	}
	for seat, s := range v.Scenes() {
		at, _ := v.LocateOn(s, &frame.Cars[frame.Mine[seat]])
		if want := v.Form.Bounds.W * (0.25 + 0.5*float64(seat)); math.Abs(at.X-want) > 20 {
			t.Errorf("seat %d's car is drawn at %.0f, not near %.0f", seat, at.X, want)
		}
	}
}

func TestTheResultsOfASplitScreenStandOnAWholeView(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	p.SplitRace().EndRace()
	p.Wait(uitest.FrameTime)
	if !p.Sees("BEST LAP") || p.Scene.Viewport(p.Size).Size() != p.Size {
		t.Errorf("the view is %v behind: %s", p.Scene.Viewport(p.Size), p.Text())
	}
}

func TestTheFinishIsNotAnotherFinalLap(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	car := &s.Shows.Confirmed.Cars[s.Shows.Mine[0]]
	car.Gates, car.FinishMS, car.LapStartMS = 1e6, 59_000, 59_000
	p.Wait(uitest.FrameTime)
	if !p.Sees("WINNER") || p.Sees("FINAL LAP") {
		t.Errorf("the screen reads: %s", p.Text())
	}
}

func TestOnePlayerFinishesAndWatchesWhileTheOtherRacesOn(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.SplitRace()
	s.Shows.Entrants[0].Name = "Second"
	done := &s.Shows.Confirmed.Cars[s.Shows.Mine[1]]
	done.Gates, done.FinishMS = 1e6, 59_000
	var steering device.State
	steering.Seats[0].Tapped, steering.Seats[1].Tapped = device.SteerRight, device.SteerRight
	p.Frame(steering)
	if !strings.Contains(textIn(p, 1), "WINNER") || strings.Contains(textIn(p, 0), "WINNER") {
		t.Errorf("at the finish the halves read %q and %q", textIn(p, 0), textIn(p, 1))
	}
	p.Wait(shell.IgnoreAfterRace)
	p.Frame(steering)
	if !strings.Contains(textIn(p, 1), "Watching Second") || strings.Contains(textIn(p, 0), "Watching") {
		t.Errorf("after steering the halves read %q and %q", textIn(p, 0), textIn(p, 1))
	}
	p.Press(widget.Back)
	if strings.Count(p.Text(), "Still racing") != 1 || p.Beside == nil {
		t.Errorf("the menu reads: %s", p.Text())
	}
}

func TestNoRaceDisplayClipsOrOverlapsItsText(t *testing.T) {
	for _, c := range []struct {
		seats int
		graph bool
	}{{1, true}, {2, true}, {3, true}, {4, true}, {4, false}} {
		p := uitest.New(t, uitest.Options{})
		s := p.SharedRace(c.seats)
		p.Frame(device.State{ToggleGraph: c.graph})
		s.Shows.Stats[0].RTT, s.Shows.Stats[0].CorrectionMaxM = 3*time.Second, 150
		s.Shows.Tick = float64(game.StartTick - 1)
		p.CheckLayout("on the grid", "Rescue")
		s.Shows.Tick = float64(game.StartTick + game.Ticks(60))
		for _, car := range s.Shows.Mine {
			mine := &s.Shows.Confirmed.Cars[car]
			for mine.LapStartMS, mine.LastLapMS = 59_000, 599_999; s.Shows.Race.LapsDone(mine) < game.MaxLaps-1; {
				mine.Gates++
			}
			s.Shows.Cars[car].Heading += math.Pi
		}
		p.CheckLayout("a lap done the wrong way", "Lap 98")
		s.Shows.Covered = true
		s.Shows.Late = slices.Repeat([]client.Lateness{{Tolled: true}}, c.seats)
		p.CheckLayout("a toll", "Throttle limited")
		s.Shows.Silence = time.Second
		p.CheckLayout("a stall", "Link down")
		s.Shows.Silence = 12 * time.Second
		p.CheckLayout("cut off", "no word for 12 s")
		p.Press(widget.Back)
		p.CheckLayout("the menu", "Network graph")
	}
}

func TestLapDeltasCompareWithTheBestLapSoFar(t *testing.T) {
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{autopilot: true})
	car := func() *game.Car { return &v.Game().Frame.Confirmed.Cars[0] }
	lap := func() (last string) {
		for before := car().LapStartMS; car().LapStartMS == before; v.run(100 * time.Millisecond) {
			last = v.Text()
		}
		return last
	}
	if text := lap(); strings.Contains(text, "THIS LAP") {
		t.Errorf("the first lap is compared with something: %s", text)
	}
	first := car().LastLapMS
	v.mustSee(t, "Lap 1   "+timetext.Millis(int(first)))
	live := regexp.MustCompile(`−(\d+\.\d\d) THIS LAP`).FindStringSubmatch(lap())
	gained := int(first - car().LastLapMS)
	if live == nil || gained <= 0 {
		t.Fatalf("a flying lap gained %d ms, and its live delta was %q", gained, live)
	}
	if seconds, _ := strconv.ParseFloat(live[1], 64); math.Abs(seconds-float64(gained)/1000) > 0.03 {
		t.Errorf("just before the line the delta was %s s, and the lap gained %d ms", live[1], gained)
	}
	v.mustSee(t, "Lap 2   "+timetext.Millis(int(car().LastLapMS))+" −"+hud.Gap(gained)[1:])
}

func TestATestingGhostShowsItsPathDownTheRoad(t *testing.T) {
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{autopilot: true, adjust: func(s *serverrace.Settings) { s.Ghosts.Mode = spg.Testing }})
	paths := 0
	for range 200 {
		v.run(100 * time.Millisecond)
		for _, ghost := range v.Scene.Cars[1:] {
			if ghost.Speed() < 10 {
				continue
			}
			paths++
			end := ghost.Path[len(ghost.Path)-1]
			aheadS := v.Game().Frame.Race.Course.Gap(ghost.Along, end.Along) / ghost.Speed()
			if ghost.Path[0].Pos.Dist(ghost.Pos) > 3 || aheadS < 0.8 || aheadS > 3 || end.WallHits > ghost.WallHits {
				t.Fatalf("a path from %v to %v reaches %.1f s ahead, and hits %d walls", ghost.Pos, end.Pos, aheadS, end.WallHits-ghost.WallHits)
			}
		}
	}
	if paths == 0 {
		t.Error("no ghost was seen")
	}
}

func TestAPlayerWhoseLinkDropsIsToldWhatBecomesOfTheirDriving(t *testing.T) {
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{autopilot: true, link: linksim.Conditions{Delay: 40 * time.Millisecond}})
	v.draw(uitest.FrameTime, device.State{ToggleGraph: true})
	v.run(5 * time.Second)
	if v.Sees("Your ghost") {
		t.Errorf("on a sound link: %s", v.Text())
	}
	v.mustSee(t, "LOSS 0%", "CORRECTIONS 0", "GHOST TIME 0.0 s")
	v.link.Blackout(1500 * time.Millisecond)
	v.run(time.Second)
	v.mustSee(t, "Link down · keep driving")

	blind := hud.View{Frame: &v.Game().Frame, Blind: true}
	v.Form.Marks = nil
	v.Screen().(*race.Screen).HUD.Draw(v.Form.Sheet, v.Form.Bounds, &blind, v.Locate)
	if text := strings.ToLower(v.Text()); regexp.MustCompile("ghost|server|ping|loss|link").MatchString(text) {
		t.Errorf("a field test's participant reads: %s", text)
	}

	v.run(1500 * time.Millisecond)
	v.mustSee(t, "Link back · 1.", "RESTORED 1.", "GHOST TIME 0.0 s", "CORRECTIONS 0")
	v.run(3 * time.Second)
	if v.Sees("Link") || v.Sees("Your ghost") {
		t.Errorf("long after the outage: %s", v.Text())
	}
	v.link.Blackout(12 * time.Second)
	v.run(11500 * time.Millisecond)
	v.mustSee(t, "no word for 11 s", "roadside")
}

func TestAPlayerWhoseLateInputsAreDiscardedIsToldThatTheirGhostDrove(t *testing.T) {
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{autopilot: true, adjust: discardLateInputs})
	v.draw(uitest.FrameTime, device.State{ToggleGraph: true})
	v.run(5 * time.Second)
	v.link.Blackout(1500 * time.Millisecond)
	v.run(2500 * time.Millisecond)
	v.mustSee(t, "Your ghost drove for 1.", "GHOST TIME 1.", "RESTORED 0.0 s")
	if v.Sees("CORRECTIONS 0") {
		t.Errorf("the ghost's driving was no correction: %s", v.Text())
	}
}

func TestTheNetworkGraphStaysFromRaceToRace(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	plain := p.Text()
	p.Frame(device.State{ToggleGraph: true})
	graphed := p.Text()
	s.StartRace(p.Launcher.Race.Course)
	p.Wait(uitest.FrameTime)
	if graphed == plain || p.Text() != graphed {
		t.Errorf("the next race reads %q, and not %q", p.Text(), graphed)
	}
}

func TestTheNetworkGraphMeasuresAKnownLink(t *testing.T) {
	const delay = 60 * time.Millisecond
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{
		autopilot: true, link: linksim.Conditions{Delay: delay, Duplicate: 0.1, Reorder: 0.1}, adjust: func(s *serverrace.Settings) { s.Laps = 9 },
	})
	stats := &v.Game().Frame.Stats
	v.run(11 * time.Second)
	if stats.Total().Lost > 1 { // the newest may be on its way still
		t.Errorf("duplicates and reordering count as loss: %+v", stats.Total())
	}

	v.link.SetConditions(linksim.Conditions{Delay: delay})
	v.run(11 * time.Second)
	if total := stats.Total(); (total.RTT-2*delay).Abs() > 5*time.Millisecond || total.Lost+total.Corrections > 0 || total.Ghost > 0 {
		t.Errorf("a sound link of %v each way gives %+v", delay, total)
	}
	v.link.Blackout(2 * time.Second)
	v.run(time.Second)
	if stats[len(stats)-2].Loss() != 1 {
		t.Errorf("an outage does not show while it lasts: %+v", stats[len(stats)-2])
	}
	v.run(3 * time.Second)
	total := stats.Total()
	if math.Abs(total.Loss()-0.2) > 0.02 || (total.Restored-2*time.Second).Abs() > 200*time.Millisecond || total.Ghost > 0 || total.Corrections > 0 {
		t.Errorf("an outage of 2 s in 10 gives %+v", total)
	}
	if during, after := stats[len(stats)-12], stats[len(stats)-3]; during.Restored == 0 || after.Restored > 0 {
		t.Errorf("the restored time is misplaced: %+v during the outage, and %+v after", during, after)
	}

	const loss, spans = 0.15, 15
	v.link.SetConditions(linksim.Conditions{Delay: delay, Loss: loss})
	mean := 0.0
	for range spans {
		v.pass(10 * time.Second)
		v.draw(uitest.FrameTime, device.State{})
		total = stats.Total()
		mean += total.Loss() / spans
	}
	if math.Abs(mean-loss) > 0.04 {
		t.Errorf("a loss of %v is measured as %.3f", loss, mean)
	}
}

func BenchmarkGhostPath(b *testing.B) {
	s := &uitest.Stub{}
	s.StartRace(serverrace.DefaultSettings().Course)
	ghost := wire.Ghost{Car: s.Shows.Cars[0]}
	var paths race.GhostPaths
	b.ReportAllocs()
	for b.Loop() {
		paths.Of(&s.Shows, &ghost)
	}
}

// watchedStub notes the cars that a session is told to watch.
type watchedStub struct {
	*uitest.Stub
	told []int
}

func (s *watchedStub) Watch(car int) { s.told = append(s.told, car) }

func TestTheSessionIsToldOnceOfEachCarThatASpectatorFollows(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := &watchedStub{Stub: p.Crowd()}
	p.Game().Session = s
	s.StartRace(p.Launcher.Race.Course)
	s.Shows.Mine = nil
	p.Wait(shell.IgnoreAfterRace)
	p.Press(widget.Left)
	p.Wait(shell.IgnoreAfterRace)
	if !slices.Equal(s.told, []int{0, game.MaxCars - 1}) {
		t.Errorf("told of %v", s.told)
	}
}

func TestLapsRankAndFinishComeFromTheServerAlone(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	predicted := &s.Shows.Cars[s.Shows.Mine[0]]
	predicted.Gates, predicted.FinishMS = 1e6, 59_000
	p.Wait(uitest.FrameTime)
	if !p.Sees("POSITION 64 /64 LAP 1 /99") || p.Sees("WINNER") {
		t.Errorf("a predicted win shows as: %s", p.Text())
	}
	s.Shows.Confirmed.Cars[s.Shows.Mine[0]] = *predicted
	p.Wait(uitest.FrameTime)
	if !p.Sees("POSITION 1 /64 LAP 99 /99") || !p.Sees("WINNER") || !p.Sees("ends in 92 s") {
		t.Errorf("a confirmed win shows as: %s", p.Text())
	}
}

func TestARivalsGhostLeavesNoMark(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	before := slices.Clone(p.Form.Marks)
	for i := range game.MaxCars - 1 {
		s.Shows.Cars[i].Ghosted, s.Shows.Confirmed.Cars[i].Ghosted = true, true
	}
	p.Wait(uitest.FrameTime)
	if !slices.Equal(before, p.Form.Marks) {
		t.Errorf("the display changed to: %s", p.Text())
	}
}

func TestANetworkRaceIsNotPausedAndSaysSo(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	p.Press(widget.Back)
	p.Frame(device.State{Driving: device.Brake})
	if input, _ := p.Drivers[0].Drive(nil); input != (game.Input{}) {
		t.Errorf("working the menu drove the car: %+v", input)
	}
	if !p.Sees("The race goes on") || len(s.Requests) > 0 {
		t.Errorf("asked %s, and shows: %s", s.Asked(), p.Text())
	}
	s.Says.Lobby.Leader++
	p.Wait(uitest.FrameTime)
	if p.Sees("Abort") {
		t.Error("a guest is offered the leader's abort")
	}
}

func TestAWatcherSwitchesCar(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	s.StartRace(p.Launcher.Race.Course)
	s.Shows.Mine, s.Shows.Entrants[1].Name = nil, "Second"
	p.Wait(uitest.FrameTime)
	p.Press(widget.Right)
	if !p.Sees("Watching Second") {
		t.Errorf("the screen reads: %s", p.Text())
	}
}

func TestARaceIsHeardUntilPausedButNotItsGhostsOrItsKeys(t *testing.T) {
	record := func(ghost bool, key widget.Keys) []byte {
		p := uitest.New(t, uitest.Options{})
		game, s := p.InRace(), p.Speakers()
		game.Shows.Mine = []int{0}
		p.Screen().(*race.Screen).Followed = 0
		game.Shows.Ghosts = nil
		if ghost {
			game.Shows.Ghosts = []wire.Ghost{{Car: game.Shows.Cars[0]}}
		}
		samples := p.Hear(s, key)
		if car := &game.Shows.Cars[0]; p.Scene.Right(car, p.Size).Dot(car.Nose().Right()) < 0.9 {
			t.Error("the speakers are not on the car's left and right")
		}
		game.Shows.Paused = true
		p.Hear(s, 0)
		if !uitest.Silent(p.Hear(s, 0)) {
			t.Error("a paused race is heard")
		}
		return samples
	}
	if plain := record(false, 0); uitest.Silent(plain) || !slices.Equal(plain, record(true, widget.Up)) {
		t.Error("the race is silent, or a ghost or a driving key is heard")
	}
}

func TestInSplitScreenBothPlayersListen(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	game := p.Crowd()
	game.StartRace(p.Launcher.Race.Course)
	game.Shows.Mine = []int{3, 9}
	p.Wait(2 * uitest.FrameTime)
	p.Frame(device.State{Seats: [device.Seats]device.SeatInput{1: {Driving: device.Throttle}}})
	m := p.Heard()
	if m.Followed != 3 || m.Revving || len(m.Others) != 1 || m.Others[0].Followed != 9 || !m.Others[0].Revving {
		t.Errorf("the listeners are %+v and %+v", m.Listener, m.Others)
	}
	p.Screen().(*race.Screen).Second().SwitchCar(&game.Shows, 1)
	if heard, watched := p.Heard().Others[0].Followed, p.Screen().(*race.Screen).Second().Followed; heard != watched || heard == 9 {
		t.Errorf("the second player watches car %d, and hears car %d", watched, heard)
	}
	if uitest.Silent(p.Hear(p.Speakers(), 0)) {
		t.Error("it is silent")
	}
}
