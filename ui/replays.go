package ui

import (
	"context"

	"ghostline/game/replay"
	"ghostline/internal/safefile"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/picker"
	"ghostline/ui/internal/widget"
)

const replaysWidth, replaysHeight = 860, 640

// replays is the list of saved races. Its zero value is ready to show.
type replays struct {
	listed  bool
	files   []home.Replay
	list    widget.List
	picker  *picker.Picker // while it is open
	problem string

	// The files are read one by one, away from the frame.
	summaries   []summary
	arriving    chan summary
	stopReading context.CancelFunc
}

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
	title := trackTitle(result.Track)
	if r.Race.Course.Track.Closed {
		title += ", " + hud.Count(r.Race.Laps, "lap")
	}
	s := summary{title, "Not finished", paint.Bright}
	if first := result.Cars[0]; first.Finished {
		s.winner = "Won by " + first.Name
	}
	return s
}

func (s *replays) update(a *app) {
	a.showBackdrop()
	if !s.listed && a.task == nil {
		s.find(a)
	}
	if s.listed && s.stopReading == nil {
		s.read(a)
	}
	for range len(s.arriving) {
		s.summaries = append(s.summaries, <-s.arriving)
	}
	if s.picker != nil {
		s.browse(a)
	} else {
		s.page(a)
	}
	if len(a.keys.Dropped) > 0 {
		s.open(a, a.keys.Dropped[0])
	}
}

// load is work for a job that only reads: its failure is told on this screen, and is never the window's.
func (s *replays) load(a *app, job func() error, then func(ok bool)) {
	var err error
	s.problem = ""
	a.work(task{job: func() error { err = job(); return nil }, then: func(error) {
		if err != nil {
			s.problem = err.Error() + "." // it may begin with a path, which takes no capital
		}
		then(err == nil)
	}})
}

func (s *replays) find(a *app) {
	var files []home.Replay
	s.load(a, func() (err error) { files, err = a.folder.Replays(); return err }, func(bool) {
		s.listed, s.files, s.list = true, files, widget.List{ID: "replays", RowHeight: 48, Pickable: true}
	})
}

// read summarises the files that have no summary yet.
func (s *replays) read(a *app) {
	ctx, stop := context.WithCancel(a.life)
	files := s.files[len(s.summaries):]
	arriving := make(chan summary, len(files))
	s.arriving, s.stopReading = arriving, stop
	go func() {
		for i := 0; i < len(files) && ctx.Err() == nil; i++ {
			arriving <- summarise(files[i].Path)
		}
	}()
}

func (s *replays) close(*app) {
	if s.stopReading != nil {
		s.stopReading()
		s.stopReading = nil
	}
}

func (s *replays) open(a *app, path string) {
	if a.task != nil {
		return
	}
	var v *viewer
	s.picker = nil
	s.load(a, func() error {
		r, err := replay.Load(path)
		if err == nil {
			v = newViewer(r, s)
		}
		return err
	}, func(ok bool) {
		if ok {
			a.show(v)
		}
	})
}

func (s *replays) page(a *app) {
	f := &a.form
	p := newPage(f, replaysWidth, replaysHeight, "Replays", formHints("Back")...)
	if a.waiting() {
		f.Text(p.header, "Loading", paint.Heading, paint.Muted, paint.Right)
	}
	if !s.listed {
		return
	}
	buttons := p.body.CutBottom(widget.Height, gap)
	showProblem(f, &p.body, s.problem)
	if picked := f.Rows(p.body, &s.list, len(s.files), func(i int, r paint.Rect) { s.row(f, i, r) }); picked >= 0 {
		s.open(a, s.files[picked].Path)
	}
	if len(s.files) == 0 {
		r := p.body.Centred(p.body.W, 70)
		f.Text(r.CutTop(36, 4), "No replays yet", paint.Heading, paint.Bright, paint.Centre)
		f.Text(r, "Finish a race, and it will be here to watch.", paint.Body, paint.Muted, paint.Centre)
	}
	if f.Button(buttons.CutLeft(buttonWidth, gap), "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
	if f.Button(buttons.CutRight(buttonWidth, gap), "Open a file") {
		s.picker, s.problem = picker.New("", home.ReplayExt), ""
		a.refocus("")
	}
}

func (s *replays) row(f *widget.Form, i int, r paint.Rect) {
	file := s.files[i]
	name := file.Saved.Local().Format("2 Jan 2006, 15:04")
	if _, downloaded := file.Download(); downloaded {
		name = "Record from a server"
	} else if file.Name != "" {
		name = safefile.Shown(file.Name)
	}
	f.Text(r.CutLeft(230, gap), name, paint.Body, paint.Muted, paint.Left)
	if i < len(s.summaries) {
		about := s.summaries[i]
		f.Text(r.CutLeft(250, gap), about.race, paint.Strong, about.ink, paint.Left)
		f.Text(r, about.winner, paint.Body, paint.Muted, paint.Right)
	}
}

func (s *replays) browse(a *app) {
	f := &a.form
	p := newPage(f, replaysWidth, replaysHeight, "Open a replay", formHints("Cancel")...)
	cancel := p.body.CutBottom(widget.Height, gap)
	if path := s.picker.Update(f, p.body, paint.Rect{}); path != "" {
		s.open(a, path)
		a.refocus("")
	} else if s.picker.Ready() && f.Button(cancel.CutLeft(buttonWidth, 0), "Cancel") || f.Take(widget.Back) {
		s.picker = nil
		a.refocus("Open a file")
	}
}
