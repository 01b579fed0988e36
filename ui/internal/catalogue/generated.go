package catalogue

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"ghostline/tracks"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// freshNumbers is how many tracks a roll picks from: few enough digits to tell a friend.
const freshNumbers = 9999

// Kinds returns those of generated track, as they are listed.
func Kinds() []lookup.Kind { return []lookup.Kind{lookup.Street, lookup.Rally} }

// KindLabel names a kind for the player.
func KindLabel(kind lookup.Kind) string {
	if kind == lookup.Street {
		return "Street circuit"
	}
	return "Rally stage"
}

// Title returns a track's name as a heading.
func Title(name string) string {
	if kind, number, ok := lookup.Split(name); ok {
		return fmt.Sprint(KindLabel(kind), " ", number)
	}
	return page.Capitalised(name)
}

func aboutKind(kind lookup.Kind) string {
	if kind == lookup.Street {
		return "A lap between the walls of a city. Each number is another city."
	}
	return "One run on forest gravel, with two splits. Each number is another trail."
}

// FreshNumber rolls the number of a generated track.
func FreshNumber() uint64 { return 1 + rand.Uint64N(freshNumbers) }

// Course returns a built-in or generated track by its name.
func Course(name string) (*tracks.Course, error) {
	track, err := lookup.Track(name)
	if err != nil {
		return nil, err
	}
	return tracks.Compile(track)
}

// NumberPicker chooses the number of a generated track.
type NumberPicker struct{ Typing widget.Typing }

// Pick returns the number as the player has stepped it, typed it or rolled it.
func (n *NumberPicker) Pick(f *widget.Form, r paint.Rect, number uint64) uint64 {
	roll := r.CutRight(76, page.RowGap)
	by, typed := f.Dial(r, widget.Dial{ID: "number", Label: "Number", Value: fmt.Sprint(number), Number: true, Large: true}, &n.Typing)
	if f.Button("new", roll, "New") {
		return FreshNumber()
	}
	if entered, err := strconv.ParseUint(typed, 10, 64); err == nil {
		return entered
	}
	return StepNumber(number, by)
}

// StepNumber stops at both ends of the numbers.
func StepNumber(number uint64, by int) uint64 {
	if next := number + uint64(by); next > number == (by > 0) {
		return next
	}
	return number
}
