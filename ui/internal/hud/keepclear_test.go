package hud

import (
	"image"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/tracks"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/scene"
)

// screen is a display over the real camera's view of a race.
type screen struct {
	*HUD
	View
	sheet  *paint.Sheet
	world  *scene.World
	camera scene.Camera
}

func newScreen(t *testing.T, class *game.Class, cars int) *screen {
	t.Helper()
	course, err := tracks.Compile(tracks.Track{Name: "road", Segments: []tracks.Segment{tracks.StraightTile(400)}})
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := paint.NewSheet()
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 1)
	race.Class = class
	frame := &client.Frame{Race: race, Confirmed: *race.Grid(cars), Mine: []int{0}, Tick: float64(game.StartTick + game.Ticks(10))}
	frame.Cars, frame.Entrants = slices.Clone(frame.Confirmed.Cars), slices.Repeat([]game.Entrant{{Name: "Rival"}}, cars)
	return &screen{HUD: New(race, English()), View: View{Frame: frame}, sheet: sheet, world: scene.NewWorld(course).For(race, cars)}
}

func (s *screen) project(pos geom.Vec, heightM float64) (geom.Vec, bool) {
	x, y, visible := s.camera.Project(pos, heightM, image.Rect(0, 0, 1280, 720))
	return geom.Vec{X: x, Y: y}, visible
}

// draw returns all that is written.
func (s *screen) draw() string {
	s.sheet.Reset(1280, 720)
	s.camera.Follow(s.world, &s.Cars[s.Car], 1)
	s.Draw(s.sheet, s.sheet.Bounds, &s.View, func(car *game.Car) (geom.Vec, bool) { return s.project(car.Pos, TagHeightM) })
	var words []string
	for _, m := range s.sheet.Marks {
		words = append(words, m.Text)
	}
	return strings.Join(words, "|")
}

func (s *screen) covers(pos geom.Vec, heightM float64) bool {
	at, _ := s.project(pos, heightM)
	return slices.ContainsFunc(s.sheet.Marks, func(m paint.Mark) bool { return m.Area.Contains(at) })
}

func TestNoTagCoversTheFollowedCar(t *testing.T) {
	s := newScreen(t, game.Rally, 2)
	s.Race.Place(&s.Cars[0], 200, 0)
	tagged := 0
	for i := range 120 {
		s.camera.NorthUp = i%2 == 0
		s.Race.Place(&s.Cars[1], 190+float64(i/6), float64(i%3*2-2))
		tagged += strings.Count(s.draw(), "Rival") - len(s.Cars) // the standings name them all
		for _, aheadM := range []float64{-2, 0, 2} {
			if s.covers(s.Cars[0].Pos.Along(s.Cars[0].Nose(), aheadM), 0.8) {
				t.Fatalf("the tag of a car %.0f m ahead covers it", s.Cars[1].Along-200)
			}
		}
	}
	if tagged < 30 {
		t.Errorf("only %d places have a tag", tagged)
	}
}

func TestTheCountdownCoversTheLightsFromNoSlot(t *testing.T) {
	s := newScreen(t, game.Classic, 8)
	s.Tick = float64(game.StartTick - game.TicksPerSecond/2)
	line := s.Race.Course.At(s.Race.Course.StartM)
	for s.Car = range s.Cars {
		s.Mine[0] = s.Car
		s.draw()
		for _, lampM := range []float64{-1.7, 0, 1.7} {
			if s.covers(line.Pos.Along(line.Dir.Right(), lampM), 6) {
				t.Errorf("from slot %d, a lamp is covered", s.Car)
			}
		}
	}
}

func TestAPlayerWhoIsStuckIsToldTheirOwnRescueKey(t *testing.T) {
	for name, c := range map[string]struct {
		throttle uint8
		mps      float64
		blind    bool
		want     bool
	}{"against a wall": {game.FullPedal, 0, false, true}, "resting": {}, "driving": {game.FullPedal, 5, false, false}, "in a field test": {game.FullPedal, 0, true, false}} {
		s := newScreen(t, game.Classic, 1)
		s.Keys.Rescue, s.Blind = "Backspace", c.blind
		for tick := range 3 * game.TicksPerSecond {
			s.Race.Place(&s.Cars[0], 200+c.mps*game.Tick(tick).Seconds(), 0)
			s.Cars[0].Input.Throttle = c.throttle
			s.Tick++
			s.Observe(s.Frame)
		}
		if told := strings.Contains(s.draw(), "Backspace"); told != c.want {
			t.Errorf("%s, told: %v", name, told)
		}
	}
}

func TestTheSpeedCardHasNoPingAloneAndReadsASlideAndASlipstream(t *testing.T) {
	s := newScreen(t, game.Muscle, 1)
	if words := s.draw(); !strings.Contains(words, "PING") || strings.Contains(words, "SLIPSTREAM") {
		t.Errorf("online and alone on the road: %s", words)
	}
	s.Solo, s.Cars[0].Slipstream, s.Cars[0].Vel = true, 1, geom.Dir(s.Cars[0].Heading+0.7).Scale(50)
	if words := s.draw(); strings.Contains(words, "PING") || !strings.Contains(words, "SLIPSTREAM") || !strings.Contains(words, "|180|") {
		t.Errorf("solo, and sliding in a slipstream at 180 km/h: %s", words)
	}
	s.Cars[0].Stutter = 50
	if words := s.draw(); !strings.Contains(words, "ENGINE RECOVERING") {
		t.Errorf("after a hit: %s", words)
	}
}

func TestTheFirstHintsNameTheHandbrakeOfACarThatSlides(t *testing.T) {
	for _, class := range game.Classes() {
		s := newScreen(t, class, 1)
		s.Tick, s.Keys.Handbrake = 0, "Shift"
		if words := s.draw(); strings.Contains(words, "Shift") != class.Slides() || strings.Contains(words, "Pause") {
			t.Errorf("online in %s: %s", class.Name, words)
		}
	}
}
