package browser

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/replays"
	"ghostline/ui/internal/screens/timetrial"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// setRecord puts one lap of a track that no window has at the top of the board. A forged one leaps ahead once.
func (h *fakeServer) setRecord(t *testing.T, forged bool) {
	t.Helper()
	course, err := tracks.Compile(tracks.Track{Name: "oval", Segments: []tracks.Segment{tracks.StraightTile(300)}})
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 1)
	state, controls := race.Grid(2), make([]game.Control, 2)
	r := replay.New(race, []game.Entrant{{Name: "Other"}, {Name: "Holder", Colour: 1}}, state)
	bot, err := driver.New("scripted", driver.Seat{Race: race, Car: 1})
	if err != nil {
		t.Fatal(err)
	}
	for controls[0].Throttle = game.FullPedal; !state.Cars[1].Finished(); r.Record(controls, state) {
		controls[1].Input, _ = bot.Drive(state)
		race.Step(state, controls)
		if forged && state.Tick == game.StartTick+50 {
			state.Cars[1].Pos.X++
		}
	}
	h.with(func() {
		h.record = wire.Record{Replay: r.Encode(), Car: 1, Lap: 1}
		h.board.Rows = []wire.BoardRow{{Rank: 1, Name: "Holder", TimeS: float64(state.Cars[1].BestLapMS) / 1000, Record: 1}}
	})
}

func openBoard(t *testing.T, h *fakeServer, home string) *player {
	t.Helper()
	p, _ := browse(t, h, uitest.Options{Home: home})
	p.Click("Standings")
	p.Awaits("Oval")
	p.Click("Oval")
	p.Awaits(raceRecordLabel)
	return p
}

// awaitsChase waits for a trial against the holder, whose ghost starts from another place on the grid.
func (p *player) awaitsChase() {
	p.T.Helper()
	p.Awaits("HOLDER")
	if name := p.Game().Frame.Race.Course.Track.Name; name != "oval" || !slices.ContainsFunc(p.Scene.Cars, func(c scene.Car) bool { return c.Ghost }) {
		p.T.Errorf("on %s, with %+v", name, p.Scene.Cars)
	}
}

func TestARecordIsWatchedAndRacedAndThenRacedOffline(t *testing.T) {
	h, home := newFakeServer(), t.TempDir()
	h.setRecord(t, false)
	p := openBoard(t, h, home)
	p.Click("Watch")
	p.Until("the viewer", func() bool { v, ok := p.Screen().(*replays.Viewer); return ok && v.Followed == 1 })
	p.Press(widget.Back)
	p.Click(raceRecordLabel)
	p.awaitsChase()
	p.Press(widget.Back)
	p.Click("End the trial")
	p.Awaits(raceRecordLabel)
	p.Close()

	p = newPlayer(t, uitest.Options{Home: home})
	p.Show(timetrial.New(p.Launcher))
	p.Awaits("Drive")
	p.Until("the list", func() bool { return p.Sees("Parkland") })
	p.Press(widget.End)
	p.CheckLayout("a kept record", "vs Holder")
	p.Press(widget.Accept)
	p.awaitsChase()
}

func TestAFalseRecordIsRefusedAndNothingIsKept(t *testing.T) {
	h, home := newFakeServer(), t.TempDir()
	h.setRecord(t, true)
	p := openBoard(t, h, home)
	p.Click(raceRecordLabel)
	p.Awaits("cannot be trusted")
	p.CheckLayout("a forged record", "The record was refused")

	h.with(func() { h.record.Replay = h.record.Replay[:len(h.record.Replay)/2] })
	p.Click("Watch")
	p.Until("another refusal", func() bool { return p.Sees("The record was refused") && !p.Sees("cannot be trusted") })

	p.Click("Me")
	p.Click(raceRecordLabel)
	p.Awaits("no replay of that lap")
	p.Close()
	if kept, _ := os.ReadDir(filepath.Join(home, "replays")); len(kept) > 0 {
		t.Errorf("it has kept %v", kept)
	}
}

func TestTheSelectionStaysOnItsDriverAsTheBoardChanges(t *testing.T) {
	h := newFakeServer()
	h.board = wire.Board{Rows: []wire.BoardRow{{Rank: 1, Name: "Ann", TimeS: 60}, {Rank: 2, Name: "Bo", TimeS: 61}}}
	p := openBoard(t, h, "")
	p.Click("Bo")
	h.with(func() { h.board.Rows = append([]wire.BoardRow{{Rank: 1, Name: "Cy", TimeS: 59}}, h.board.Rows...) })
	p.Awaits("Cy")
	if row := p.Screen().(*leaderboards).rows.Selected(); row != 2 {
		t.Errorf("row %d is selected in: %s", row, p.Text())
	}
}
