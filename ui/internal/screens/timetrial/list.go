// Package timetrial is one player against the clock: the list of tracks with their records, the laps, and their summary.
package timetrial

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const trialsWidth, trialsHeight = 952, 680

// trackRow is a track with its records in one class.
type trackRow struct {
	*catalogue.Track
	class   *game.Class
	key     laptime.Key
	boards  laptime.Boards
	targets atomic.Pointer[laptime.Targets] // nil until the scripted drivers have set them

	// A row of generated tracks has these.
	kind   lookup.Kind
	number uint64

	challenge *challenge // nil unless the row is a downloaded record
}

// trackList is the screen that chooses a time trial.
type trackList struct {
	*launch.Launcher
	store  *laptime.Store // nil if nothing is kept
	rows   []*trackRow
	picks  widget.List
	picker catalogue.NumberPicker
	fresh  bool // the boards have been read since the last trial
	// The class for circuits and that for rally stages are chosen apart.
	circuitClass, stageClass *game.Class
	driving                  *shell.Job // sets the targets that are missing
}

// New returns the screen that chooses a time trial.
func New(launcher *launch.Launcher) shell.Screen { return newList(launcher) }

func newList(launcher *launch.Launcher) *trackList {
	s := &trackList{Launcher: launcher, picks: widget.List{ID: "tracks", RowHeight: 38, Pickable: true}}
	s.circuitClass, s.stageClass = s.Race.CarClass(), game.Rally
	if path := s.Folder.Path(); path != "" {
		s.store = laptime.NewStore(path, s.Folder.Report)
	}
	return s
}

func (s *trackList) Failed(err error) { s.Folder.Report(err) }

// newRows returns the command line's track, and then every built-in or saved one that is another road. Between
// those two is a row for each kind of generated track.
func newRows(own *tracks.Course, saved ...*tracks.Course) []*trackRow {
	rows := []*trackRow{newRow(own)}
	for _, track := range tracks.Builtins() {
		if key := laptime.KeyOf(track); key != rows[0].key {
			if course, err := tracks.Compile(track); err == nil { // a test compiles them all
				rows = append(rows, newRow(course))
			}
		}
	}
	for _, kind := range catalogue.Kinds() {
		if v, err := generatedRow(kind, 1); err == nil {
			rows = append(rows, v)
		}
	}
	for _, course := range saved {
		key := laptime.KeyOf(course.Track)
		if !slices.ContainsFunc(rows, func(v *trackRow) bool { return v.key == key && v.Course.Track.Name == course.Track.Name }) {
			rows = append(rows, newRow(course))
		}
	}
	return rows
}

// load reads the boards, after any laps that are still being saved. If it cannot, they stay as they are in memory.
func (s *trackList) load(win *shell.Window) {
	rows, name := s.rows, win.Profile().Name
	var boards []laptime.Boards
	win.Jobs.Start(shell.Job{Kind: shell.Blocking, Work: func(context.Context) error {
		if rows == nil {
			rows = newRows(s.Race.Course, s.Library.Courses()...)
			downloaded, err := downloadedRows(s.Folder)
			rows = append(rows, downloaded...)
			s.Folder.Report(err)
		}
		rows = s.inChosenClasses(rows)
		boards = s.readBoards(name, rows)
		return nil
	}, Then: func(error) {
		s.rows, s.fresh = rows, true
		s.driving.Cancel()
		shown := s.picks.Selected()
		s.driving = driveTargets(win, slices.Concat(rows[shown:], rows[:shown])...)
		for i := range boards {
			rows[i].boards = boards[i]
		}
	}})
}

// readBoards waits for the disk. It returns nil if there are none to read.
func (s *trackList) readBoards(name string, rows []*trackRow) []laptime.Boards {
	if s.store == nil {
		return nil
	}
	var keys []laptime.Key
	for _, v := range rows {
		keys = append(keys, v.key)
	}
	boards, err := s.store.Load(name, keys...)
	if err != nil {
		s.Folder.Report(fmt.Errorf("cannot read the records: %w", err))
		return nil
	}
	return boards
}

