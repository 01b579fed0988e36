package ui

import (
	"context"
	"slices"

	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// leaderboards shows a hall's ratings, and the records of each of its tracks.
type leaderboards struct {
	from   *rooms
	tracks query[wire.TrackList]
	board  query[wire.Board]
	// track is the one whose board is shown, or zero for the ratings.
	track wire.TrackInfo

	pages, rows widget.List
	download    query[download]
	problem     string
}

func newLeaderboards(from *rooms) *leaderboards {
	return &leaderboards{
		from: from, pages: widget.List{ID: "pages", RowHeight: 38, Pickable: true}, rows: widget.List{ID: "rows", RowHeight: 38},
	}
}

func (l *leaderboards) failed(err error) { l.problem = sentence(err.Error()) }

func (l *leaderboards) close(*app) {
	l.from.ratings.stop()
	l.tracks.stop()
	l.board.stop()
	l.download.stop()
	l.problem = ""
}

func (l *leaderboards) update(a *app) {
	if l.tracks.refresh(a, standingsEvery, over(a.lineTo(l.from.hall), foyer.Tracks)) {
		l.pages.Select(1 + slices.IndexFunc(l.tracks.value.Tracks, func(t wire.TrackInfo) bool { return t.ID == l.track.ID }))
		if l.from.moveOn(l.tracks.err) {
			l.board.stop() // a record's number is for the server that gave it
			l.tracks.dueAt = a.now + roomsEvery
		}
	}
	f, line := &a.form, a.lineTo(l.from.hall)
	l.followDownload(a)
	a.showBackdrop()
	p := newPage(f, hallWidth, hallHeight, "Standings", append(formHints("Back"), widget.Hint{Key: "← →", Does: "Tracks, table"})...)
	f.Text(p.header, l.from.listing.value.Name, paint.Strong, paint.Accent, paint.Right)
	f.Grid()
	side := p.body.CutLeft(230, sectionGap)
	back := side.CutBottom(widget.Height, gap)
	l.choose(a, side)
	if l.track.ID == "" {
		l.from.ratings.refresh(a, standingsEvery, over(line, foyer.Ratings))
		l.ratings(f, p.body)
	} else {
		l.refreshBoard(a)
		l.records(a, p.body)
	}
	switch {
	case l.download.busy() && f.Take(widget.Back):
		l.download.stop()
	case f.Button(back, "Back") || f.Take(widget.Back):
		a.show(l.from)
	}
}

// choose lists the ratings, and then the tracks.
func (l *leaderboards) choose(a *app, r paint.Rect) {
	f, tracks := &a.form, l.tracks.value.Tracks
	picked := f.Rows(r, &l.pages, 1+len(tracks), func(i int, row paint.Rect) {
		name, ink := "Ratings", paint.Bright
		if i > 0 {
			name = trackTitle(tracks[i-1].Name)
		}
		if i == l.pages.Selected() {
			ink = paint.Accent
		}
		f.Text(row, name, paint.Strong, ink, paint.Left)
	})
	if len(tracks) == 0 && l.tracks.known {
		f.Paragraph(r.Inset(pickedPadding, 56), "A track is listed here once it has a record.", paint.Small, paint.Muted, paint.Left)
	}
	var track wire.TrackInfo
	if i := l.pages.Selected(); i > 0 {
		track = tracks[i-1]
	}
	if track.ID != l.track.ID {
		l.board.stop()
		l.download.stop()
		// A held key passes many tracks, and the server need hear only of the one that it stops at.
		l.board, l.problem = query[wire.Board]{dueAt: a.now + sendEvery}, ""
		l.rows.Rewind()
	}
	if l.track = track; picked > 0 && !a.keys.Click && len(boardRows(&l.board.value)) > 0 {
		f.Focus(l.rows.ID)
	}
}

// refreshBoard keeps the selection on its driver, whom a new record may have moved.
func (l *leaderboards) refreshBoard(a *app) {
	before, id := boardRows(&l.board.value), l.track.ID
	arrived := l.board.refresh(a, standingsEvery, over(a.lineTo(l.from.hall), func(f foyer, ctx context.Context) (*wire.Board, error) {
		return f.Board(ctx, id)
	}))
	if i := l.rows.Selected(); arrived && i < len(before) {
		same := func(row wire.BoardRow) bool {
			return row.Tag == before[i].Tag && row.Name == before[i].Name && (row.Rank == 0) == (before[i].Rank == 0)
		}
		l.rows.Select(max(slices.IndexFunc(boardRows(&l.board.value), same), 0))
	}
}

// withOwn returns a table with the player's row at its end, if it is too far down to be in it.
func withOwn[Row wire.BoardRow | wire.RatingRow](rows []Row, own *Row, yours func(Row) bool) []Row {
	if own == nil || slices.ContainsFunc(rows, yours) {
		return rows
	}
	return append(slices.Clip(rows), *own)
}

func boardRows(b *wire.Board) []wire.BoardRow {
	return withOwn(b.Rows, b.Own, func(row wire.BoardRow) bool { return row.Yours && row.Rank == b.Own.Rank })
}
