package trackreport

import (
	"strings"
	"testing"

	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/screens/replays"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// openReport shows the report on a short, narrow road with one corner. Leaving it shows a label.
func openReport(p *uitest.Player) *reportScreen {
	p.T.Helper()
	name := strings.Repeat("W", 60)
	track := tracks.Track{Name: name, Segments: []tracks.Segment{tracks.StraightTile(250), tracks.TurnTile(120, 15), tracks.StraightTile(150)}}
	for i := range track.Segments {
		s := &track.Segments[i]
		s.Name, s.WidthM, s.EndWidthM = name, 9, 9
	}
	course, err := tracks.Compile(track)
	if err != nil {
		p.T.Fatal(err)
	}
	s := New(course, uitest.Label("The editor"))
	p.Show(s)
	p.Wait(uitest.FrameTime)
	return s.(*reportScreen)
}

func TestNoPartOfTheReportClipsOrOverlapsItsText(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := openReport(p)
	p.Awaits("MEAN SPEED")
	s.report.Notice = "32 of 32 cars did not finish, and the gaps leave them out. The worst place is Turn 1 (" + strings.Repeat("W", 60) + ")."
	for _, expected := range []string{"First to last", "For more overtakes", "Turn 1", "Wall hits", "Race 1, lap 1"} {
		p.CheckLayout("report", expected)
		p.Press(widget.Right)
	}
	for _, heat := range s.report.HeatMaps {
		p.CheckLayout("heat map", heat.High+" "+heat.Unit)
		p.Form.Focus("map")
		p.Press(widget.Right)
	}
}

func TestAnEventPlaysFromJustBeforeItAndLeadsBackToTheReport(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := openReport(p)
	p.Awaits("MEAN SPEED")
	watches := func(e *trackstats.Event) {
		t.Helper()
		p.Awaits("POSITION")
		v := p.Screen().(*replays.Viewer)
		if lead := float64(e.Tick) - v.Tick; v.Replay() != s.report.Replays[e.Race] || v.Followed != e.Car || lead <= 0 || lead > trackstats.LeadInTicks {
			t.Errorf("%+v is shown from tick %.0f, following car %d", *e, v.Tick, v.Followed)
		}
		p.Press(widget.Back)
		if p.Screen() != s {
			t.Fatalf("leaving the replay shows: %s", p.Text())
		}
	}

	p.Click("Events")
	p.Press(widget.Down, widget.Down, widget.Accept)
	watches(&s.report.Events[1])
	p.Press(widget.Up, widget.Accept) // the list still has the focus
	watches(&s.report.Events[0])

	last := &s.report.Events[len(s.report.Events)-1]
	p.Frame(device.State{Input: widget.Input{Pointer: s.onTimeline(last.Race, last.Tick).Scale(p.Form.Scale()), Click: true}})
	watches(last)

	p.Press(widget.Back)
	if !p.Sees("The editor") {
		t.Errorf("leaving the report shows: %s", p.Text())
	}
}

func TestTheReportCanBeLeftBeforeItsRacesEnd(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	openReport(p)
	p.Press(widget.Back)
	if !p.Sees("The editor") {
		t.Errorf("the screen reads: %s", p.Text())
	}
}
