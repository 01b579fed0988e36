package timetrial

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/timetext"
	"ghostline/net/client"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// lapper is a player in a time trial, whose server is a stub that a scripted driver steps.
type lapper struct {
	*uitest.Player
	mode *timeTrial
	stub *uitest.Stub
}

func openList(t *testing.T, options uitest.Options) (*uitest.Player, *trackList) {
	t.Helper()
	half := append([]tracks.Segment{tracks.StraightTile(60)}, slices.Repeat([]tracks.Segment{tracks.TurnTile(30, 30)}, 6)...)
	course, err := tracks.Compile(tracks.Track{Name: "oval", Closed: true, Segments: slices.Repeat(half, 2)})
	if err != nil {
		t.Fatal(err)
	}
	p := uitest.New(t, options)
	p.Launcher.Race.Course = course
	s := newList(p.Launcher)
	p.Show(s)
	p.Awaits("Silver")
	return p, s
}

func newLapper(t *testing.T, options uitest.Options, laps int) *lapper {
	t.Helper()
	p, list := openList(t, options)
	race := game.NewRace(list.rows[0].Course, laps)
	s := &uitest.Stub{Shows: client.Frame{Race: race, Mine: []int{0}, Entrants: make([]game.Entrant, 1), Confirmed: *race.Grid(1)}}
	s.Shows.Cars, s.Says.Phase, s.Says.Lobby.Solo = s.Shows.Confirmed.Cars, client.InRace, true
	mode := &timeTrial{list: list, row: list.rows[0], world: scene.NewWorld(race.Course)}
	p.Enter(s, connect.Plan{Mode: mode})
	p.Wait(uitest.FrameTime)
	return &lapper{p, mode, s}
}

// lap drives to the line, with a frame for every fifth tick.
func (p *lapper) lap(skill string, rescue bool) {
	p.T.Helper()
	race, state := p.stub.Shows.Race, &p.stub.Shows.Confirmed
	bot, err := driver.New("scripted:"+skill, driver.Seat{Race: race})
	if err != nil {
		p.T.Fatal(err)
	}
	for laps, from := p.mode.laps, state.Tick; p.mode.laps == laps; p.Wait(uitest.FrameTime) {
		for range 5 {
			input, _ := bot.Drive(state)
			input.Rescue = rescue && state.Tick == from+100
			race.Step(state, []game.Control{{Input: input}})
		}
		p.stub.Shows.Tick = float64(state.Tick)
		if race.Over(state) {
			p.stub.Says.Last.Result = new(race.Result(state, p.stub.Shows.Entrants))
			p.stub.Says.Phase, p.stub.Says.Races = client.InLobby, 1
		}
	}
}

func TestARecordIsCelebratedChasedAndThereNextTime(t *testing.T) {
	options := uitest.Options{Home: t.TempDir(), Name: uitest.LongName}
	p := newLapper(t, options, game.MaxLaps)
	p.CheckLayout("trial, on the grid", "BRONZE")
	p.lap("easy", false)
	p.CheckLayout("trial, first record", "to bronze")
	p.lap("medium", false)
	first := p.mode.rival(laptime.Flying)
	p.lap("hard", false)
	record := p.mode.rival(laptime.Flying)
	if record.MS() >= first.MS() || record.MS() != int(p.stub.Shows.Confirmed.Cars[0].LastLapMS) {
		t.Errorf("after laps of %d and %d ms, the pace car's is %d", first.MS(), p.stub.Shows.Confirmed.Cars[0].LastLapMS, record.MS())
	}
	if cars := p.Scene.Cars; len(cars) != 1 || !p.Sees(bestMark) || !p.Sees("LAP 4") || p.Sees("POSITION") || p.Sees("/99") {
		t.Errorf("%d cars are drawn on one spot of the line, and the screen reads: %s", len(cars), p.Text())
	}
	own := &p.stub.Shows.Cars[0]
	line := own.Pos
	own.Pos.X += 2 * game.CarLengthM
	p.Wait(uitest.FrameTime)
	if len(p.Scene.Cars) != 2 || !p.Scene.Cars[1].Ghost || p.Scene.Cars[1].Pos.Dist(line) > 3 {
		t.Errorf("with the player out of its way, the pace car is not at the line: %+v", p.Scene.Cars)
	}
	own.Pos = line
	p.CheckLayout("trial, record", "NEW RECORD")

	p.Jobs.Wait() // another window sees it while this one is still driving
	next, _ := openList(t, options)
	next.CheckLayout("trials", "YOUR RECORD "+timetext.Millis(record.MS()))

	p.lap("hard", true)
	p.CheckLayout("trial, rescued", "Not counted: rescued")
	p.Press(widget.Back)
	p.CheckLayout("trial, paused", "Restart")
	p.Click("Settings")
	p.Press(widget.Back)
	p.Click("End the trial")
	p.CheckLayout("trial, summary", "BEST LAP "+timetext.Millis(record.MS()))
}

