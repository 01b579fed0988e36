package format

import (
	"errors"
	"fmt"
	"strings"

	"ghostline/tracks"
)

// Decode reads and validates a track. A loop need not meet its start, so that it can be read and then closed.
func Decode(data []byte) (tracks.Track, error) {
	if err := checkSize(data); err != nil {
		return tracks.Track{}, err
	}
	root, err := parse(data)
	if err != nil {
		return tracks.Track{}, err
	}
	var r reader
	t := r.track(root)
	if r.err != nil {
		return tracks.Track{}, r.err
	}
	return t, nil
}

func (r *reader) track(root *node) tracks.Track {
	r.checkVersion(root)
	r.checkKeys(root, trackKeys)
	r.require(root, "track", "name segments")

	// The track is valid before each value is read, so a fault belongs to that value's line.
	t := tracks.Track{Name: "unnamed", Closed: true, Segments: []tracks.Segment{tracks.StraightTile(1)}}
	r.text(root, "name", &t.Name)
	r.validate(root.child("name"), &t)
	r.text(root, "description", &t.Description)
	r.validate(root.child("description"), &t)
	r.text(root, "theme", &t.Theme)
	t.Theme = strings.ToLower(strings.TrimSpace(t.Theme))
	r.validate(root.child("theme"), &t)
	if closed := r.field(root, "closed", flagKind); closed != nil {
		t.Closed = closed.text == "true"
	}
	if defaults := r.field(root, "defaults", objectKind); defaults != nil {
		r.checkKeys(defaults, roadKeys)
		r.road(defaults, &t.Segments[0])
		if err := t.Validate(); err != nil {
			r.fail(defaults, fmt.Errorf("in the defaults, %w", errors.Unwrap(err)))
		}
	}
	if list := r.field(root, "segments", listKind); list != nil {
		defaults := t.Segments[0]
		defaults.LengthM, t.Segments = 0, nil
		for i := 0; i < len(list.children) && r.err == nil; i++ {
			t.Segments = append(t.Segments, r.segment(&list.children[i], defaults))
		}
		r.validate(list, &t)
	}
	t.Pit = r.pit(root)
	r.validate(root.child("pit"), &t)
	t.City = r.city(root)
	r.validate(root.child("city"), &t)
	return t
}

// validate blames a fault in the track on the value just read, or on the segment that has it.
func (r *reader) validate(at *node, t *tracks.Track) {
	if at == nil || r.err != nil {
		return
	}
	err := t.Validate()
	if fault, ok := errors.AsType[*tracks.SegmentError](err); ok {
		at = &at.children[fault.Index]
	}
	if err != nil {
		r.fail(at, err)
	}
}

// segment reads a segment over its defaults.
func (r *reader) segment(n *node, s tracks.Segment) tracks.Segment {
	if n.kind != objectKind {
		r.fail(n, fmt.Errorf("this segment is %s; it must be %s", n.kind, objectKind))
	}
	r.checkKeys(n, segmentKeys)
	r.require(n, "segment", "shape")
	r.text(n, "name", &s.Name)
	r.plan(n, &s)
	r.road(n, &s)
	s.EndWidthM = s.WidthM
	r.number(n, "end_width_m", &s.EndWidthM)
	return s
}

func (r *reader) plan(n *node, s *tracks.Segment) {
	readWord(r, n, "shape", shapeWords, &s.Shape)
	shape := shapeWords.word(int(s.Shape))
	own := [...]vocabulary{
		tracks.Straight: "length_m",
		tracks.Arc:      "turn angle_deg radius_m",
		tracks.Spiral:   "turn angle_deg radius_m end_radius_m",
	}[s.Shape]
	for _, key := range planKeys.words() {
		if stray := n.child(key); stray != nil && own.index(key) < 0 {
			r.fail(stray, fmt.Errorf("%q does not belong to this %s, which takes %s; remove it or change the shape", key, shape, own))
		}
	}
	r.require(n, shape, own)
	r.number(n, "length_m", &s.LengthM)
	r.number(n, "angle_deg", &s.TurnDeg)
	r.number(n, "radius_m", &s.RadiusM)
	r.number(n, "end_radius_m", &s.EndRadiusM)
	if s.TurnDeg < 0 {
		r.fail(n, errors.New(`"angle_deg" is negative; make it positive, and give the direction in "turn"`))
	}
	turn := turnRight
	if readWord(r, n, "turn", turnWords, &turn); turn == turnLeft {
		s.TurnDeg = -s.TurnDeg
	}
}

// road reads the keys that a segment shares with the defaults.
func (r *reader) road(n *node, s *tracks.Segment) {
	r.number(n, "width_m", &s.WidthM)
	r.number(n, "slope_pct", &s.SlopePct)
	r.number(n, "bank_deg", &s.BankDeg)
	readWord(r, n, "surface", surfaceWords, &s.Surface)
	r.side(n, "sides", &s.Left)
	r.side(n, "sides", &s.Right)
	r.side(n, "left", &s.Left)
	r.side(n, "right", &s.Right)
}

func (r *reader) side(owner *node, key string, side *tracks.Side) {
	n := r.field(owner, key, objectKind)
	if n == nil {
		return
	}
	r.checkKeys(n, sideKeys)
	r.number(n, "kerb_m", &side.KerbM)
	r.number(n, "run_off_m", &side.RunOffM)
	readWord(r, n, "surface", surfaceWords, &side.RunOff)
	readWord(r, n, "barrier", barrierWords, &side.Barrier)
}
