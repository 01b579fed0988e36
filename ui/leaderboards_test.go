package ui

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
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

// setRecord puts one lap of a track that no window has at the top of the board. A forged one leaps ahead once.
func (h *fakeHall) setRecord(t *testing.T, forged bool) {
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
		if race.Step(state, controls); forged && state.Tick == game.StartTick+50 {
			state.Cars[1].Pos.X++
		}
	}
	h.with(func() {
		h.record = wire.Record{Replay: r.Encode(), Car: 1, Lap: 1}
		h.board.Rows = []wire.BoardRow{{Rank: 1, Name: "Holder", TimeS: float64(state.Cars[1].BestLapMS) / 1000, Record: 1}}
	})
}

func openBoard(t *testing.T, h *fakeHall, home string) *player {
	t.Helper()
	p, _ := browse(t, h, Options{Home: home})
	p.click("Standings")
	p.awaits("Oval")
	p.click("Oval")
	p.awaits(raceRecordLabel)
	return p
}

// awaitsChase waits for a trial against the holder, whose ghost starts from another place on the grid.
func (p *player) awaitsChase() {
	p.t.Helper()
	p.awaits("HOLDER")
	if name := p.party.frame.Race.Course.Track.Name; name != "oval" || !slices.ContainsFunc(p.stage.cars, func(c render.Car) bool { return c.Ghost }) {
		p.t.Errorf("on %s, with %+v", name, p.stage.cars)
	}
}

func TestARecordIsWatchedAndRacedAndThenRacedOffline(t *testing.T) {
	h, home := newFakeHall(), t.TempDir()
	h.setRecord(t, false)
	p := openBoard(t, h, home)
	p.click("Watch")
	p.until("the viewer", func() bool { v, ok := p.screen.(*viewer); return ok && v.followed == 1 })
	p.press(widget.Back)
	p.click(raceRecordLabel)
	p.awaitsChase()
	p.press(widget.Back)
	p.click("End the trial")
	p.awaits(raceRecordLabel)
	p.close()

	p = newPlayer(t, Options{Home: home})
	p.show(newTrials(p.app))
	p.awaits("Drive")
	p.until("the list", func() bool { return p.sees("Parkland") })
	p.press(widget.End)
	p.checkLayout("a kept record", "vs Holder")
	p.press(widget.Accept)
	p.awaitsChase()
}

func TestAFalseRecordIsRefusedAndNothingIsKept(t *testing.T) {
	h, home := newFakeHall(), t.TempDir()
	h.setRecord(t, true)
	p := openBoard(t, h, home)
	p.click(raceRecordLabel)
	p.awaits("cannot be trusted")
	p.checkLayout("a forged record", "The record was refused")

	h.with(func() { h.record.Replay = h.record.Replay[:len(h.record.Replay)/2] })
	p.click("Watch")
	p.until("another refusal", func() bool { return p.sees("The record was refused") && !p.sees("cannot be trusted") })

	p.click("Me")
	p.click(raceRecordLabel)
	p.awaits("no replay of that lap")
	p.close()
	if kept, _ := os.ReadDir(filepath.Join(home, "replays")); len(kept) > 0 {
		t.Errorf("it has kept %v", kept)
	}
}
