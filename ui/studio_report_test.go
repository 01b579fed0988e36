package ui

import (
	"strings"
	"testing"

	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/widget"
)

// openReport shows the report on a short, narrow road with one corner. Leaving it shows a message.
func (p *player) openReport() *studioReport {
	p.t.Helper()
	name := strings.Repeat("W", 60)
	track := tracks.Track{Name: name, Segments: []tracks.Segment{tracks.StraightTile(250), tracks.TurnTile(120, 15), tracks.StraightTile(150)}}
	for i := range track.Segments {
		s := &track.Segments[i]
		s.Name, s.WidthM, s.EndWidthM = name, 9, 9
	}
	course, err := tracks.Compile(track)
	if err != nil {
		p.t.Fatal(err)
	}
	s := newStudioReport(p.app, course, &message{title: "The editor"})
	p.show(s)
	p.wait(frameTime)
	return s.(*studioReport)
}

func TestNoPartOfTheReportClipsOrOverlapsItsText(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.openReport()
	p.awaits("MEAN SPEED")
	s.report.Notice = "32 of 32 cars did not finish, and the gaps leave them out. The worst place is Turn 1 (" + strings.Repeat("W", 60) + ")."
	for _, expected := range []string{"First to last", "For more overtakes", "Turn 1", "Wall hits", "Race 1, lap 1"} {
		p.checkLayout("report", expected)
		p.press(widget.Right)
	}
	for _, heat := range s.report.HeatMaps {
		p.checkLayout("heat map", heat.High+" "+heat.Unit)
		p.form.Focus("Map")
		p.press(widget.Right)
	}
}

func TestAnEventPlaysFromJustBeforeItAndLeadsBackToTheReport(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.openReport()
	p.awaits("MEAN SPEED")
	watches := func(e *trackstats.Event) {
		t.Helper()
		p.awaits("POSITION")
		v := p.screen.(*viewer)
		if lead := float64(e.Tick) - v.tick; v.replay != s.report.Replays[e.Race] || v.followed != e.Car || lead <= 0 || lead > trackstats.LeadInTicks {
			t.Errorf("%+v is shown from tick %.0f, following car %d", *e, v.tick, v.followed)
		}
		p.press(widget.Back)
		if p.screen != s {
			t.Fatalf("leaving the replay shows: %s", p.text())
		}
	}

	p.click("Events")
	p.press(widget.Down, widget.Down, widget.Accept)
	watches(&s.report.Events[1])
	p.press(widget.Up, widget.Accept) // the list still has the focus
	watches(&s.report.Events[0])

	last := &s.report.Events[len(s.report.Events)-1]
	p.frame(device.State{Input: widget.Input{Pointer: s.onTimeline(last.Race, last.Tick).Scale(p.form.Scale()), Click: true}})
	watches(last)

	if p.press(widget.Back); !p.sees("The editor") {
		t.Errorf("leaving the report shows: %s", p.text())
	}
}

func TestTheReportCanBeLeftBeforeItsRacesEnd(t *testing.T) {
	p := newPlayer(t, Options{})
	p.openReport()
	if p.press(widget.Back); !p.sees("The editor") {
		t.Errorf("the screen reads: %s", p.text())
	}
}
