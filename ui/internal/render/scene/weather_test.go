package scene

import (
	"image"
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

func TestTheRoadsLinesCanBeReadInEveryWeather(t *testing.T) {
	for _, track := range tracks.Builtins() {
		for _, time := range game.TimesOfDay() {
			for _, rain := range []float64{0, 1} {
				theme := art.ThemeNamed(track.Theme).In(art.Weather{Rain: rain, Time: time})
				road := theme.Ground(theme.Asphalt(), mesh.Plane{}).Brightness()
				line := theme.Ground(mesh.Hex(art.White).Times(theme.Gleam()), mesh.Plane{}).Brightness()
				if road < 0.12 || line < 2*road {
					t.Errorf("%s at %q in rain %v: the road's brightness is %.2f, and its lines' %.2f", track.Name, time, rain, road, line)
				}
			}
		}
	}
}

func TestTheLandDarkensFromDayToNightAndInRain(t *testing.T) {
	land := func(theme string, weather art.Weather) float64 {
		look := art.ThemeNamed(theme).In(weather)
		return look.Ground(mesh.Hex(look.Land[0]), mesh.Plane{}).Brightness()
	}
	for _, track := range tracks.Builtins() {
		day, dusk := land(track.Theme, art.Weather{Time: game.Day}), land(track.Theme, art.Weather{Time: game.Dusk})
		night, wet := land(track.Theme, art.Weather{Time: game.Night}), land(track.Theme, art.Weather{Time: game.Day, Rain: 1})
		if day <= dusk || dusk <= night || wet >= day {
			t.Errorf("%s: %.2f by day, %.2f at dusk, %.2f at night and %.2f in rain", track.Name, day, dusk, night, wet)
		}
	}
}

func TestWithReducedMotionRainKeepsStill(t *testing.T) {
	w := NewWorldIn(compile(t, straight(400)), art.Weather{Rain: 1})
	picture := func(calm bool, speedMPS, tick float64) []mesh.Vertex {
		car := carAt(w, 200, 0, 0, speedMPS)
		cam := following(w, &Car{Car: carAt(w, 200, 0, 0, 0).Car})
		cam.Calm = calm
		var p Picture
		p.Compose(w, cam, []Car{car}, tick, screen())
		return p.Vertices
	}
	if slices.Equal(picture(false, 0, 1000), picture(false, 0, 1003)) {
		t.Error("no rain falls")
	}
	if !slices.Equal(picture(true, 30, 1000), picture(true, 30, 1003)) {
		t.Error("with reduced motion, the rain or the spray moves")
	}
	if len(picture(true, 30, 1000)) <= len(picture(true, 0, 1000)) {
		t.Error("a fast car throws up no spray")
	}
}

func TestEachLowerQualityPaintsLessButTheSameRoadAndCars(t *testing.T) {
	w := builtin(t, tracks.DefaultName)
	cars, cam := fullGrid(w)
	x, y, _ := cam.Project(cars[7].Pos, 0.6, screen())
	var best Picture
	best.Compose(w, cam, cars, 0, screen())
	triangles := len(best.Indices)
	for _, quality := range []Quality{Medium, Low} {
		p := Picture{Quality: quality}
		p.Compose(w, cam, cars, 0, screen())
		if len(p.Indices) >= triangles {
			t.Errorf("%v has %d indices, and the level above it %d", quality, len(p.Indices), triangles)
		}
		triangles = len(p.Indices)
		if p.pixel(x, y) != best.pixel(x, y) {
			t.Errorf("at %v the followed car is %v, not %v", quality, p.pixel(x, y), best.pixel(x, y))
		}
		for _, viewport := range append(viewports(), screen().Inset(300)) {
			p.Compose(w, cam, cars, 0, viewport)
			if x, y, found := p.hole(viewport); found {
				t.Errorf("at %v nothing covers %.0f, %.0f of %v", quality, x, y, viewport)
			}
		}
	}
}

func TestADistantBarrierShowsInASmallViewAtLowQuality(t *testing.T) {
	track := straight(400)
	track.Segments[0].Left.Barrier = tracks.Tyres
	w := NewWorld(compile(t, track))
	car, ahead := carAt(w, 200, 0, 0, 30), w.Course.At(240)
	cam, quarter := following(w, &car), image.Rect(0, 0, 400, 300)
	best, low := Picture{}, Picture{Quality: Low}
	best.Compose(w, cam, nil, 0, quarter)
	low.Compose(w, cam, nil, 0, quarter)
	x, y, visible := cam.Project(ahead.Beside(ahead.LeftWall-0.62), 0.6, quarter)
	if got, want := low.pixel(x, y), best.pixel(x, y); !visible || math.Abs(float64(got.R-want.R)) > 0.15 {
		t.Errorf("the tyres at %.0f, %.0f are %v; want about %v", x, y, got, want)
	}
}
