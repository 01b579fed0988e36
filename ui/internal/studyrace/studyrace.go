// Package studyrace is the screen of a participant's race. It looks and sounds the same whatever the computer's
// settings, shows nothing of the network, and notes what was on screen. It needs no server, and knows no condition.
package studyrace

import (
	"slices"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/questionnaire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/participant"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/visibility"
	"ghostline/ui/internal/widget"
)

// markShownFor is how long a mark is acknowledged. Further presses in that time belong to the same mark.
const markShownFor = 500 * time.Millisecond

// Screen shows the race that is in a game's frame.
type Screen struct {
	game     *play.Game
	view     *race.Screen
	words    *questionnaire.Words
	entrants []game.Entrant

	marks     bool // the mark key works
	markUntil time.Duration
	observed  questionnaire.Observed
}

// New returns the screen of a race that has appeared in the game's frame. The warm-up is not rated.
func New(g *play.Game, world *scene.World, form *questionnaire.Form, rated bool) *Screen {
	w := &form.Words
	s := &Screen{game: g, view: race.New(g, world, labels(w)), words: w, entrants: namedIn(w, &g.Frame), marks: rated && form.MarkKey}
	s.view.Blind = true
	s.view.Scene.Camera = visibility.Camera(form.Camera)
	g.Frame.Unsmoothed = !form.Smoothing
	return s
}

// Observed returns what has been noted so far.
func (s *Screen) Observed() *questionnaire.Observed { return &s.observed }

// Heard is the race's sound.
func (s *Screen) Heard(win *shell.Window) sound.Moment { return s.view.Heard(win) }

// Update shows the game's frame. The pause menu has a place for a button that withdraws from the study.
func (s *Screen) Update(win *shell.Window, withdraw func(*shell.Window, paint.Rect)) {
	frame := s.game.Frame
	frame.Ghosts, frame.Entrants = nil, s.entrants
	win.FullVolume = true
	win.FullQuality = true
	if s.words.Handbrake == "" { // the study began without one
		win.Keys.Driving &^= device.Handbrake
		win.Keys.Tapped &^= device.Handbrake
	}
	wasPaused := s.view.MenuOpen
	s.view.Steer(win)
	s.view.SetScene(win, &frame)
	if s.view.MenuOpen {
		if !wasPaused {
			s.observed.Pauses++
		}
		s.observed.PausedS += win.Elapsed.Seconds()
		s.pauseMenu(win, withdraw)
		return
	}
	s.observe(win, &frame)
	s.view.Draw(win, &hud.View{Frame: &frame, Car: s.view.Followed, Pad: win.Form.OnPad(), Blind: true, Keys: hud.Keys{Rescue: win.RescueKey(0, 1)}})
	if s.marks && frame.Tick >= float64(game.StartTick) {
		s.mark(win, &frame)
	}
}

func (s *Screen) observe(win *shell.Window, frame *client.Frame) {
	o, scene := &s.observed, &s.view.Scene
	o.Seen.Add(game.Tick(frame.Tick), visibility.Cars(frame.Cars, scene.World, &scene.Camera, win.Size))
	o.FrameMS = append(o.FrameMS, float32(win.Elapsed.Seconds()*1000))
	o.WindowWidth, o.WindowHeight = win.Size.X, win.Size.Y
	if win.Keys.Driving == 0 && win.Keys.Axes.Throttle == 0 {
		return
	}
	if used := Device(win); o.Device == "" {
		o.Device = used
	} else if o.Device != used {
		o.Device = "both"
	}
}

// Device names what the participant is using.
func Device(win *shell.Window) string {
	if win.Form.OnPad() || win.Keys.OnWheel {
		return "gamepad"
	}
	return "keyboard"
}

// mark takes the key that says "I saw something", and keeps a reminder of it above the race's own hints.
func (s *Screen) mark(win *shell.Window, frame *client.Frame) {
	const height, aboveFoot, padding = 38, 64, 14
	f := &win.Form
	if win.Keys.Pressed&widget.Accept != 0 && win.Now >= s.markUntil {
		s.markUntil = win.Now + markShownFor
		s.observed.MarksS = append(s.observed.MarksS, (frame.Tick-float64(game.StartTick))*game.TickSeconds)
	}
	hints := widget.ForPad(f.OnPad(), widget.Hint{Key: s.words.SpaceKey, PadKey: "A", Does: s.words.Mark})
	area := f.Bounds
	area.CutBottom(aboveFoot, 0)
	r := area.CutBottom(height, 0).Centred(widget.HintsWidth(f.Sheet, hints...)+2*padding, height)
	if win.Now < s.markUntil {
		f.Box(r, widget.Radius, paint.Accent)
		f.Fit(r, s.words.Marked, paint.Ink, paint.Centre, paint.Strong, paint.Small)
		return
	}
	f.Box(r, widget.Radius, paint.Glass)
	widget.Hints(f.Sheet, r, paint.Centre, hints...)
}

// pauseMenu offers no way to start again, which would let a participant drive until they liked the result.
func (s *Screen) pauseMenu(win *shell.Window, withdraw func(*shell.Window, paint.Rect)) {
	l, w := participant.NewDialog(win), s.words
	leave := l.Body.CutBottom(widget.Height, page.Gap)
	resume := l.Body.CutBottom(participant.ButtonHeight, page.Gap)
	l.Lead(64, w.Paused)
	l.Text(l.Body, strings.ReplaceAll(w.PausedText, "{key}", win.RescueKey(0, 1)), paint.Bright)
	if win.Form.Button("resume", resume, w.CarryOn) {
		s.view.SetMenu(win, false)
	}
	withdraw(win, leave)
	l.Hints(win, w)
}

// namedIn returns the entrants under the study's own names for them. A rival is named for the number that it wears.
func namedIn(w *questionnaire.Words, frame *client.Frame) []game.Entrant {
	entrants := slices.Clone(frame.Entrants)
	for i := range entrants {
		entrants[i].Name = participant.Fill(w.Rival, "number", hud.Number(entrants[i].Colour))
		if slices.Contains(frame.Mine, i) {
			entrants[i].Name = w.You
		}
	}
	return entrants
}

func labels(w *questionnaire.Words) hud.Labels {
	return hud.Labels{
		Position: w.Position, Lap: w.Lap, Race: w.Time, Last: w.LastLap, Best: w.BestLap, Speed: w.SpeedUnit,
		GetReady: w.GetReady, Go: w.Go, WrongWay: w.WrongWay, FinalLap: w.FinalLap,
		DriveKeys: "← ↑ ↓ →", Drive: w.Drive, Rescue: w.Rescue, BackOnRoad: w.Rescue, Pause: w.Pause,
		Finished: func(int) string { return w.Finished },
		EndsIn:   func(seconds int) string { return participant.Fill(w.EndsIn, "seconds", seconds) },
	}
}
