package torcs

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

const kphPerMPS = 3.6

// pit reads the pit lane of a track whose segments lay at those spans before it was closed. It returns nil for none.
func pit(root *section, t *tracks.Track, spans map[string]span) *tracks.Pit {
	main := root.child("Main Track")
	text := func(key string) string { return main.child("Pits").text(key, main.text("pit "+key, "")) }
	start, hasStart := spans[text("start")]
	end, hasEnd := spans[text("end")]
	if !hasStart || !hasEnd {
		return nil
	}
	entry, exit := start, end
	if found, ok := spans[text("entry")]; ok {
		entry = found
	}
	if found, ok := spans[text("exit")]; ok {
		exit = found
	}
	lengthM := t.Length()
	wrap := func(alongM float64) float64 {
		if t.Closed {
			return math.Mod(alongM+lengthM+lengthM, lengthM)
		}
		return geom.Clamp(alongM, 0, lengthM)
	}
	// A way in or out that is too short for Ghostline is made longer.
	const spareM = 0.01
	inM := max(wrap(start.fromM-entry.fromM), tracks.MinPitRampM+spareM)
	limitedM := max(wrap(end.toM-start.fromM), tracks.MinPitLimitedM+spareM)
	outM := max(wrap(exit.toM-end.toM), tracks.MinPitRampM+spareM)
	limitKPH := math.Round(kphPerMPS * extra(main.child("Pits"), "speed limit", tracks.DefaultPitLimitKPH/kphPerMPS))
	return &tracks.Pit{
		Left:     text("side") == "left",
		WidthM:   geom.Clamp(extra(root.child(ownSection), "pit lane width", tracks.DefaultPitWidthM), tracks.MinPitWidthM, tracks.MaxPitWidthM),
		LimitKPH: geom.Clamp(limitKPH, tracks.MinPitLimitKPH, tracks.MaxPitLimitKPH),
		EntryM:   wrap(start.fromM - inM), LimitStartM: wrap(start.fromM),
		LimitEndM: wrap(start.fromM + limitedM), ExitM: wrap(start.fromM + limitedM + outM),
	}
}

// pitMarks returns the four places of a pit lane, in driving order.
func pitMarks(p *tracks.Pit) [4]float64 {
	return [4]float64{p.EntryM, p.LimitStartM, p.LimitEndM, p.ExitM}
}

// cutAtPit gives each place of the pit lane a joint, since TORCS knows them by their segments.
func cutAtPit(segments []tracks.Segment, p *tracks.Pit) []tracks.Segment {
	const slackM = 0.1
	for _, atM := range pitMarks(p) {
		segments = adapt.Cut(segments, atM, slackM)
	}
	return segments
}

func (w *writer) pit(course *tracks.Course) {
	const insideM, boxLengthM = 0.15, 15
	p, side := course.Track.Pit, "right"
	if p.Left {
		side = "left"
	}
	id := func(alongM float64) string { return segmentID(segmentAt(course, alongM)) }
	w.open("Pits")
	w.text("side", side)
	w.text("entry", id(p.EntryM+insideM))
	w.text("start", id(p.LimitStartM+insideM))
	w.text("end", id(p.LimitEndM-insideM))
	w.text("exit", id(p.ExitM-insideM))
	w.number("length", "m", boxLengthM)
	w.number("width", "m", boxWidthM)
	w.number("speed limit", "", p.LimitKPH/kphPerMPS)
	w.close()
}

func segmentAt(course *tracks.Course, alongM float64) int {
	i, _ := slices.BinarySearch(course.SegmentStartM, course.Wrap(alongM))
	return max(i-1, 0)
}
