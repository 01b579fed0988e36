package studio

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/format/trackfile"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/screens/menu"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func pressChord(p *uitest.Player, chord string) {
	p.Frame(device.State{Chord: chord})
	settled(p)
}

func settled(p *uitest.Player) {
	p.Until("the studio's work to end", func() bool { return !p.Jobs.Blocked() })
	p.Wait(2 * uitest.FrameTime)
}

func inStudio(t *testing.T, home, track string) (*uitest.Player, *studio) {
	p := uitest.New(t, uitest.Options{Home: home})
	p.Menu = func() shell.Screen {
		quickRace := func() shell.Screen {
			return p.Connector.Connect(connect.Plan{Open: p.Launcher.Start(&p.Window, launch.Own{})})
		}
		return menu.New(&p.Window, menu.Entries{QuickRace: quickRace})
	}
	s, err := Open(p.Launcher, track)
	if err != nil {
		t.Fatal(err)
	}
	p.Show(s)
	p.Wait(uitest.FrameTime)
	settled(p)
	return p, p.Screen().(*studio)
}

func layTiles(p *uitest.Player, digits ...int) {
	for _, digit := range digits {
		p.Frame(device.State{Input: widget.Input{Digit: digit}})
	}
}

func TestATrackBuiltByKeyboardIsOfferedInAQuickRace(t *testing.T) {
	p, s := inStudio(t, t.TempDir(), "")
	layTiles(p, 5, 8, 5, 8, 5, 5)
	pressChord(p, "C")
	p.Form.Focus("width")
	p.Frame(device.State{Input: widget.Input{Typed: []rune("12,5"), Digit: 5}})
	p.Press(widget.Accept, widget.Back)
	if d := s.doc.Draft(); !s.meets || d.Track.Segments[d.Cursor].WidthM != 12.5 {
		t.Fatalf("the track is %+v", d)
	}
	pressChord(p, "Ctrl+S")
	p.Write("Kite")
	p.Press(widget.Accept)
	p.Awaits("Saved.")
	p.Press(widget.Back)
	p.Click("Quick race")
	p.Awaits("Start the race")
	p.Form.Focus("track")
	p.Press(widget.Left)
	p.Until("the server to take the track", func() bool { return p.Game().Status.Lobby.Choice.Track == "Kite" })
	p.Click("Start the race")
	p.Until("the race", func() bool { return p.Game().Race != nil })
	if got, want := p.Game().Race.Course.LengthM, s.road.LengthM; got != want {
		t.Errorf("the race is on %v m of road, and the track has %v", got, want)
	}
}

func TestUnsavedWorkOutlivesACrashUntilItIsDiscarded(t *testing.T) {
	home := t.TempDir()
	p, s := inStudio(t, home, "")
	layTiles(p, 5, 8, 9)
	p.Wait(2 * autosaveEvery)
	p.Jobs.Wait()

	again, recovered := inStudio(t, home, "")
	again.CheckLayout("recovery", "never saved")
	again.Click("Recover")
	if got := recovered.doc.Draft().Track; got.End() != new(s.doc.Draft().Track).End() {
		t.Fatalf("recovered %+v", got)
	}
	again.Press(widget.Back)
	again.CheckLayout("leaving", "not saved")
	again.Click("Discard")
	again.Jobs.Wait()
	if left, err := editor.Library(home).Leftover(); left != nil || err != nil {
		t.Errorf("after discarding, there is still %v, %v", left, err)
	}
}

func TestNoPartOfTheStudioClipsOrOverlapsItsText(t *testing.T) {
	p, s := inStudio(t, t.TempDir(), tracks.DefaultName)
	p.Until("estimates", func() bool { return s.analysis.known })
	s.change(&p.Window, func(s *tracks.Segment) { editor.Reshape(s, tracks.Spiral) })
	s.news = ""
	for tab, expected := range [...]string{"End radius", "Barrier", "Reverse the direction", "pit lane."} {
		s.tab = tab
		p.CheckLayout("studio", expected)
	}
	for chord, expected := range map[string]string{"H": "Next problem", "Ctrl+O": "Built in", "Ctrl+E": "the widths.", "Ctrl+D": "TRACK NAME"} {
		pressChord(p, chord)
		p.CheckLayout(chord, expected)
		p.Press(widget.Back)
	}
}

func TestAPitMarkFollowsTheMouseAsOneStepAndOutlastsATestDrive(t *testing.T) {
	p, s := inStudio(t, "", tracks.DefaultName)
	p.Click("Pits")
	p.Click("None")
	was := *s.doc.Draft().Track.Pit
	p.Frame(device.State{Input: widget.Input{Pointer: s.plan.dragPoints()[0].at, Click: true, ButtonDown: true}})
	for _, backM := range []float64{10, 20, 30} {
		at := s.view.Place(s.road.Course.At(was.EntryM - backM + 0.5).Pos)
		p.Frame(device.State{Input: widget.Input{Pointer: at, ButtonDown: backM < 30}})
	}
	pressChord(p, "T")
	p.Awaits("Back to the studio")
	p.Press(widget.Back)
	if got := s.doc.Draft().Track.Pit.EntryM; p.Screen() != shell.Screen(s) || p.Game() != nil || math.Abs(was.EntryM-30-got) > 1 {
		t.Fatalf("the entry went from %v to %v m, and the screen reads: %s", was.EntryM, got, p.Text())
	}
	p.Wait(shell.IgnoreAfterRace)
	pressChord(p, "Ctrl+Z")
	if *s.doc.Draft().Track.Pit != was {
		t.Errorf("one undo left %+v", s.doc.Draft().Track.Pit)
	}
}

func TestPitMarksThatLieCloseKeepTheirNamesApart(t *testing.T) {
	p, s := inStudio(t, "", tracks.DefaultName)
	p.Click("Pits")
	p.Click("None")
	s.news = ""
	s.view.ZoomAt(s.view.Area.Middle(), 0.3)
	p.CheckLayout("pit marks", "Limit end")
}

func TestSelectAllInAFieldLeavesTheRoadsSelectionAlone(t *testing.T) {
	p, s := inStudio(t, t.TempDir(), tracks.DefaultName)
	p.Click("Track")
	p.Click(s.doc.Draft().Track.Name)
	before := s.doc.Draft().Selection
	p.Frame(device.State{Input: widget.Input{Pressed: widget.SelectAll}, Control: true, Chord: "Ctrl+A"})
	p.Write("Kite")
	if d := s.doc.Draft(); d.Track.Name != "Kite" || d.Selection != before {
		t.Errorf("the name is %q, and the selection %v", d.Track.Name, d.Selection)
	}
}

func TestSavingAsksBeforeItDropsAFilesComments(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.json")
	written := "// my notes\n" + string(format.Encode(editor.Blank()))
	if err := os.WriteFile(path, []byte(written), 0o600); err != nil {
		t.Fatal(err)
	}
	p, s := inStudio(t, t.TempDir(), path)
	layTiles(p, 5)
	for _, answer := range []string{"Keep it", "Replace"} {
		pressChord(p, "Ctrl+S")
		if now, _ := os.ReadFile(path); string(now) != written || !p.Sees("comments") {
			t.Fatalf("before %q the file holds %.20q, and the screen reads: %s", answer, now, p.Text())
		}
		p.Click(answer)
		settled(p)
	}
	layTiles(p, 5)
	pressChord(p, "Ctrl+S")
	if saved, err := trackfile.Read(path); err != nil || len(saved.Segments) != 3 || s.doc.Unsaved() {
		t.Errorf("the save after Replace left %d segments (%v), and the screen reads: %s", len(saved.Segments), err, p.Text())
	}
}
