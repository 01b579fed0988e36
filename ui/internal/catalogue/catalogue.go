// Package catalogue names and draws the tracks that a player chooses among.
package catalogue

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/internal/geom"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// mostGenerated is how many generated tracks a catalogue keeps.
const mostGenerated = 16

// Catalogue is the tracks that this window can preview, by their names in a lobby.
type Catalogue map[string]*Track

// Track is a course, ready to be drawn from above.
type Track struct {
	Course    *tracks.Course
	Outline   *paint.Outline
	generated bool // by the catalogue, which keeps only a few such
}

// NewTrack works out a course's outline.
func NewTrack(course *tracks.Course) *Track {
	return &Track{Course: course, Outline: paint.NewOutline(course)}
}

// New returns the built-in and generated tracks, with the command line's own and any that the player has saved.
func New(own *tracks.Course, saved ...*tracks.Course) Catalogue {
	c := Catalogue{}
	for _, course := range append(slices.Clone(saved), own) {
		c[course.Track.Name] = NewTrack(course)
	}
	return c
}

// Find returns nil for a track that only the host has.
func (c Catalogue) Find(name string) *Track {
	if c[name] != nil || !lookup.Has(name) || name != strings.ToLower(name) {
		return c[name]
	}
	course, err := Course(name)
	if err != nil {
		return nil
	}
	var made []string
	for name, track := range c {
		if track.generated {
			made = append(made, name)
		}
	}
	if len(made) == mostGenerated {
		for _, name := range made {
			delete(c, name)
		}
	}
	_, _, generated := lookup.Split(name)
	c[name] = &Track{course, paint.NewOutline(course), generated}
	return c[name]
}

// IsOpen reports whether a track is known to be driven once, from a start to a finish.
func (c Catalogue) IsOpen(name string) bool {
	track := c.Find(name)
	return track != nil && !track.Course.Track.Closed
}

// Draw shows the track's outline and its length, on a ground of its own.
func (t *Track) Draw(f *widget.Form, r paint.Rect) {
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(12, 8)
	f.Text(r.CutBottom(16, 0), fmt.Sprintf("%.2f km", t.Course.LengthM/1000), paint.Caption, paint.Muted, paint.Right)
	f.Outline(r, t.Outline, paint.Accent)
}

// Preview draws a room's track and says what it is like. It returns the course, or nil if only the host has it.
func (c Catalogue) Preview(f *widget.Form, r paint.Rect, room *wire.Lobby, name string) *tracks.Course {
	track, words := c.Find(name), r.CutBottom(2*paint.Small.Leading(), 6)
	if track == nil || track.generated && slices.Contains(room.Tracks, name) {
		f.Box(r, widget.Radius, paint.Ink)
		if name == room.Choice.Track {
			sketch(f, r.Inset(20, 16), room.Outline)
		}
		f.Paragraph(words, "The host’s own track. It arrives when the race starts.", paint.Small, paint.Muted, paint.Left)
		return nil
	}
	track.Draw(f, r)
	about := track.Course.Track.Description
	if kind, _, generated := wire.Generated(room.Tracks, name); generated {
		about = aboutKind(kind)
	}
	f.Paragraph(words, about, paint.Small, paint.Muted, paint.Left)
	return track.Course
}

// sketch draws a lobby's outline as large as fits in r.
func sketch(f *widget.Form, r paint.Rect, outline [][2]uint8) {
	const dotsBetween, radius = 4, 2.5
	point := func(i int) geom.Vec { return geom.Vec{X: float64(outline[i][0]), Y: float64(outline[i][1])} }
	span := geom.Vec{X: 1, Y: 1}
	for i := range outline {
		span = geom.Vec{X: max(span.X, point(i).X), Y: max(span.Y, point(i).Y)}
	}
	for i := range (len(outline) - 1) * dotsBetween {
		at := point(i/dotsBetween).Lerp(point(i/dotsBetween+1), float64(i%dotsBetween)/dotsBetween)
		f.Dot(r.Middle().Along(at.Sub(span.Scale(0.5)), min(r.W/span.X, r.H/span.Y)), radius, paint.Accent)
	}
}

// Calendar cuts a championship's tracks from the foot of an area, with the next one lit.
func (c Catalogue) Calendar(f *widget.Form, area *paint.Rect, tracks []string, next int) {
	const narrowest, height = 72, 56
	columns := len(tracks)
	if area.W/float64(columns) < narrowest {
		columns = (columns + 1) / 2
	}
	r := area.CutBottom(float64((len(tracks)+columns-1)/columns)*(height+page.RowGap)-page.RowGap, page.RowGap)
	var row paint.Rect
	for round, name := range tracks {
		if round%columns == 0 {
			row = r.CutTop(height, page.RowGap)
		}
		tile, ink := row.CutLeft((r.W+page.RowGap)/float64(columns)-page.RowGap, page.RowGap), paint.Muted
		if round == next {
			ink = paint.Accent
		} else if round < next {
			ink = paint.Hover
		}
		f.Box(tile, widget.Radius, paint.Ink)
		c.thumbnail(f, tile, name, ink)
	}
}
