package ui

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

const (
	frameTime = 20 * time.Millisecond
	longName  = "WWWWWWWWWWWWWWWWWWWW"
)

// defaultWorld is built once, since scenery is most of what a race costs a test.
var defaultWorld = sync.OnceValue(func() *render.World { return render.NewWorld(server.DefaultSettings().Course) })

// player works an app without a display.
type player struct {
	*app
	t          *testing.T
	windowSize image.Point
}

func newPlayer(t *testing.T, options Options) *player {
	t.Helper()
	a, err := newApp(options)
	if err != nil {
		t.Fatal(err)
	}
	a.backdrop.loading = make(chan *demo) // never ready, so that no test pays for scenery that it cannot see
	a.reveal = func(string) {}
	a.scenery = func(course *tracks.Course) *render.World {
		if course.Track.Name == tracks.DefaultName {
			return defaultWorld()
		}
		return render.NewWorld(course)
	}
	t.Cleanup(a.close)
	return &player{a, t, image.Pt(defaultWidth, defaultHeight)}
}

func (p *player) frame(keys device.State) {
	keys.Now = p.now + frameTime
	p.step(keys, p.windowSize)
}

func (p *player) wait(d time.Duration) {
	for range d / frameTime {
		p.frame(device.State{})
	}
}

func (p *player) press(keys ...widget.Keys) {
	for _, key := range keys {
		p.frame(device.State{Input: widget.Input{Pressed: key}})
		p.wait(frameTime)
	}
}

func (p *player) write(text string) {
	p.frame(device.State{Input: widget.Input{Typed: []rune(text)}})
}

// find returns the pixel in the middle of the last piece of text that reads so.
func (p *player) find(text string) geom.Vec {
	p.t.Helper()
	for _, m := range slices.Backward(p.form.Marks) {
		if m.Text == text {
			return m.Area.Middle().Scale(float64(p.windowSize.X) / p.form.Bounds.W)
		}
	}
	p.t.Fatalf("nothing reads %q in: %s", text, p.text())
	return geom.Vec{}
}

func (p *player) click(text string) {
	p.t.Helper()
	p.frame(device.State{Input: widget.Input{Pointer: p.find(text), Click: true}})
	p.wait(frameTime)
}

func (p *player) text() string {
	var words []string
	for _, m := range p.form.Marks {
		if m.Text != "" {
			words = append(words, m.Text)
		}
	}
	return strings.Join(words, " ")
}

func (p *player) sees(text string) bool { return strings.Contains(p.text(), text) }

// until makes frames while real sockets do their work.
func (p *player) until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); p.wait(frameTime) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never saw %q; the screen reads: %s", what, p.text())
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func (p *player) awaits(text string) {
	p.t.Helper()
	p.until(text, func() bool { return p.sees(text) })
}

// stub is a session that says what a test tells it to.
type stub struct {
	status   client.Status
	frame    client.Frame
	requests []wire.Request
}

func (s *stub) Status() client.Status      { return s.status }
func (s *stub) Frame(f *client.Frame) bool { *f = s.frame; return true }
func (s *stub) Request(r wire.Request)     { s.requests = append(s.requests, r) }
func (s *stub) Close()                     {}

// crowd puts the player at the head of a full lobby, where everyone has the widest name.
func (p *player) crowd() *stub {
	room := wire.Lobby{
		You: 1, Leader: 1, MinPlayers: 2, Tracks: []string{tracks.DefaultName}, Drivers: []string{"scripted"},
		Choice: wire.Choice{Track: tracks.DefaultName, Laps: 3, Bots: 15, Driver: "scripted:medium"},
	}
	s := &stub{}
	for i := range wire.MaxPlayers {
		who := wire.Profile{Name: longName, Colour: i % game.Colours}
		room.Players = append(room.Players, wire.Player{Profile: who, ID: wire.PlayerID(i + 1), Ready: i%2 == 1})
		s.status.Chat = append(s.status.Chat, wire.ChatLine{From: who, Text: strings.Repeat("W", wire.MaxChatRunes)})
	}
	s.status.Phase, s.status.Lobby = client.InLobby, room
	p.party = &party{session: s, addresses: []string{"192.168.100.200:17777", "[fd00:1111:2222:3333::1]:17777"}}
	p.show(newLobby())
	return s
}

// startRace puts a full grid on the track, with the player last, a minute after the start.
func (s *stub) startRace(course *tracks.Course) {
	race := game.NewRace(course, game.MaxLaps)
	s.frame = client.Frame{Race: race, Mine: []int{game.MaxCars - 1}, Confirmed: *race.Grid(game.MaxCars)}
	s.frame.Cars, s.frame.Tick = slices.Clone(s.frame.Confirmed.Cars), float64(game.StartTick+game.Ticks(60))
	for i := range game.MaxCars {
		s.frame.Entrants = append(s.frame.Entrants, game.Entrant{Name: longName, Colour: i})
	}
	s.status.Phase = client.InRace
}

func (s *stub) endRace() {
	result := &game.Result{Track: tracks.DefaultName}
	for i := range s.frame.Entrants {
		result.Cars = append(result.Cars, game.CarResult{
			Car: i, Name: longName, Position: i + 1, Finished: i < 12, Laps: 98, RaceTimeS: 5000 + float64(i)*4,
			BestLapS: 600, GhostS: 100,
		})
	}
	s.status.Phase, s.status.Races = client.InLobby, s.status.Races+1
	s.status.Last = client.Outcome{Result: result, Entrants: s.frame.Entrants, Mine: s.frame.Mine}
}

// lan is a network that sends nothing.
type lan struct {
	hosts []discovery.Host
	open  atomic.Int32
}

func (l *lan) Hosts() []discovery.Host { return l.hosts }
func (l *lan) Close() error            { l.open.Add(-1); return nil }

func (p *player) openJoining(l *lan) *joining {
	j := newJoining(p.app)
	j.browse = func() (browser, error) { l.open.Add(1); return l, nil }
	p.show(j)
	p.wait(2 * frameTime)
	return j
}

func (s *stub) asked() string {
	var all []string
	for _, r := range s.requests {
		all = append(all, string(r.Encode()))
	}
	return fmt.Sprint(all)
}
