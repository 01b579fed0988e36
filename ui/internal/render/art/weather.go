package art

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// clearM is how far from the followed car the haze begins.
const clearM = 55.0

const (
	rainHaze, rainHazeShare = 0x8e9aa8, 0.7 // the colour of the distance in a downpour, and how much nearer it comes
	rainSun, rainShade      = 0xb4bece, 0x76829c
	wetAsphalt              = 0x3c4658
	wetShare                = 0.82 // of its brightness that other ground keeps when it is soaked
)

// Weather is the rain and the time of day in which a track is drawn. The zero value is the track's own look.
type Weather struct {
	Rain float64 // from 0, which is dry, to 1
	Time game.TimeOfDay
}

// WeatherOf returns a race's.
func WeatherOf(race *game.Race) Weather { return Weather{race.Rain, race.TimeOfDay} }

// In returns the theme in a weather.
func (t Theme) In(w Weather) Theme {
	if t.Night && w.Time != game.TrackTime && w.Time != game.Night {
		t.lightUp()
	}
	switch {
	case w.Time == game.Dawn:
		t.tint(0xe4ccf0, 0xb0b4ec, 0xf0ccd8)
		t.Light.ToSun = mesh.P(0.72, 0.5, 0.5).Unit()
		t.mist = 0.85
	case w.Time == game.Dusk:
		t.tint(0xf4ac90, 0xa08cc0, 0xd88c70)
		t.Light.ToSun = mesh.P(-0.8, 0.42, 0.44).Unit()
		t.Light.Shadow = mesh.Hex(0x281450).Faded(0.36)
	case w.Time == game.Night && !t.Night:
		t.darken()
	}
	if w.Rain > 0 {
		t.soak(min(w.Rain, 1))
	}
	return t
}

func (t *Theme) tint(sun, shade, haze uint32) {
	t.Light.Sun = t.Light.Sun.Lit(mesh.Hex(sun))
	t.Light.Shade = t.Light.Shade.Lit(mesh.Hex(shade))
	t.haze = haze
}

// lightUp brings the day to a theme that was painted for the night.
func (t *Theme) lightUp() {
	const landGain = 1.6
	day := ThemeNamed("")
	t.Light, t.haze, t.Night = day.Light, day.haze, false
	for i, rgb := range t.Land {
		t.Land[i] = mesh.Hex(rgb).Times(landGain).Hex()
	}
}

// darken brings the night to a theme that was painted for the day. The road is floodlit, so that it can still be read.
func (t *Theme) darken() {
	const moonlight, moonShade, sky = 0x586498, 0x4c5488, 0x0e142c
	t.tint(moonlight, moonShade, sky)
	t.Light.Shadow = mesh.Hex(0x04061c).Faded(0.34)
	t.Night, t.floodlit = true, true
	for surface, rgb := range t.Surfaces {
		gain := mesh.Colour{R: 2.3, G: 1.95, B: 1.35}
		if tracks.Surface(surface) == tracks.Grass {
			gain = gain.Times(0.6)
		}
		t.Surfaces[surface] = mesh.Hex(rgb).Lit(gain).Hex()
	}
}

// soak gives a flat, grey light that is no brighter than the hour's, and dark ground.
func (t *Theme) soak(rain float64) {
	overcast := func(c mesh.Colour, grey uint32, full float64) mesh.Colour {
		return c.Mix(mesh.Hex(grey).Times(min(c.Brightness()/full, 1)), rain)
	}
	if !t.Night {
		t.Light.Sun = overcast(t.Light.Sun, rainSun, 0.85)
		t.Light.Shade = overcast(t.Light.Shade, rainShade, 0.5)
	}
	t.Light.Shadow = t.Light.Shadow.Faded(1 - 0.7*rain)
	t.haze = overcast(mesh.Hex(t.haze), rainHaze, 0.8).Hex()
	t.Rain, t.mist = rain, max(t.mist, rainHazeShare*rain)
	for surface, rgb := range t.Surfaces {
		wet := mesh.Hex(rgb).Times(wetShare)
		if tracks.Surface(surface) == tracks.Asphalt && !t.Night {
			wet = mesh.Hex(wetAsphalt)
		}
		t.Surfaces[surface] = mesh.Hex(rgb).Mix(wet, rain).Hex()
	}
}

// Asphalt returns the road's colour.
func (t *Theme) Asphalt() mesh.Colour { return mesh.Hex(t.Surfaces[tracks.Asphalt]) }

// Sheen returns the colour of the sky, as standing water shows it.
func (t *Theme) Sheen() mesh.Colour {
	if t.Night {
		return mesh.Hex(0x8c98c4)
	}
	return mesh.Hex(t.haze).Times(1.1)
}

// HazeRound returns the haze for a camera that sees so far from its focus.
func (t *Theme) HazeRound(centre geom.Vec, radiusM float64) mesh.Haze {
	// A spectator, who sees farther, is there to see clearly.
	from := (clearM + max(radiusM-SightM, 0)) * (1 - t.mist)
	return mesh.Haze{Colour: mesh.Hex(t.haze), Centre: centre, FromM: from, FullM: radiusM}
}
