package ui

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/server"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

// trialist is a player in a time trial, whose server is a stub that a scripted driver steps.
type trialist struct {
	*player
	mode *timeTrial
	stub *stub
}

func openTrials(t *testing.T, options Options) (*player, *trials) {
	t.Helper()
	half := append([]tracks.Segment{tracks.StraightTile(60)}, slices.Repeat([]tracks.Segment{tracks.TurnTile(30, 30)}, 6)...)
	course, err := tracks.Compile(tracks.Track{Name: "oval", Closed: true, Segments: slices.Repeat(half, 2)})
	if err != nil {
		t.Fatal(err)
	}
	options.Race = server.DefaultSettings()
	options.Race.Course = course
	p := newPlayer(t, options)
	s := newTrials(p.app).(*trials)
	p.show(s)
	p.awaits("Silver")
	return p, s
}

func newTrialist(t *testing.T, options Options, laps int) *trialist {
	t.Helper()
	p, list := openTrials(t, options)
	race := game.NewRace(list.venues[0].course, laps)
	s := &stub{frame: client.Frame{Race: race, Mine: []int{0}, Entrants: make([]game.Entrant, 1), Confirmed: *race.Grid(1)}}
	s.frame.Cars, s.status.Phase, s.status.Lobby.Solo = s.frame.Confirmed.Cars, client.InRace, true
	mode := &timeTrial{trials: list, venue: list.venues[0], world: render.NewWorld(race.Course)}
	p.party = &party{session: s, mode: mode}
	p.wait(frameTime)
	return &trialist{p, mode, s}
}

// lap drives to the line, with a frame for every fifth tick.
func (p *trialist) lap(skill string, rescue bool) {
	p.t.Helper()
	race, state := p.stub.frame.Race, &p.stub.frame.Confirmed
	bot, err := driver.New("scripted:"+skill, driver.Seat{Race: race})
	if err != nil {
		p.t.Fatal(err)
	}
	for laps, from := p.mode.laps, state.Tick; p.mode.laps == laps; p.wait(frameTime) {
		for range 5 {
			input, _ := bot.Drive(state)
			input.Rescue = rescue && state.Tick == from+100
			race.Step(state, []game.Control{{Input: input}})
		}
		if p.stub.frame.Tick = float64(state.Tick); race.Over(state) {
			p.stub.status.Last.Result = new(race.Result(state, p.stub.frame.Entrants))
			p.stub.status.Phase, p.stub.status.Races = client.InLobby, 1
		}
	}
}

func TestARecordIsCelebratedChasedAndThereNextTime(t *testing.T) {
	options := Options{Home: t.TempDir(), Name: longName}
	p := newTrialist(t, options, game.MaxLaps)
	p.checkLayout("trial, on the grid", "BRONZE")
	p.lap("easy", false)
	p.checkLayout("trial, first record", "to bronze")
	p.lap("medium", false)
	first := p.mode.rival(trial.Flying)
	p.lap("hard", false)
	record := p.mode.rival(trial.Flying)
	if record.MS() >= first.MS() || record.MS() != int(p.stub.frame.Confirmed.Cars[0].LastLapMS) {
		t.Errorf("after laps of %d and %d ms, the ghost's is %d", first.MS(), p.stub.frame.Confirmed.Cars[0].LastLapMS, record.MS())
	}
	if cars := p.stage.cars; len(cars) != 1 || !p.sees(bestMark) || !p.sees("LAP 4") || p.sees("POSITION") || p.sees("/99") {
		t.Errorf("%d cars are drawn on one spot of the line, and the screen reads: %s", len(cars), p.text())
	}
	own := &p.stub.frame.Cars[0]
	line := own.Pos
	own.Pos.X += 2 * game.CarLengthM
	if p.wait(frameTime); len(p.stage.cars) != 2 || !p.stage.cars[1].Ghost || p.stage.cars[1].Pos.Dist(line) > 3 {
		t.Errorf("with the player out of its way, the ghost is not at the line: %+v", p.stage.cars)
	}
	own.Pos = line
	p.checkLayout("trial, record", "NEW RECORD")

	<-p.idle // another window sees it while this one is still driving
	next, _ := openTrials(t, options)
	next.checkLayout("trials", "YOUR RECORD "+hud.Clock(record.MS()))

	p.lap("hard", true)
	p.checkLayout("trial, rescued", "Not counted: rescued")
	p.press(widget.Back)
	p.checkLayout("trial, paused", "Restart")
	p.click("Settings")
	p.press(widget.Back)
	p.click("End the trial")
	p.checkLayout("trial, summary", "BEST LAP "+hud.Clock(record.MS()))
}

func TestBackspaceRestartsATrialUnlessItIsBound(t *testing.T) {
	p := newTrialist(t, Options{}, game.MaxLaps)
	p.stub.frame.Confirmed.Tick = game.StartTick + 1
	if err := p.settings.Keys.Bind(device.ActionOf(0, device.Brake), ebiten.KeyBackspace); err != nil {
		t.Fatal(err)
	}
	if p.press(widget.Backspace); p.party.restarting || p.sees("Backspace Restart") {
		t.Errorf("the brake restarts, or is said to: %s", p.text())
	}
	p.settings.Keys = device.Bindings{}
	if p.press(widget.Backspace); !p.party.restarting {
		t.Error("a free Backspace does not restart")
	}
}

func TestTheAutopilotSetsNoRecordAndTheLastLapEndsTheTrial(t *testing.T) {
	home := t.TempDir()
	p := newTrialist(t, Options{Home: home, Autopilot: true}, 1)
	p.checkLayout("trial, autopilot", "NOT COUNTED Autopilot")
	p.lap("hard", false)
	p.checkLayout("trial, ended", "Not counted: autopilot")
	p.close()
	if _, err := os.Stat(filepath.Join(home, trial.FileName)); err == nil || p.mode.venue.book[trial.Standing].Record != nil {
		t.Error("a record was kept")
	}
}

func TestATrialRunsAloneOnTheSoloServerAndRestarts(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, trial.FileName), []byte("these are not records"), 0o600); err != nil {
		t.Fatal(err)
	}
	p, _ := openTrials(t, Options{Home: home})
	p.options.Race.Rounds = 3
	p.awaits("was damaged")
	p.press(widget.Accept)
	p.awaits("STANDING START 0:00.000")
	first := p.party.race
	if first.Course.Track.Name != "oval" || len(p.party.frame.Entrants) != 1 {
		t.Errorf("%d cars on %s", len(p.party.frame.Entrants), first.Course.Track.Name)
	}
	if room := p.party.status.Lobby; room.Choice.Rounds > 1 || room.Championship != nil {
		t.Errorf("the command line's championship came along: %+v", room.Choice)
	}
	p.press(widget.Back)
	p.click("Restart")
	p.until("another start", func() bool { return p.party.race != first && p.sees("STANDING START 0:00.000") })
	p.press(widget.Back)
	p.click("End the trial")
	if p.awaits("TARGETS"); p.party != nil {
		t.Error("the server still runs")
	}
}
