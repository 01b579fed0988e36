package ui

import (
	"errors"
	"image"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/discovery"
	"ghostline/net/wire"
	"ghostline/ui/internal/widget"
)

func TestNoScreenClipsOrOverlapsItsText(t *testing.T) {
	p := newPlayer(t, Options{})
	check := p.checkLayout
	check("menu", "Full screen")
	p.show(newHosting(p.app))
	check("host", "let Ghostline through.")

	l := &lan{}
	j := p.openJoining(l)
	check("join, empty", "Looking for games")
	for range 9 {
		l.hosts = append(l.hosts, discovery.Host{
			Info: discovery.Info{Name: strings.Repeat("W", 64), Track: strings.Repeat("W", 64), Password: true},
			Addr: netip.MustParseAddrPort("192.0.2.1:7777"),
		})
	}
	j.failed(errors.New(strings.Repeat("a long cause, ", 15) + "and its remedy"))
	j.needsPassword = true
	check("join", "and its remedy.")

	s := p.crowd()
	check("lobby", "Start without the idle")
	s.status.Lobby.StartsInS = 30
	check("lobby, counting", "Starts in 30 s")
	s.status.Lobby.Players[0].Second = wire.Profile{Name: longName, Colour: 15}
	s.status.Lobby.Choice.Rounds, s.status.Lobby.Choice.Driver = wire.MaxRounds, "learned:smooth"
	check("lobby, two seats", "P2’s car")
	s.status.Lobby.Solo = true
	check("solo setup, two seats", "Start the championship")
	s.status.Lobby.Players[0].Second, s.status.Lobby.Choice.Rounds = wire.Profile{}, 0
	check("solo setup", "Start the race")

	s.startRace(p.options.Race.Course)
	s.frame.Ghosts = []wire.Ghost{{Of: game.MaxCars - 1, Car: s.frame.Cars[game.MaxCars-1], ErrorM: 12.34}}
	check("race", "ghost 12.3 m")
	s.status.Moves++
	p.wait(frameTime)
	p.checkLayout("a new host", "has taken over")
	for _, m := range p.form.Marks {
		if strip := p.form.Marks[len(p.form.Marks)-2].Area; m.Area.Y > strip.Y+strip.H/2 && m.Area.Y < strip.Y+strip.H {
			t.Errorf("the news of a new host covers %+v", m)
		}
	}
	mine := &s.frame.Confirmed.Cars[game.MaxCars-1]
	for mine.LapStartMS = 59_000; s.frame.Race.LapsDone(mine) < game.MaxLaps-1; {
		mine.Gates++
	}
	check("final lap", "FINAL LAP")
	s.frame.Cars[game.MaxCars-1].Heading += math.Pi
	s.frame.Silence = 3 * time.Second
	check("wrong way", "WRONG WAY")
	s.frame.Silence, s.frame.Tick = 0, float64(game.Ticks(5000))
	for i := range s.frame.Confirmed.Cars {
		car := &s.frame.Confirmed.Cars[i]
		car.Gates, car.FinishMS, car.LastLapMS = 1e6, int32(5e6+i), 599999
	}
	check("finished", "64th PLACE")
	p.wait(afterRaceDeaf)
	p.press(widget.Back)
	check("pause", "Restart")
	s.endRace()
	check("results, counting", "starts in 30 s")
	s.status.Lobby.StartsInS = 0
	check("results", "98 laps done")
	s.status.Last.Mine = []int{0, 1}
	s.status.Races++
	check("results of two players", "2nd")
}

func TestNoChampionshipScreenClipsOrOverlapsItsText(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.crowd()
	s.championship(wire.MaxRounds - 1)
	p.checkLayout("lobby", "Round 6 of 6")
	p.click("Abandon")
	p.checkLayout("lobby, abandoning", "Lose all points?")
	p.click("Standings")
	p.checkLayout("standings", "Downtown")
	s.championship(wire.MaxRounds)
	p.checkLayout("champion", "You are the champion!")
	s.status.Lobby.You++
	p.checkLayout("another champion", "is the champion!")
}

func TestNoReplayScreenClipsOrOverlapsItsText(t *testing.T) {
	p := newPlayer(t, Options{Home: t.TempDir()})
	p.show(&replays{})
	p.awaits("No replays yet")
	p.checkLayout("replays, empty", "No replays yet")

	r := recorded(40, longName) // more cars than the order has rows
	p.keep(strings.Repeat("W", 100), r.Encode())
	p.keep("race-20260928-101500.000", []byte("junk"))
	p.show(&replays{})
	p.awaits("Cannot be played")
	p.click("Cannot be played")
	p.awaits("not a Ghostline replay")
	p.checkLayout("replays", "FILE'.")

	v := newViewer(r, &replays{})
	v.followed, v.tick, v.paused, v.speedPower = 1, ghostFrom+10, true, slowestPower
	p.show(v)
	p.checkLayout("viewer", "Ghost driving")
	v.tick = v.last
	p.checkLayout("viewer, at the end", "Watch again")
}

func (p *player) checkLayout(screen, expected string) {
	p.t.Helper()
	for _, p.windowSize = range []image.Point{{640, 480}, {800, 600}, {1280, 720}, {1366, 768}, {1920, 1080}, {600, 900}, {3440, 1440}} {
		p.wait(2 * frameTime)
		if !p.sees(expected) {
			p.t.Errorf("%s at %v lacks %q: %s", screen, p.windowSize, expected, p.text())
		}
		checkMarks(p, screen)
	}
}

func checkMarks(p *player, screen string) {
	p.t.Helper()
	for i, m := range p.form.Marks {
		if !p.form.Bounds.Inset(-0.01, -0.01).Holds(m.Area) {
			p.t.Errorf("%s at %v: %q at %v leaves the window", screen, p.windowSize, m.Text, m.Area)
		}
		if m.Text == "" {
			continue
		}
		// Only people's own words may be cut short.
		if strings.HasSuffix(m.Text, "…") && !strings.Contains(m.Text, "WWW") && m.Text != "Looking for games…" {
			p.t.Errorf("%s at %v: %q is cut short", screen, p.windowSize, m.Text)
		}
		for _, other := range p.form.Marks[:i] {
			if other.Text != "" && other.Area.Overlaps(m.Area.Inset(0.01, -1)) {
				p.t.Errorf("%s at %v: %q overlaps %q", screen, p.windowSize, m.Text, other.Text)
			}
		}
	}
}

func TestAScaledMonitorGetsAllItsPixels(t *testing.T) {
	if got := physicalSize(1280, 720, 1.25); got != image.Pt(1600, 900) {
		t.Errorf("1280x720 at 125%% is drawn at %v", got)
	}
}
