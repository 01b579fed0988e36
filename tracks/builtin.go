package tracks

import "slices"

// DefaultName names the track that is raced when none is chosen.
const DefaultName = "parkland"

// builtin is a track that ships with the game. Its road is laid only when it is asked for.
type builtin struct {
	name, description, theme string
	lay                      func() []Segment
}

func (b builtin) track() Track {
	return Track{Name: b.name, Description: b.description, Theme: b.theme, Closed: true, Segments: b.lay()}
}

// referenceCount is how many of the built-in tracks, from the first, are the reference tracks.
const referenceCount = 6

func builtins() []builtin {
	return []builtin{
		{DefaultName, "A grand prix circuit with three big stops and a fast last corner.", "meadow", parkland},
		{"speedway", "A wide, banked triangle that is almost flat out.", "desert", speedway},
		{"flyover", "A figure of eight that crosses its own back straight on a bridge.", "meadow", flyover},
		{"summit", "Hairpins up a mountain, snow at the top and a fast way down.", "alpine", summit},
		{"canyon", "A rally loop of linked bends on dirt and gravel.", "desert", canyon},
		{"downtown", "Narrow streets and square corners between walls, after dark.", "night", downtown},
		{"headland", "Out along a narrow causeway, round the lighthouse and home by the beach.", "coast", headland},
		{"aerodrome", "Two wide runways for the slipstream, joined by a tight taxiway.", "prairie", aerodrome},
		{"quarry", "Gravel hairpins down to a flooded pit, and a dirt climb out of it.", "chalk", quarry},
		{"viaduct", "A narrow road through autumn woods that climbs over itself in a corkscrew.", "autumn", viaduct},
		{"icefield", "Wide, linked sweeps on snow, round a ship that is frozen in.", "arctic", icefield},
		{"caldera", "Up a volcano, round its banked crater and down a long plunge into ash.", "volcano", caldera},
	}
}

// Builtins returns the tracks that ship with the game, the default first.
func Builtins() []Track {
	var all []Track
	for _, b := range builtins() {
		all = append(all, b.track())
	}
	return all
}

// Reference returns the built-in tracks from which a seed or a default picks. The list never grows, so that a command
// keeps its results.
func Reference() []Track { return Builtins()[:referenceCount] }

// BeyondReference reports whether a name is that of a built-in track that is no reference track.
func BeyondReference(name string) bool {
	return slices.ContainsFunc(builtins()[referenceCount:], func(b builtin) bool { return b.name == name })
}

// Builtin returns the built-in track of that name.
func Builtin(name string) (Track, bool) {
	for _, b := range builtins() {
		if b.name == name {
			return b.track(), true
		}
	}
	return Track{}, false
}
