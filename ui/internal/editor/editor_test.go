package editor

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/generate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// loop returns a generated loop, with a pit lane if it has room for one.
func loop(seed uint64) Draft {
	d := Draft{Track: generate.Track(seed)}
	if pitted, err := SuggestPit(d); err == nil {
		return pitted
	}
	return d
}

func randomEdit(r *rand.Rand) Edit {
	value, keep := r.Float64()*120-10, r.IntN(2) == 0 // some values are out of range
	handle, shape := Handle(r.IntN(4)), tracks.Shape(r.IntN(3))
	edits := []Edit{
		Insert(tracks.StraightTile(value)), Insert(tracks.TurnTile(value-50, 30)), Delete, Reverse, Split, Close, StartAt(10 * value),
		Change(keep, func(s *tracks.Segment) { handle.Set(s, value) }),
		Change(keep, func(s *tracks.Segment) { Reshape(s, shape) }),
		Change(keep, func(s *tracks.Segment) { s.SlopePct, s.WidthM = value/10, value }),
		ChangePit(func(p *tracks.Pit) { p.ExitM += value }),
		Describe(func(t *tracks.Track) { t.Closed = keep }),
	}
	return edits[r.IntN(len(edits))]
}

func TestUndoingRandomEditsGivesBackEachTrack(t *testing.T) {
	for seed := range uint64(12) {
		r, doc := rand.New(rand.NewPCG(seed, 0)), Open(loop(seed).Track)
		history := [][]byte{format.Encode(doc.Draft().Track)}
		for range 30 {
			at, before := r.IntN(len(doc.Draft().Track.Segments)), doc.Revision()
			doc.Select(Selection{at, at + r.IntN(3)})
			err := doc.Do(randomEdit(r))
			now := format.Encode(doc.Draft().Track)
			if _, unreadable := format.Decode(now); unreadable != nil {
				t.Fatalf("seed %d: a draft could not be recovered: %v", seed, unreadable)
			}
			if doc.Revision() != before {
				history = append(history, now)
			} else if !bytes.Equal(now, history[len(history)-1]) {
				t.Fatalf("seed %d: an edit that was no step (%v) changed the track", seed, err)
			}
		}
		for i := len(history) - 2; i >= 0; i-- {
			if doc.Undo(); !bytes.Equal(format.Encode(doc.Draft().Track), history[i]) {
				t.Fatalf("seed %d: undoing to step %d gave another track", seed, i)
			}
		}
		if doc.CanUndo() || doc.Unsaved() || len(history) < 10 {
			t.Fatalf("seed %d: after undoing %d steps, there is more to undo or save", seed, len(history))
		}
		for _, want := range history[1:] {
			if doc.Redo(); !bytes.Equal(format.Encode(doc.Draft().Track), want) {
				t.Fatalf("seed %d: redoing gave another track", seed)
			}
		}
	}
}

// sameRoad checks that the second course is the first one from another place, forwards or backwards.
func sameRoad(t *testing.T, a, b Draft, fromM, way float64) {
	t.Helper()
	was, now := must(tracks.Compile(a.Track)), must(tracks.Compile(b.Track))
	origin := was.At(fromM)
	for m := 0.0; m < was.LengthM; m += 7 {
		p, q := was.At(fromM+way*m), now.At(m)
		if miss := p.Pos.Sub(origin.Pos).Local(origin.Dir.Scale(way)).Dist(q.Pos); miss > 0.3 ||
			math.Abs(p.HeightM-origin.HeightM-q.HeightM+now.At(0).HeightM) > 0.1 || math.Abs(way*p.Bank-q.Bank) > 0.02 ||
			math.Abs(p.HalfWidth-q.HalfWidth) > 0.1 || math.Abs(way*p.ApronM-q.ApronM) > 0.2 {
			t.Fatalf("%s: %.0f m on from %.0f m, the road was %+v and is %+v, %.2f m away", a.Track.Name, m, fromM, p, q, miss)
		}
	}
}

func TestReversingAndMovingTheStartKeepTheShape(t *testing.T) {
	for seed := range uint64(20) {
		d := loop(seed)
		back := must(Reverse(d))
		sameRoad(t, d, back, 0, -1)
		if twice := must(Reverse(back)); !reflect.DeepEqual(twice.Track.Segments, d.Track.Segments) {
			t.Errorf("seed %d: reversing twice changed the segments", seed)
		}
		for i := range d.Track.Segments {
			if s := &d.Track.Segments[i]; s.Length() > 20 && (s.Shape == tracks.Spiral || i == int(seed)) {
				alongM := distance(d.Track, i, 0.4)
				sameRoad(t, d, must(StartAt(alongM)(d)), alongM, 1)
			}
		}
	}
}

