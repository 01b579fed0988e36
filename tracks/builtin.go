package tracks

import "slices"

// DefaultName names the track that is raced when none is chosen.
const DefaultName = "parkland"

// Builtins returns the tracks that ship with the game, the default first.
func Builtins() []Track {
	var half []Segment
	half = append(half, StraightTile(200))
	half = append(half, slices.Repeat([]Segment{TurnTile(30, 20)}, 4)...)
	half = append(half, StraightTile(120), TurnTile(-30, 60), StraightTile(40))
	half = append(half, slices.Repeat([]Segment{TurnTile(30, 45)}, 3)...)
	half = append(half, StraightTile(100))
	return []Track{{Name: DefaultName, Closed: true, Segments: slices.Repeat(half, 2)}}
}

// Builtin returns the built-in track of that name.
func Builtin(name string) (Track, bool) {
	for _, t := range Builtins() {
		if t.Name == name {
			return t, true
		}
	}
	return Track{}, false
}
