package studio

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// blockFile returns GeoJSON of a drive clockwise round a block of about 550 by 330 m.
func blockFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "my block.json")
	const text = `{"type":"LineString","coordinates":[[0.002,1.003],[0.005,1.003],[0.005,1],[0,1],[0,1.003],[0.002,1.003]]}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func laid(p *uitest.Player) { p.Awaits("m loop, about") }

func TestADroppedTraceIsScaledTurnedAndSaved(t *testing.T) {
	home, path := t.TempDir(), blockFile(t)
	p, s := inStudio(t, home, "")
	p.Frame(device.State{Dropped: []string{path}})
	laid(p)
	p.CheckLayout("import", "Scale to a minute a lap")
	for id, text := range map[string]string{"scale": "2", "width": "9"} {
		p.Form.Focus(id)
		p.Write(text)
		p.Press(widget.Accept)
		laid(p)
	}
	p.Click("As given")
	laid(p)
	p.Click("Use this track")
	got := s.doc.Draft().Track
	if turnDeg := geom.Degrees(got.End().Heading); math.Abs(got.Length()/3550-1) > 0.02 || got.Segments[0].WidthM != 9 || math.Abs(turnDeg+360) > 1 {
		t.Fatalf("it is %.0f m by %g m, and turns %.0f degrees", got.Length(), got.Segments[0].WidthM, turnDeg)
	}
	pressChord(p, "Ctrl+S")
	p.Press(widget.Accept)
	p.Awaits("Saved.")
	if saved := editor.Library(home).Courses(); len(saved) != 1 || saved[0].Track.Name != "my block" {
		t.Errorf("the library has %d tracks", len(saved))
	}
	if text, _ := os.ReadFile(path); !strings.Contains(string(text), "LineString") {
		t.Error("the trace was replaced")
	}
}

func TestAFileThatIsNoRoadCostsNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "photo.png")
	if err := os.WriteFile(path, []byte("\x89PNG\x00\x00\x01"), 0o600); err != nil {
		t.Fatal(err)
	}
	p, s := inStudio(t, "", "")
	layTiles(p, 5, 8)
	p.Frame(device.State{Dropped: []string{path}})
	p.Awaits("binary file")
	p.Frame(device.State{Dropped: []string{blockFile(t)}})
	laid(p)
	p.Click("Use this track")
	p.Awaits("not saved")
	p.Click("Cancel")
	if got := len(s.doc.Draft().Track.Segments); got != 3 {
		t.Errorf("%d segments are left", got)
	}
}

func TestALoopDrawnByHandTakesAMinute(t *testing.T) {
	p, s := inStudio(t, "", "")
	pressChord(p, "D")
	p.CheckLayout("drawing", "Draw a loop here")
	const steps = 150
	for i := range steps + 1 { // a figure of eight, which runs on past its start
		angle := 2.1 * math.Pi * float64(i) / steps
		at := geom.Vec{X: math.Round(900 + 600*math.Cos(angle)), Y: math.Round(700 + 300*math.Sin(2*angle))}
		p.Frame(device.State{Input: widget.Input{Pointer: at, Click: i == 0, ButtonDown: i < steps}})
	}
	laid(p)
	var lengthM, minutes, seconds int
	_, outcome, _ := strings.Cut(p.Text(), "Move it along › ")
	if _, err := fmt.Sscanf(outcome, "%d m loop, about %d:%d", &lengthM, &minutes, &seconds); err != nil || math.Abs(float64(60*minutes+seconds-60)) > 3 {
		t.Fatalf("the screen reads: %s", p.Text())
	}
	p.Press(widget.Accept)
	p.Until("the check", func() bool { return s.analysis.known })
	if !s.meets || len(s.analysis.problems) > 0 || math.Abs(s.road.LengthM-float64(lengthM)) > 1 {
		t.Errorf("closed %v, %.0f m, with %+v", s.meets, s.road.LengthM, s.analysis.problems)
	}
}

func TestAGridInABendIsMarked(t *testing.T) {
	p, s := inStudio(t, "", "")
	layTiles(p, 8, 5, 8, 2, 8, 8, 5, 5)
	pressChord(p, "C")
	checked := func() bool { return s.analysis.known && s.analysis.revision == s.shown }
	if p.Until("the check", checked); !s.meets || p.Sees("Grid in a bend") {
		t.Fatalf("the screen reads: %s", p.Text())
	}
	s.doc.Select(editor.Only(2))
	pressChord(p, "S")
	p.Awaits("Grid in a bend")
}