func TestAChangeKeepsALoopClosed(t *testing.T) {
	tried, closed := 0, 0
	for seed := range uint64(15) {
		d := loop(seed)
		for i, s := range d.Track.Segments {
			for _, h := range HandlesOf(s.Shape) {
				d.Selection, tried = Only(i), tried+1
				want := h.Value(&s) * 1.15
				next := must(Change(true, func(s *tracks.Segment) { h.Set(s, want) })(d))
				if got := h.Value(&next.Track.Segments[i]); got != want {
					t.Fatalf("seed %d: segment %d was set to %v, and is %v", seed, i, want, got)
				}
				if next.Track.Meets() {
					closed++
				}
			}
		}
	}
	if t.Logf("%d of %d stayed closed", closed, tried); closed < tried*98/100 {
		t.Fail()
	}
}

func TestADragIsOneStepAndItsHandleFollowsThePointer(t *testing.T) {
	spiral := tracks.TurnTile(-80, 90)
	Reshape(&spiral, tracks.Spiral)
	start := tracks.Pose{Pos: geom.Vec{X: 100}}
	for _, s := range []tracks.Segment{tracks.StraightTile(50), tracks.TurnTile(90, 40), spiral} {
		for _, h := range HandlesOf(s.Shape) {
			doc := Open(Blank())
			if err := doc.Do(Insert(s)); err != nil {
				t.Fatal(err)
			}
			pointed := s
			for value := h.Value(&s); value < 300; value += 30 {
				h.Set(&pointed, value)
				got := h.Towards(doc.Draft().Track.Segments[1], start, h.Pos(pointed, start))
				if err := doc.Drag("handle", Change(true, func(s *tracks.Segment) { h.Set(s, got) })); err != nil || got != value {
					t.Fatalf("handle %d of shape %d: dragged to %v, got %v, %v", h, s.Shape, value, got, err)
				}
			}
			if doc.Undo(); doc.Draft().Track.Segments[1] != s {
				t.Errorf("handle %d of shape %d: one undo left %+v", h, s.Shape, doc.Draft().Track.Segments[1])
			}
		}
	}
}

func TestProblemsAreFoundWhereTheyAre(t *testing.T) {
	road := Blank()
	road.Closed = false
	road.Segments = append(road.Segments, tracks.TurnTile(270, 30), tracks.StraightTile(100), tracks.TurnTile(-45, 7))
	got := Problems(must(Raceable(road)), road.Length())
	if len(got) != 2 || got[0].Kind != Overlap || got[0].FromM > 70 || got[0].ToM < 70 || got[1].Kind != TightTurn || got[1].ToM != road.Length() {
		t.Errorf("got %+v, want a crossing at 70 m and a tight last turn", got)
	}
	for _, track := range tracks.Builtins() {
		if got := Problems(must(Raceable(track)), track.Length()); len(got) > 0 {
			t.Errorf("%s has %+v", track.Name, got)
		}
	}
}

func TestSavingNeverReplacesAFileUnseen(t *testing.T) {
	library, track := Library(t.TempDir()), loop(1).Track
	fresh := File{Path: library.PathFor("../Con")}
	if want := filepath.Join(library.Folder(), "track-con.json"); fresh.Path != want {
		t.Errorf("got %s, want %s", fresh.Path, want)
	}
	mine := must(Save(must(Save(fresh, track)), track))
	if _, err := Save(fresh, Blank()); !errors.Is(err, ErrExists) {
		t.Errorf("saving another track under the name: %v", err)
	}
	if err := os.Chtimes(mine.Path, time.Time{}, mine.Modified.Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	seen, err := Save(mine, Blank())
	if kept, _, _ := Read(mine.Path); !errors.Is(err, ErrExists) || kept.Track.Name != track.Name {
		t.Errorf("saving over another program's change: %v, and the file holds %q", err, kept.Track.Name)
	}
	must(Save(seen, Blank()))
}

func TestOnlyFinishedTracksAreOfferedAndEachHasItsOwnName(t *testing.T) {
	library, track := Library(t.TempDir()), loop(1).Track
	track.Name = "Parkland"
	must(Save(File{Path: library.PathFor("a")}, track))
	must(Save(File{Path: library.PathFor("b")}, track))
	must(Save(File{Path: library.PathFor("draft")}, Blank()))
	if err := os.WriteFile(library.PathFor("junk"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := library.Courses(); len(got) != 2 || got[0].Track.Name != "Parkland (2)" || got[1].Track.Name != "Parkland (3)" {
		t.Errorf("got %d courses: %v", len(got), got)
	}
}