func TestBackspaceRestartsATrialUnlessItIsBound(t *testing.T) {
	p := newLapper(t, uitest.Options{}, game.MaxLaps)
	p.stub.Shows.Confirmed.Tick = game.StartTick + 1
	if err := p.Settings.Keys.Bind(device.ActionOf(0, device.Brake), ebiten.KeyBackspace); err != nil {
		t.Fatal(err)
	}
	p.Press(widget.Backspace)
	if p.Game().Restarting || p.Sees("Backspace Restart") {
		t.Errorf("the brake restarts, or is said to: %s", p.Text())
	}
	p.Settings.Keys = device.Bindings{}
	p.Press(widget.Backspace)
	if !p.Game().Restarting {
		t.Error("a free Backspace does not restart")
	}
}

func TestTheAutopilotSetsNoRecordAndTheLastLapEndsTheTrial(t *testing.T) {
	home := t.TempDir()
	p := newLapper(t, uitest.Options{Home: home, Autopilot: true}, 1)
	p.CheckLayout("trial, autopilot", "NOT COUNTED Autopilot")
	p.lap("hard", false)
	p.CheckLayout("trial, ended", "Not counted: autopilot")
	p.Close()
	if _, err := os.Stat(filepath.Join(home, laptime.FileName)); err == nil || p.mode.row.boards[laptime.Standing].Record != nil {
		t.Error("a record was kept")
	}
}

func TestATrialRunsAloneOnTheSoloServerAndRestarts(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, laptime.FileName), []byte("these are not records"), 0o600); err != nil {
		t.Fatal(err)
	}
	p, _ := openList(t, uitest.Options{Home: home})
	p.Launcher.Race.Rounds = 3
	p.Awaits("was damaged")
	p.Press(widget.Accept)
	p.Awaits("STANDING START 0:00.000")
	first := p.Game().Race
	if first.Course.Track.Name != "oval" || len(p.Game().Frame.Entrants) != 1 {
		t.Errorf("%d cars on %s", len(p.Game().Frame.Entrants), first.Course.Track.Name)
	}
	if room := p.Game().Status.Lobby; room.Choice.Rounds > 1 || room.Championship != nil {
		t.Errorf("the command line's championship came along: %+v", room.Choice)
	}
	p.Press(widget.Back)
	p.Click("Restart")
	p.Until("another start", func() bool { return p.Game().Race != first && p.Sees("STANDING START 0:00.000") })
	p.Press(widget.Back)
	p.Click("End the trial")
	p.Awaits("TARGETS")
	if p.Game() != nil {
		t.Error("the server still runs")
	}
}

func TestATimeTrialKeepsRecordsForEachNumber(t *testing.T) {
	home := t.TempDir()
	second, err := generatedRow(lookup.Rally, 2)
	if err != nil {
		t.Fatal(err)
	}
	lap := &laptime.Lap{Name: shell.DefaultName, Splits: laptime.Splits{40_000, 41_000, 42_345}, Set: time.Now()}
	if err := laptime.NewStore(home, func(error) {}).Save(second.in(game.Rally).key, lap); err != nil {
		t.Fatal(err)
	}
	p := uitest.New(t, uitest.Options{Home: home})
	p.Show(newList(p.Launcher))
	p.Awaits("Parkland")
	p.Press(widget.End)
	p.Click("Rally stage")
	p.CheckLayout("stage 1", "None yet")
	p.Press(widget.Right)
	p.Awaits("2:03.345")
	p.CheckLayout("stage 2", fmt.Sprintf("%.2f km", second.Course.LengthM/1000))
}

func TestEachClassHasItsOwnRecordsAndTargetsAndStagesStartOnRally(t *testing.T) {
	options := uitest.Options{Home: t.TempDir()}
	driver := newLapper(t, options, game.MaxLaps)
	driver.lap("hard", false)
	driver.Jobs.Wait()

	p, list := openList(t, options)
	classic := list.rows[0]
	p.Press(widget.Right)
	p.Until("the rally car's targets", func() bool { return list.fresh && list.rows[0].targets.Load() != nil })
	p.CheckLayout("list, in another class", game.Rally.Summary[:12])
	rally := list.rows[0]
	gold := func(v *trackRow) int { return v.targets.Load()[laptime.Standing][laptime.Gold].MS() }
	if rally.class != game.Rally || rally.boards[laptime.Standing].Record != nil || gold(rally) == gold(classic) {
		t.Errorf("in %s, the record is %v and gold %d ms", rally.class.Name, rally.boards[laptime.Standing].Record, gold(rally))
	}
	p.Press(widget.Left)
	p.Until("the classic record", func() bool { return list.fresh && list.rows[0].boards[laptime.Standing].Record != nil })
	for _, v := range list.rows {
		if stage := !v.Course.Track.Closed; (v.class == game.Rally) != stage {
			t.Errorf("%s is in %s", v.Course.Track.Name, v.class.Name)
		}
	}
	p.Press(widget.Left)
	p.Until("the list", func() bool { return list.fresh })
	p.Click("Drive")
	p.Until("the race", func() bool { return p.Game() != nil && p.Game().Frame.Race != nil })
	if class := p.Game().Frame.Race.Class; class != game.Formula {
		t.Errorf("the trial is in %s", class.Name)
	}
}
