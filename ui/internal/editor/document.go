// Package editor is a track under construction: the changes that can be made to it, their undoing, what is wrong with
// it, and its files. It knows nothing of screens or of input.
package editor

import (
	"errors"
	"reflect"
	"slices"

	"ghostline/tracks"
)

// Undo goes back so many steps, or fewer if they hold more segments than this between them.
const maxSteps, maxKeptSegments = 1000, 500_000

// Selection is a run of segments. Cursor is the end that moves when it is extended.
type Selection struct{ Anchor, Cursor int }

// Only selects one segment.
func Only(index int) Selection { return Selection{index, index} }

// Span returns the first segment, and the one after the last.
func (s Selection) Span() (from, to int) { return min(s.Anchor, s.Cursor), max(s.Anchor, s.Cursor) + 1 }

// Draft is a track and what is selected in it. Its track is always valid, but may be too short or unclosed.
// Drafts share their segments, so nothing changes one in place.
type Draft struct {
	Track tracks.Track
	Selection
}

// Edit makes one draft from another.
type Edit func(Draft) (Draft, error)

type step struct {
	Draft
	revision int
}

// Document is a draft with its history.
type Document struct {
	now          step
	past, future []step
	revisions    int
	saved        int // the revision that is on disk

	gesture string
	base    *step // from before the gesture, once that has changed something
}

// Blank returns the beginning of a new loop: a straight that is long enough for the start.
func Blank() tracks.Track {
	return tracks.Track{Name: "New track", Theme: "meadow", Closed: true, Segments: []tracks.Segment{tracks.StraightTile(100)}}
}

// Open returns a document of a valid track, with its last segment selected and nothing to save.
func Open(t tracks.Track) *Document {
	return &Document{now: step{Draft: Draft{t, Only(len(t.Segments) - 1)}}}
}

// Draft returns the present state.
func (d *Document) Draft() Draft { return d.now.Draft }

// Revision names the present track. Undoing returns to an earlier name.
func (d *Document) Revision() int { return d.now.revision }

// Unsaved reports whether closing the document would lose work.
func (d *Document) Unsaved() bool { return d.now.revision != d.saved }

// MarkSaved records which revision is on disk. A negative one is none.
func (d *Document) MarkSaved(revision int) { d.saved = revision }

// Select changes the selection, which is no step of its own.
func (d *Document) Select(s Selection) {
	d.Settle()
	d.now.Selection = s.within(d.now.Track)
}

func (s Selection) within(t tracks.Track) Selection {
	last := len(t.Segments) - 1
	return Selection{min(max(s.Anchor, 0), last), min(max(s.Cursor, 0), last)}
}

// Do makes an edit as one step, or not at all.
func (d *Document) Do(edit Edit) error {
	d.Settle()
	defer d.Settle()
	return d.Drag("", edit)
}

// Drag makes an edit in place of the last one of the same gesture, so that a whole drag is one step, and dragging
// back restores whatever it had displaced. If the edit fails, the last one stands.
func (d *Document) Drag(gesture string, edit Edit) error {
	if gesture != d.gesture {
		d.gesture, d.base = gesture, nil
	}
	base := d.now
	if d.base != nil {
		base = *d.base
	}
	next, err := edit(base.Draft)
	if err == nil {
		err = next.Track.Validate()
	}
	if fault, ok := errors.AsType[*tracks.SegmentError](err); ok {
		err = fault.Err // the segment's number may be one that it would only have had
	}
	if err != nil || reflect.DeepEqual(next.Track, d.now.Track) {
		return err
	}
	if d.base == nil {
		d.base, d.past, d.future = &base, append(d.past, base), nil
		d.forget()
	}
	d.revisions++
	next.Selection = next.within(next.Track)
	d.now = step{next, d.revisions}
	return nil
}

// Settle ends the gesture.
func (d *Document) Settle() { d.gesture, d.base = "", nil }

func (d *Document) forget() {
	kept := 0
	for i, s := range slices.Backward(d.past) {
		if kept += len(s.Track.Segments); kept > maxKeptSegments || len(d.past)-i > maxSteps {
			d.past = slices.Delete(d.past, 0, i+1)
			return
		}
	}
}

// CanUndo reports whether there is a step to undo.
func (d *Document) CanUndo() bool { return len(d.past) > 0 }

// CanRedo reports whether there is a step to redo.
func (d *Document) CanRedo() bool { return len(d.future) > 0 }

// Undo goes back a step, if there is one.
func (d *Document) Undo() { d.travel(&d.past, &d.future) }

// Redo undoes Undo.
func (d *Document) Redo() { d.travel(&d.future, &d.past) }

func (d *Document) travel(from, to *[]step) {
	d.Settle()
	if last := len(*from) - 1; last >= 0 {
		*to, d.now, *from = append(*to, d.now), (*from)[last], (*from)[:last]
	}
}
