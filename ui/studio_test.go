package ui

import (
	"math"
	"testing"

	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/widget"
)

func (p *player) chord(chord string) {
	p.frame(device.State{Chord: chord})
	p.settled()
}

func (p *player) settled() {
	p.until("the studio's work to end", func() bool { return p.task == nil })
	p.wait(2 * frameTime)
}

func inStudio(t *testing.T, home, track string) (*player, *studio) {
	p := newPlayer(t, Options{Start: Edit, Home: home, Track: track})
	p.wait(frameTime)
	p.settled()
	return p, p.screen.(*studio)
}

func (p *player) layTiles(digits ...int) {
	for _, digit := range digits {
		p.frame(device.State{Input: widget.Input{Digit: digit}})
	}
}

func TestATrackBuiltByKeyboardIsOfferedInAQuickRace(t *testing.T) {
	p, s := inStudio(t, t.TempDir(), "")
	p.layTiles(5, 8, 5, 8, 5, 5)
	p.chord("C")
	p.form.Focus("Width")
	p.frame(device.State{Input: widget.Input{Typed: []rune("12,5"), Digit: 5}})
	p.press(widget.Accept, widget.Back)
	if d := s.doc.Draft(); !s.meets || d.Track.Segments[d.Cursor].WidthM != 12.5 {
		t.Fatalf("the track is %+v", d)
	}
	p.chord("Ctrl+S")
	p.write("Kite")
	p.press(widget.Accept)
	p.awaits("Saved.")
	p.press(widget.Back)
	p.click(quickRaceLabel)
	p.awaits("Start the race")
	p.form.Focus("Track")
	p.press(widget.Left)
	p.until("the server to take the track", func() bool { return p.party.status.Lobby.Choice.Track == "Kite" })
	p.click("Start the race")
	p.until("the race", func() bool { return p.party.race != nil })
	if got, want := p.party.race.Course.LengthM, s.road.LengthM; got != want {
		t.Errorf("the race is on %v m of road, and the track has %v", got, want)
	}
}

func TestUnsavedWorkOutlivesACrashUntilItIsDiscarded(t *testing.T) {
	home := t.TempDir()
	p, s := inStudio(t, home, "")
	p.layTiles(5, 8, 9)
	p.wait(2 * autosaveEvery)
	<-p.idle

	again, recovered := inStudio(t, home, "")
	again.checkLayout("recovery", "never saved")
	again.click("Recover")
	if got := recovered.doc.Draft().Track; got.End() != new(s.doc.Draft().Track).End() {
		t.Fatalf("recovered %+v", got)
	}
	again.press(widget.Back)
	again.checkLayout("leaving", "not saved")
	again.click("Discard")
	<-again.idle
	if left, err := editor.Shelf(home).Leftover(); left != nil || err != nil {
		t.Errorf("after discarding, there is still %v, %v", left, err)
	}
}

func TestNoPartOfTheStudioClipsOrOverlapsItsText(t *testing.T) {
	p, s := inStudio(t, t.TempDir(), tracks.DefaultName)
	p.until("estimates", func() bool { return s.survey.known })
	s.change(p.app, func(s *tracks.Segment) { editor.Reshape(s, tracks.Spiral) })
	s.news = ""
	for tab, expected := range [...]string{"End radius", "Barrier", "Reverse the direction", "pit lane."} {
		s.tab = tab
		p.checkLayout("studio", expected)
	}
	for chord, expected := range map[string]string{"H": "Next problem", "Ctrl+O": "Built in", "Ctrl+E": "the widths.", "Ctrl+D": "TRACK NAME"} {
		p.chord(chord)
		p.checkLayout(chord, expected)
		p.press(widget.Back)
	}
}

func TestAPitMarkFollowsTheMouseAsOneStepAndOutlastsATestDrive(t *testing.T) {
	p, s := inStudio(t, "", tracks.DefaultName)
	p.click("Pits")
	p.click("None")
	was := *s.doc.Draft().Track.Pit
	p.frame(device.State{Input: widget.Input{Pointer: s.grips()[0].at, Click: true}, ButtonDown: true})
	for _, backM := range []float64{10, 20, 30} {
		at := s.view.Place(s.road.Course.At(was.EntryM - backM + 0.5).Pos)
		p.frame(device.State{Input: widget.Input{Pointer: at}, ButtonDown: backM < 30})
	}
	p.chord("T")
	p.awaits("Back to the studio")
	p.press(widget.Back)
	if got := s.doc.Draft().Track.Pit.EntryM; p.screen != screen(s) || p.party != nil || math.Abs(was.EntryM-30-got) > 1 {
		t.Fatalf("the entry went from %v to %v m, and the screen reads: %s", was.EntryM, got, p.text())
	}
	p.wait(afterRaceDeaf)
	if p.chord("Ctrl+Z"); *s.doc.Draft().Track.Pit != was {
		t.Errorf("one undo left %+v", s.doc.Draft().Track.Pit)
	}
}

func TestPitMarksThatLieCloseKeepTheirNamesApart(t *testing.T) {
	p, s := inStudio(t, "", tracks.DefaultName)
	p.click("Pits")
	p.click("None")
	s.news = ""
	s.view.ZoomAt(s.view.Area.Middle(), 0.3)
	p.checkLayout("pit marks", "Limit end")
}
