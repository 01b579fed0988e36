package catalogue

import (
	"fmt"

	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// Chosen draws the outline of a room's chosen track, even if only the host has it.
func (c Catalogue) Chosen(f *widget.Form, r paint.Rect, room *wire.Lobby) {
	if len(room.Outline) > 0 {
		sketch(f, r.Inset(page.Gap, page.Gap), room.Outline)
	} else {
		c.thumbnail(f, r, room.Choice.Track, paint.Accent)
	}
}

// thumbnail draws a track's outline, or a question mark if only the host has it.
func (c Catalogue) thumbnail(f *widget.Form, r paint.Rect, name string, ink paint.Colour) {
	if track := c.Find(name); track != nil {
		f.Outline(r, track.Outline, ink)
	} else {
		f.Text(r, "?", paint.Heading, ink, paint.Centre)
	}
}

// Ballot draws the tracks of a room's vote side by side, each over its voters, and lights the one that is winning. It
// returns the track that the player has just voted for, or "".
func (c Catalogue) Ballot(f *widget.Form, r paint.Rect, room *wire.Lobby) (vote string) {
	width := (r.W+page.RowGap)/float64(len(room.Ballot)) - page.RowGap
	for i, name := range room.Ballot {
		tile, ink := r.CutLeft(width, page.RowGap), paint.Muted
		if f.Tile(fmt.Sprint("ballot ", i), tile) {
			vote = name
		}
		if name == room.NextTrack() {
			ink = paint.Accent
		}
		tile = tile.Inset(6, 6)
		voters(f, tile.CutBottom(2*hud.BadgeRadius+2, 2), room.Voters(i))
		f.Fit(tile.CutBottom(20, 0), Title(name), ink, paint.Centre, paint.Small, paint.Caption)
		c.thumbnail(f, tile, name, ink)
	}
	return vote
}

// voters draws each one's badge or, if they are too many for that, their count.
func voters(f *widget.Form, r paint.Rect, who []wire.Profile) {
	const pitch = 2*hud.BadgeRadius + 2
	switch width := float64(len(who)) * pitch; {
	case len(who) == 0:
		f.Text(r, "Vote", paint.Caption, paint.Faint, paint.Centre)
	case width > r.W:
		f.Text(r, hud.Count(len(who), "vote"), paint.Caption, paint.Bright, paint.Centre)
	default:
		r = r.Centred(width, r.H)
		for _, voter := range who {
			hud.Badge(f.Sheet, r.CutLeft(pitch, 0).Middle(), hud.BadgeRadius, voter.Colour)
		}
	}
}
