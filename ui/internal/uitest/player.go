// Package uitest is what the tests of the screens share: a player at a window, and a stand-in for a session.
package uitest

import (
	"context"
	"encoding/binary"
	"image"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ghostline/internal/geom"
	"ghostline/net/identity"
	"ghostline/server/race"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

const (
	// FrameTime is from one of a player's frames to the next.
	FrameTime = 20 * time.Millisecond
	// LongName is as wide as a name can be.
	LongName = "WWWWWWWWWWWWWWWWWWWW"
)

// DefaultWorld is built once, since scenery is most of what a race costs a test.
var DefaultWorld = sync.OnceValue(func() *scene.World { return scene.NewWorld(race.DefaultSettings().Course) })

// Player works a shell without a display.
type Player struct {
	*shell.Shell
	Launcher   *launch.Launcher
	Connector  *connect.Connector
	T          testing.TB
	WindowSize image.Point
	Failure    error // the shell's, once it is closed
}

// Options are those of the window that a test needs.
type Options struct {
	Home, Name string
	Autopilot  bool
}

// New returns a player whose window has no feature of its own but games.
func New(t *testing.T, o Options) *Player {
	t.Helper()
	s, err := shell.New(shell.Options{Home: o.Home, Name: o.Name, Unattended: o.Autopilot})
	if err != nil {
		t.Fatal(err)
	}
	s.Menu = func() shell.Screen { return Label("The menu") }
	s.ShowMenu()
	l := &launch.Launcher{Race: race.DefaultSettings(), Autopilot: o.Autopilot, Folder: s.Folder, Library: editor.Library(o.Home)}
	l.Connector, s.Backdrop.Course = connect.New(s, o.Autopilot), l.Race.Course
	if l.Secret, err = identity.Load(o.Home); err != nil {
		t.Fatal(err)
	}
	return At(t, s, l)
}

// At puts a player at a window, which closes with the test. No test pays for scenery that it cannot see, and
// whatever it hosts is on loopback.
func At(t testing.TB, s *shell.Shell, l *launch.Launcher) *Player {
	l.ListenHost = "127.0.0.1"
	s.Backdrop.Build = func(*tracks.Course) *shell.Demo {
		<-t.Context().Done()
		return nil
	}
	l.Connector.Scenery = func(course *tracks.Course, weather art.Weather) *scene.World {
		if course.Track.Name == tracks.DefaultName && weather == (art.Weather{}) {
			return DefaultWorld()
		}
		return scene.NewWorldIn(course, weather)
	}
	p := &Player{Shell: s, Launcher: l, Connector: l.Connector, T: t, WindowSize: image.Pt(shell.DefaultWidth, shell.DefaultHeight)}
	t.Cleanup(p.Close)
	return p
}

// Label is a screen that only says what it is.
type Label string

// Update writes the label.
func (l Label) Update(win *shell.Window) {
	win.Form.Text(win.Form.Bounds, string(l), paint.Body, paint.Bright, paint.Centre)
}

// Close closes the window.
func (p *Player) Close() { p.Failure = p.Shell.Close() }

// Game returns the one that the player is in, or nil.
func (p *Player) Game() *play.Game { return p.Connector.Game }

// Frame makes one.
func (p *Player) Frame(keys device.State) {
	keys.Now = p.Now + FrameTime
	p.Step(keys, p.WindowSize)
}

// Hold makes frames for a while, with the same keys.
func (p *Player) Hold(keys device.State, d time.Duration) {
	for range d / FrameTime {
		p.Frame(keys)
	}
}

// Wait makes frames for a while, with no key down.
func (p *Player) Wait(d time.Duration) { p.Hold(device.State{}, d) }

// Press presses keys in turn.
func (p *Player) Press(keys ...widget.Keys) {
	for _, key := range keys {
		p.Frame(device.State{Input: widget.Input{Pressed: key}})
		p.Wait(FrameTime)
	}
}

// Write types a text in one frame.
func (p *Player) Write(text string) {
	p.Frame(device.State{Input: widget.Input{Typed: []rune(text)}})
}

// Find returns the pixel in the middle of the last piece of text that reads so.
func (p *Player) Find(text string) geom.Vec {
	p.T.Helper()
	for _, m := range slices.Backward(p.Form.Marks) {
		if m.Text == text {
			return m.Area.Middle().Scale(float64(p.WindowSize.X) / p.Form.Bounds.W)
		}
	}
	p.T.Fatalf("nothing reads %q in: %s", text, p.Text())
	return geom.Vec{}
}

// Click clicks on a piece of text.
func (p *Player) Click(text string) {
	p.T.Helper()
	p.Frame(device.State{Input: widget.Input{Pointer: p.Find(text), Click: true}})
	p.Wait(FrameTime)
}

// Text returns all that is written on the screen.
func (p *Player) Text() string {
	var words []string
	for _, m := range p.Form.Marks {
		if m.Text != "" {
			words = append(words, m.Text)
		}
	}
	return strings.Join(words, " ")
}

// Sees reports whether a text is on the screen.
func (p *Player) Sees(text string) bool { return strings.Contains(p.Text(), text) }

// Until makes frames while real sockets do their work.
func (p *Player) Until(what string, done func() bool) {
	p.T.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); p.Wait(FrameTime) {
		if time.Now().After(deadline) {
			p.T.Fatalf("never saw %q; the screen reads: %s", what, p.Text())
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// Awaits makes frames until a text is on the screen.
func (p *Player) Awaits(text string) {
	p.T.Helper()
	p.Until(text, func() bool { return p.Sees(text) })
}

// Speakers returns some that play on no device.
func (p *Player) Speakers() *shell.Speakers {
	return shell.OpenSpeakers(&p.Window, func(context.Context, *sound.Mixer) {})
}

// Hear makes a frame, and returns the next fifth of a second of its sound.
func (p *Player) Hear(s *shell.Speakers, key widget.Keys) []byte {
	p.Frame(device.State{Input: widget.Input{Pressed: key}})
	s.Follow(&p.Window)
	samples := make([]byte, sound.SampleRateHz/5*sound.FrameBytes)
	_, _ = s.Mixer.Read(samples) // it never fails
	return samples
}

// Silent reports whether samples hold no sound.
func Silent(samples []byte) bool {
	for sample := range slices.Chunk(samples, 4) {
		if math.Float32frombits(binary.LittleEndian.Uint32(sample)) != 0 {
			return false
		}
	}
	return true
}

// CheckLayout looks at the screen at many sizes, for a text and for any that is clipped or overlaps.
func (p *Player) CheckLayout(screen, expected string) {
	p.T.Helper()
	for _, p.WindowSize = range []image.Point{{640, 480}, {800, 600}, {1280, 720}, {1366, 768}, {1920, 1080}, {600, 900}, {3440, 1440}} {
		p.Wait(2 * FrameTime)
		if !p.Sees(expected) {
			p.T.Errorf("%s at %v lacks %q: %s", screen, p.WindowSize, expected, p.Text())
		}
		p.CheckMarks(screen)
	}
}

// CheckMarks is CheckLayout for this frame alone.
func (p *Player) CheckMarks(screen string) {
	p.T.Helper()
	for i, m := range p.Form.Marks {
		if !p.Form.Bounds.Inset(-0.01, -0.01).Holds(m.Area) {
			p.T.Errorf("%s at %v: %q at %v leaves the window", screen, p.WindowSize, m.Text, m.Area)
		}
		if m.Text == "" {
			continue
		}
		// Only people's own words may be cut short.
		if strings.HasSuffix(m.Text, "…") && !strings.Contains(m.Text, "WWW") && m.Text != "Looking for games…" {
			p.T.Errorf("%s at %v: %q is cut short", screen, p.WindowSize, m.Text)
		}
		for _, other := range p.Form.Marks[:i] {
			if other.Text != "" && other.Area.Overlaps(m.Area.Inset(0.01, -1)) {
				p.T.Errorf("%s at %v: %q overlaps %q", screen, p.WindowSize, m.Text, other.Text)
			}
		}
	}
}