// driveTargets has the scripted drivers set the targets of each row that has none, in turn.
func driveTargets(win *shell.Window, rows ...*trackRow) *shell.Job {
	return win.Jobs.Start(shell.Job{Work: func(ctx context.Context) error {
		for _, v := range rows {
			if v.targets.Load() != nil {
				continue
			}
			targets, err := laptime.DriveTargets(ctx, v.Course, v.class)
			if err == nil { // or else nobody wants them any more
				v.targets.Store(targets)
			}
		}
		return nil
	}})
}

func (s *trackList) Update(win *shell.Window) {
	f := &win.Form
	if !s.fresh && !win.Jobs.Blocked() {
		s.load(win)
	}
	win.ShowBackdrop()
	hints := []widget.Hint{{Key: "↑ ↓", Does: "Track"}, {Key: "Enter", Does: "Drive"}, {Key: "Esc", Does: "Back"}}
	switch {
	case s.rows == nil || s.rows[s.picks.Selected()].challenge != nil:
	case s.rows[s.picks.Selected()].kind != "":
		hints = append(hints, widget.Hint{Key: "← →", Does: "Number"})
	default:
		hints = append(hints, widget.Hint{Key: "← →", Does: "Car"})
	}
	p := page.New(f, trialsWidth, trialsHeight, "Time trial", hints...)
	f.Text(p.Header, win.Profile().Name, paint.Heading, paint.Muted, paint.Right)
	if s.rows == nil {
		return
	}
	buttons, left := p.Body.CutBottom(widget.Height, page.Gap), p.Body.CutLeft(290, page.SectionGap)
	picked := f.Rows(left.CutTop(8*s.picks.RowHeight+12, page.Gap), &s.picks, len(s.rows), func(i int, r paint.Rect) {
		s.rows[i].row(f, r, i == s.picks.Selected())
	})
	v := s.rows[s.picks.Selected()]
	win.Backdrop.Course = v.Course
	if v.kind != "" {
		s.renumber(win, left.CutTop(widget.Height, page.Gap))
	}
	s.picker.Typing.Drop(f)
	v.Draw(f, left)
	s.chooseClass(win, p.Body.CutTop(classHeight, page.Gap), v)
	v.drawBoards(f, p.Body)

	// A click only shows a track, or the mouse could never look before it drives.
	if f.Button("drive", buttons.CutRight(page.ButtonWidth, page.Gap), "Drive") || picked >= 0 && !win.Keys.Click {
		s.drive(win, v)
	}
	if page.Back(f, &buttons, "Back") {
		win.ShowMenu()
	}
	f.Text(buttons, v.rule(), paint.Small, paint.Muted, paint.Centre)
}

// lastStart returns the kind of lap that a trial here is mostly made of.
func (t *trackRow) lastStart() laptime.Start {
	if t.Course.Track.Closed {
		return laptime.Flying
	}
	return laptime.Standing
}

func (t *trackRow) rule() string {
	if c := t.challenge; c != nil {
		return fmt.Sprintf("You chase a record of %s, by %s", timetext.Millis(c.LapMS), c.name)
	}
	if t.Course.Track.Closed {
		return "Lap 1 starts from the grid, so it has records of its own."
	}
	return "One run, from the start to the finish."
}

func (t *trackRow) row(f *widget.Form, r paint.Rect, shown bool) {
	record, ink := t.boards[t.lastStart()].Record, paint.Bright
	if shown {
		ink = paint.Accent
	}
	if c := t.challenge; c != nil {
		r.CutLeft(f.Text(paint.Rect{X: r.X, Y: r.Y, W: r.W * 0.6, H: r.H}, catalogue.Title(t.Course.Track.Name), paint.Strong, ink, paint.Left), page.Gap)
		f.Text(r, "vs "+c.name, paint.Small, paint.Amber, paint.Right)
		return
	}
	r.CutRight(f.Text(r, hud.LapTime(record.MS()), paint.Body, paint.Muted, paint.Right), 6)
	if medal, won := t.targets.Load().Won(record); won {
		f.Dot(r.CutRight(14, 6).Middle(), 6, page.MedalColour(medal))
	}
	name := catalogue.Title(t.Course.Track.Name)
	if t.kind != "" {
		name = catalogue.KindLabel(t.kind)
	}
	f.Text(r, name, paint.Strong, ink, paint.Left)
}
