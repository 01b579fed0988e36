// Package replays is the list of saved races, and the viewer that plays one.
package replays

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/safefile"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/picker"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const replaysWidth, replaysHeight, deleteWidth = 860, 640, 230

// fileList is the list of saved races.
type fileList struct {
	folder *datafolder.Folder

	listed  bool
	files   []datafolder.Replay
	list    widget.List
	picker  *picker.Picker // while it is open
	problem string
	delete  widget.Confirm

	summaries []summary // of the first files
	reading   *shell.Job
}

// NewList returns the screen that lists a data folder's replays.
func NewList(folder *datafolder.Folder) shell.Screen { return &fileList{folder: folder} }

// summary is what a row says of a file's contents.
type summary struct {
	race, winner string
	ink          paint.Colour
}

func summarise(path string) summary {
	r, err := replay.Load(path)
	if err != nil {
		return summary{race: "Cannot be played", ink: paint.Danger}
	}
	result := r.Result()
	title := catalogue.Title(result.Track)
	switch {
	case r.Race.Mode != game.PlainRace:
		title += ", " + strings.ToLower(hud.ModeName(r.Race.Mode))
	case r.Race.Course.Track.Closed:
		title += ", " + hud.Count(r.Race.Laps, "lap")
	}
	s := summary{title, "Not finished", paint.Bright}
	switch first := result.Cars[0]; {
	case r.Truncated:
		s.winner = "Recording cut short"
	case first.Finished && len(result.Teams) > 0:
		s.winner = fmt.Sprintf("Won by the %s team", result.Teams[0].Team)
	case first.Finished:
		s.winner = "Won by " + first.Name
	}
	return s
}

func (s *fileList) Update(win *shell.Window) {
	win.ShowBackdrop()
	if !s.listed && !win.Jobs.Blocked() {
		s.find(win)
	}
	if len(s.summaries) < len(s.files) && !s.reading.Pending() {
		s.read(win)
	}
	if s.picker != nil {
		s.browse(win)
	} else {
		s.layOut(win)
	}
	if len(win.Keys.Dropped) > 0 {
		s.open(win, win.Keys.Dropped[0])
	}
}

func (s *fileList) failed(err error) {
	if err != nil {
		s.problem = err.Error() + "." // it may begin with a path, which takes no capital
	}
}

func (s *fileList) find(win *shell.Window) {
	shell.Compute(win.Jobs, shell.Loading, func(context.Context) ([]datafolder.Replay, error) { return s.folder.Replays() }, func(files []datafolder.Replay, err error) {
		s.listed, s.files = true, files
		s.list = widget.List{ID: "replays", RowHeight: 48, Pickable: true}
		s.failed(err)
	})
}

// read summarises the next files, for a moment, so that the list fills in as they are read.
func (s *fileList) read(win *shell.Window) {
	const batchFor = 50 * time.Millisecond
	var read []summary
	files := s.files[len(s.summaries):]
	s.reading = win.Jobs.Start(shell.Job{Work: func(context.Context) error {
		for began := time.Now(); len(read) < len(files) && time.Since(began) < batchFor; {
			read = append(read, summarise(files[len(read)].Path))
		}
		return nil
	}, Then: func(error) { s.summaries = append(s.summaries, read...) }})
}

func (s *fileList) open(win *shell.Window, path string) {
	if win.Jobs.Blocked() {
		return
	}
	s.picker, s.problem = nil, ""
	shell.Compute(win.Jobs, shell.Loading, func(context.Context) (*Viewer, error) {
		r, err := replay.Load(path)
		if err != nil {
			return nil, err
		}
		return NewViewer(r, s), nil
	}, func(v *Viewer, err error) {
		s.failed(err)
		if v != nil {
			win.Show(v)
		}
	})
}

func (s *fileList) layOut(win *shell.Window) {
	f := &win.Form
	p := page.New(f, replaysWidth, replaysHeight, "Replays", append(page.Hints("Back"), widget.Hint{Key: "Del", Does: "Delete"})...)
	if win.Jobs.Slow() {
		f.Text(p.Header, "Loading", paint.Heading, paint.Muted, paint.Right)
	}
	if !s.listed {
		return
	}
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	page.Problem(f, &p.Body, s.problem)
	if picked := f.Rows(p.Body, &s.list, len(s.files), func(i int, r paint.Rect) { s.row(f, i, r) }); picked >= 0 {
		s.open(win, s.files[picked].Path)
	}
	if len(s.files) == 0 {
		r := p.Body.Centred(p.Body.W, 70)
		f.Text(r.CutTop(36, 4), "No replays yet", paint.Heading, paint.Bright, paint.Centre)
		f.Text(r, "Finish a race, and it will be here to watch.", paint.Body, paint.Muted, paint.Centre)
	}
	if page.Back(f, &buttons, "Back") {
		win.ShowMenu()
	}
	if len(s.files) > 0 {
		s.offerDelete(f, buttons.CutLeft(deleteWidth, page.Gap))
	}
	if f.Button("open a file", buttons.CutRight(page.ButtonWidth, page.Gap), "Open a file") {
		s.picker, s.problem = picker.New(win.Jobs, "", datafolder.ReplayExt), ""
		win.Refocus("")
	}
}

// offerDelete deletes the selected replay, after a question. The Delete key leads to it from the list.
func (s *fileList) offerDelete(f *widget.Form, r paint.Rect) {
	const deleteID = "delete"
	if f.Take(widget.Delete) {
		f.Focus(deleteID)
	}
	if !f.Confirm(&s.delete, deleteID, r, "Delete the marked one", "Delete it for good?") {
		return
	}
	i := s.list.Selected()
	s.folder.DeleteReplay(s.files[i].Path)
	s.reading.Cancel()
	s.files = slices.Delete(slices.Clone(s.files), i, i+1) // the job that was cancelled may still be reading them
	if i < len(s.summaries) {
		s.summaries = slices.Delete(s.summaries, i, i+1)
	}
	f.Focus(s.list.ID)
}

func (s *fileList) row(f *widget.Form, i int, r paint.Rect) {
	file := s.files[i]
	if mark := r.CutLeft(8, page.Gap); i == s.list.Selected() {
		f.Dot(mark.Middle(), 4, paint.Accent)
	}
	name := file.Saved.Local().Format("2 Jan 2006, 15:04")
	if _, downloaded := file.Download(); downloaded {
		name = "Record from a server"
	} else if file.Name != "" {
		name = safefile.Shown(file.Name)
	}
	f.Text(r.CutLeft(230, page.Gap), name, paint.Body, paint.Muted, paint.Left)
	if i < len(s.summaries) {
		about := s.summaries[i]
		f.Text(r.CutLeft(250, page.Gap), about.race, paint.Strong, about.ink, paint.Left)
		f.Text(r, about.winner, paint.Body, paint.Muted, paint.Right)
	}
}

func (s *fileList) browse(win *shell.Window) {
	f := &win.Form
	p := page.New(f, replaysWidth, replaysHeight, "Open a replay", page.Hints("Cancel")...)
	if path, done := s.picker.Update(f, p.Body); path != "" {
		s.open(win, path)
		win.Refocus("")
	} else if done {
		s.picker = nil
		win.Refocus("open a file")
	}
}
