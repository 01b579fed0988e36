package browser

import (
	"context"
	"fmt"
	"slices"

	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/replays"
	"ghostline/ui/internal/screens/timetrial"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// leaderboards shows a dedicated server's ratings, and the records of each of its tracks.
type leaderboards struct {
	from   *rooms
	tracks answer[wire.TrackList]
	board  answer[wire.Board]
	// track is the one whose board is shown, or zero for the ratings.
	track wire.TrackInfo

	pages, rows widget.List
	download    *shell.Job
	problem     string
}

func newLeaderboards(from *rooms) *leaderboards {
	return &leaderboards{
		from: from, pages: widget.List{ID: "pages", RowHeight: 38, Pickable: true}, rows: widget.List{ID: "rows", RowHeight: 38},
	}
}

func (l *leaderboards) Failed(err error) { l.problem = page.Sentence(err.Error()) }

func (l *leaderboards) Close(*shell.Window) {
	l.from.ratings.stop()
	l.tracks.stop()
	l.board.stop()
	l.download.Cancel()
	l.problem = ""
}

func (l *leaderboards) Update(win *shell.Window) {
	if l.tracks.refresh(win, standingsEvery, over(l.from.connectTo(win, l.from.endpoint), directory.Tracks)) {
		l.pages.Select(1 + slices.IndexFunc(l.tracks.value.Tracks, func(t wire.TrackInfo) bool { return t.ID == l.track.ID }))
		if l.from.moveOn(l.tracks.err) {
			l.board.stop() // a record's number is for the server that gave it
			l.tracks.dueAt = win.Now + roomsEvery
		}
	}
	f, conn := &win.Form, l.from.connectTo(win, l.from.endpoint)

	win.ShowBackdrop()
	p := page.New(f, page.LargeWidth, page.LargeHeight, "Standings", append(page.Hints("Back"), widget.Hint{Key: "← →", Does: "Tracks, table"})...)
	f.Text(p.Header, l.from.listing.value.Name, paint.Strong, paint.Accent, paint.Right)
	f.Grid()
	side := p.Body.CutLeft(230, page.SectionGap)
	back := side.CutBottom(widget.Height, page.Gap)
	l.choose(win, side)
	if l.track.ID == "" {
		l.from.ratings.refresh(win, standingsEvery, over(conn, directory.Ratings))
		l.ratings(f, p.Body)
	} else {
		l.refreshBoard(win)
		l.records(win, p.Body)
	}
	switch {
	case l.download.Pending() && f.Take(widget.Back):
		l.download.Cancel()
	case f.Button("back", back, "Back") || f.Take(widget.Back):
		win.Show(l.from)
	}
}

// choose lists the ratings, and then the tracks.
func (l *leaderboards) choose(win *shell.Window, r paint.Rect) {
	f, tracks := &win.Form, l.tracks.value.Tracks
	picked := f.Rows(r, &l.pages, 1+len(tracks), func(i int, row paint.Rect) {
		name, ink := "Ratings", paint.Bright
		if i > 0 {
			name = catalogue.Title(tracks[i-1].Name)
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
		l.download.Cancel()
		// A held key passes many tracks, and the server need hear only of the one that it stops at.
		l.board, l.problem = answer[wire.Board]{dueAt: win.Now + play.SendEvery}, ""
		l.rows.Rewind()
	}
	l.track = track
	if picked > 0 && !win.Keys.Click && len(boardRows(&l.board.value)) > 0 {
		f.Focus(l.rows.ID)
	}
}

// refreshBoard keeps the selection on its driver, whom a new record may have moved.
func (l *leaderboards) refreshBoard(win *shell.Window) {
	before, id := boardRows(&l.board.value), l.track.ID
	arrived := l.board.refresh(win, standingsEvery, over(l.from.connectTo(win, l.from.endpoint), func(f directory, ctx context.Context) (*wire.Board, error) {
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

// fetch downloads a record, to race against or to watch. Nothing of it is kept or shown unless it verifies here.
func (l *leaderboards) fetch(win *shell.Window, row wire.BoardRow, toRace bool) {
	l.problem = ""
	if row.Record == 0 {
		l.problem = "This server has no replay of that lap."
		return
	}
	lapMS, player := hud.MS(row.TimeS), win.Profile().Name
	get := over(l.from.connectTo(win, l.from.endpoint), func(f directory, ctx context.Context) (*wire.Record, error) { return f.Record(ctx, row.Record) })
	var show func()
	l.download.Cancel()
	l.download = win.Jobs.Start(shell.Job{Work: func(ctx context.Context) error {
		record, err := get(ctx)
		if err != nil {
			return fmt.Errorf("cannot fetch the record: %w", err)
		}
		r, err := replay.Decode(record.Replay)
		var rival *laptime.Rival
		if err == nil {
			rival, err = laptime.RivalFrom(ctx, r, record.Car, lapMS)
		}
		if err != nil {
			return fmt.Errorf("the record was refused, and not saved: %w", err)
		}
		if toRace {
			start := timetrial.Challenge(l.from.Launcher, player, r.Race, rival, l)
			show = func() {
				l.from.Folder.SaveDownload(record.Replay, record.Car, lapMS, r.Save)
				start(win)
			}
			return nil
		}
		viewer := replays.NewViewer(r, l)
		viewer.Follow(record.Car)
		if rival.Record.Start == laptime.Flying {
			viewer.Seek(float64(rival.Began))
		}
		show = func() { win.Show(viewer) }
		return nil
	}, Then: func(err error) {
		if err != nil {
			l.Failed(err)
			return
		}
		show()
	}})
}
