package ui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/tracks"
	"ghostline/tracks/named"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	// freshNumbers is how many tracks a roll picks from: few enough digits to tell a friend.
	freshNumbers = 9999
	// streetLaps take about as long as a quick race's three.
	streetLaps = 2
)

func generatedKinds() []named.Kind { return []named.Kind{named.Street, named.Rally} }

func kindLabel(kind named.Kind) string {
	if kind == named.Street {
		return "Street circuit"
	}
	return "Rally stage"
}

// trackTitle returns a track's name as a heading.
func trackTitle(name string) string {
	if kind, number, ok := named.Split(name); ok {
		return fmt.Sprint(kindLabel(kind), " ", number)
	}
	return capitalised(name)
}

func aboutKind(kind named.Kind) string {
	if kind == named.Street {
		return "A lap between the walls of a city. Each number is another city."
	}
	return "One run on forest gravel, with two splits. Each number is another trail."
}

func freshNumber() uint64 { return 1 + rand.Uint64N(freshNumbers) }

func namedCourse(name string) (*tracks.Course, error) {
	track, err := named.Track(name)
	if err != nil {
		return nil, err
	}
	return tracks.Compile(track)
}

// newGenerated returns the way into a solo lobby, on a fresh track of a kind.
func newGenerated(kind named.Kind) func(*app) screen {
	return func(a *app) screen {
		return &connecting{from: newMenu(a), plan: plan{kind: solo, adjust: func(s *server.Settings) {
			s.Course, _ = namedCourse(kind.Name(freshNumber())) // each compiles, and the server refuses a race without a track
			s.Laps, s.Damage = streetLaps, false
		}}}
	}
}

// numberPicker chooses the number of a generated track.
type numberPicker struct{ typing widget.Typing }

// pick returns the number as the player has stepped it, typed it or rolled it.
func (n *numberPicker) pick(f *widget.Form, r paint.Rect, number uint64) uint64 {
	roll := r.CutRight(76, rowGap)
	by, typed := f.Dial(r, widget.Dial{ID: "Number", Label: "Number", Value: fmt.Sprint(number), Number: true, Large: true}, &n.typing)
	if f.Button(roll, "New") {
		return freshNumber()
	}
	if entered, err := strconv.ParseUint(typed, 10, 64); err == nil {
		return entered
	}
	return stepNumber(number, by)
}

// stepNumber stops at both ends of the numbers.
func stepNumber(number uint64, by int) uint64 {
	if next := number + uint64(by); next > number == (by > 0) {
		return next
	}
	return number
}

// track cuts the rows that choose a track from the top of r, and reports whether they were those of a generated one.
func (s *setup) track(a *app, g *party, r *paint.Rect, c *wire.Choice) bool {
	f, listed := &a.form, g.status.Lobby.Tracks
	kind, number, generated := wire.Generated(listed, c.Track)
	shown := trackTitle(c.Track)
	if generated {
		s.number, shown = number, kindLabel(kind)
	}
	by := f.Step(r.CutTop(widget.Height, rowGap), widget.Stepper{Label: "Track", Value: shown, Locked: !g.chooses()})
	switch {
	case generated && g.chooses():
		c.Track = kind.Name(s.picker.pick(f, r.CutTop(widget.Height, rowGap), number))
	case generated:
		f.Step(r.CutTop(widget.Height, rowGap), widget.Stepper{Label: "Number", Value: fmt.Sprint(number), Locked: true})
	}
	s.picker.typing.Drop(f)
	if by != 0 {
		if !generated && s.number == 0 {
			s.number = freshNumber()
		}
		c.Track = cycle(withGenerated(listed, s.number), c.Track, by)
		_, _, noPits := wire.Generated(listed, c.Track)
		c.Damage = c.Damage && !noPits
	}
	return generated
}

// withGenerated returns a room's tracks with one of each kind after the built-in ones, ahead of the host's own.
func withGenerated(listed []string, number uint64) []string {
	var names []string
	for _, kind := range generatedKinds() {
		if name := kind.Name(number); !slices.Contains(listed, name) {
			names = append(names, name)
		}
	}
	builtins := min(len(tracks.Builtins()), len(listed))
	return slices.Concat(listed[:builtins], names, listed[builtins:])
}

// nextGenerated returns the words for going on to the next number, and that choice, if the player may.
func nextGenerated(g *party) (words string, next wire.Choice) {
	next = g.status.Lobby.Choice
	kind, number, ok := wire.Generated(g.status.Lobby.Tracks, next.Track)
	if !ok || !g.chooses() {
		return "", next
	}
	if next.Track = kind.Name(number + 1); kind == named.Street {
		return "Next circuit", next
	}
	return "Next stage", next
}
