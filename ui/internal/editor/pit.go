package editor

import (
	"errors"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// PitMarks returns a lane's entry, limit start, limit end and exit.
func PitMarks(p *tracks.Pit) [4]*float64 {
	return [...]*float64{&p.EntryM, &p.LimitStartM, &p.LimitEndM, &p.ExitM}
}

// SuggestPit adds a pit lane where there is room for one.
func SuggestPit(d Draft) (Draft, error) {
	if d.Track.Closed && !d.Track.Meets() {
		return d, errors.New("close the loop before you add a pit lane")
	}
	course, err := tracks.Compile(d.Track)
	if err == nil {
		course, err = course.WithPit()
	}
	if err == nil {
		d.Track.Pit = course.Track.Pit
	}
	return d, err
}

// RemovePit takes the pit lane away.
func RemovePit(d Draft) (Draft, error) {
	d.Track.Pit = nil
	return d, nil
}

// ChangePit alters the pit lane, if there is one.
func ChangePit(change func(*tracks.Pit)) Edit {
	return func(d Draft) (Draft, error) {
		if d.Track.Pit != nil {
			d.Track.Pit = new(*d.Track.Pit)
			change(d.Track.Pit)
		}
		return d, nil
	}
}

func unmoved(index int, share float64) (int, float64) { return index, share }

// carryPit keeps each mark of a lane at its place in its segment, as the road changes round it.
func carryPit(old, next tracks.Track, moved func(index int, share float64) (int, float64)) tracks.Track {
	return movePit(next, old.Pit, func(alongM float64) float64 {
		const noiseM = 1e-6
		index, share := moved(place(old, alongM))
		if nowM := distance(next, index, share); nowM < alongM-noiseM || nowM > alongM+noiseM {
			return nowM
		}
		return alongM
	})
}

// movePit gives a track a copy of a lane, with every mark moved.
func movePit(t tracks.Track, pit *tracks.Pit, moved func(alongM float64) float64) tracks.Track {
	if pit != nil {
		pit = new(*pit)
		for _, mark := range PitMarks(pit) {
			*mark = geom.Clamp(moved(*mark), 0, t.Length())
		}
	}
	return withPit(t, pit)
}

// withPit leaves the lane out if the road no longer has room for it, so that a lane never blocks an edit of the road.
func withPit(t tracks.Track, pit *tracks.Pit) tracks.Track {
	t.Pit = pit
	if pit != nil && t.Validate() != nil {
		t.Pit = nil
	}
	return t
}
