package ui

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/picker"
	"ghostline/ui/internal/widget"
)

const autosaveEvery = time.Second

// autosave is the state of a document's spare copy.
type autosave struct {
	id       string
	kept     bool
	revision int
	due      time.Duration
}

// keepCopy keeps a copy on disk for as long as there is unsaved work.
func (s *studio) keepCopy(a *app, now bool) {
	c, id, t := &s.copy, s.copy.id, s.doc.Draft().Track
	switch {
	case !s.doc.Unsaved() && c.kept:
		c.kept = false
		a.later(func() { a.folder.Report(s.shelf.Forget(id)) })
	case s.doc.Unsaved() && (now || a.now >= c.due && (!c.kept || c.revision != s.doc.Revision())):
		c.kept, c.revision, c.due = true, s.doc.Revision(), a.now+autosaveEvery
		a.later(func() { a.folder.Report(s.shelf.Autosave(id, t)) })
	}
}

// ask gives the screen to a dialog, or takes it back.
func (s *studio) ask(a *app, dialog func(*app)) {
	s.dialog, s.held = dialog, grip{}
	a.refocus("")
}

// question asks for one of some answers, the first of which is suggested. Esc gives the last.
func (s *studio) question(a *app, title, text string, answers ...pauseItem) {
	s.ask(a, func(a *app) {
		f := &a.form
		p := newPage(f, 640, 310, title, formHints(answers[len(answers)-1].label)...)
		buttons := p.body.CutBottom(widget.Height, gap)
		width := (buttons.W+gap)/float64(len(answers)) - gap
		f.Paragraph(p.body, text, paint.Body, paint.Bright, paint.Left)
		for i, answer := range answers {
			if f.Button(buttons.CutLeft(width, gap), answer.label) || i == len(answers)-1 && f.Take(widget.Back) {
				if s.ask(a, nil); answer.do != nil {
					answer.do()
				}
			}
		}
	})
}

func (s *studio) offerRecovery(a *app) {
	var found *editor.Leftover
	a.work(task{job: func() (err error) {
		found, err = s.shelf.Leftover()
		return err
	}, then: func(err error) {
		if a.folder.Report(err); found == nil {
			return
		}
		s.question(a, "Recover your track?",
			fmt.Sprintf("“%s” (%.0f m) has changes from %s that were never saved.", found.Track.Name, found.Track.Length(), found.Modified.Format("2 January at 15:04")),
			pauseItem{"Recover", func() {
				s.load(found.Track, editor.File{})
				s.copy = autosave{id: found.ID, kept: true}
				s.doc.MarkSaved(-1)
			}},
			pauseItem{"Discard", func() { a.later(func() { a.folder.Report(s.shelf.Forget(found.ID)) }) }},
			pauseItem{"Not now", nil})
	}})
}

// guard asks what is to become of unsaved work, before something that would lose it.
func (s *studio) guard(a *app, then func(*app)) {
	if !s.doc.Unsaved() {
		then(a)
		return
	}
	s.question(a, "Save your changes?", fmt.Sprintf("“%s” has changes that are not saved.", s.doc.Draft().Track.Name),
		pauseItem{"Save", func() { s.save(a, then) }},
		pauseItem{"Discard", func() { s.saved(a, then) }},
		pauseItem{"Cancel", nil})
}

func (s *studio) saved(a *app, then func(*app)) {
	s.doc.MarkSaved(s.doc.Revision())
	if s.keepCopy(a, false); then != nil {
		then(a)
	}
}

// write saves to a file, and asks first if that would replace something unseen.
func (s *studio) write(a *app, to editor.File, t tracks.Track, done func(editor.File)) {
	a.work(task{job: func() (err error) {
		to, err = editor.Save(to, t)
		return err
	}, then: func(err error) {
		switch {
		case errors.Is(err, editor.ErrExists):
			s.question(a, "Replace the file?", safefile.Shown(to.Path)+" holds something else, which would be lost.",
				pauseItem{"Replace", func() { s.write(a, to, t, done) }}, pauseItem{"Keep it", nil})
			a.refocus("Keep it")
		case err != nil:
			s.refuse(a, err)
		default:
			done(to)
		}
	}})
}

func (s *studio) save(a *app, then func(*app)) {
	if s.file.Path == "" {
		s.askName(a, then)
		return
	}
	s.saveTo(a, s.file, s.doc.Draft().Track.Name, then)
}

func (s *studio) saveTo(a *app, to editor.File, name string, then func(*app)) {
	t := s.doc.Draft().Track
	t.Name = name
	s.write(a, to, t, func(file editor.File) {
		s.do(a, "", editor.Describe(func(t *tracks.Track) { t.Name = name }))
		s.file = file
		if err := editor.Finished(t); err != nil {
			s.say(a, paint.Amber, sentence("saved as a draft, which races do not offer yet: "+err.Error()))
		} else if filepath.Dir(file.Path) == s.shelf.Folder() {
			s.say(a, paint.Accent, "Saved. Quick race, time trial and your own games now offer it.")
		} else {
			s.say(a, paint.Accent, "Saved to "+safefile.Shown(file.Path)+". “Save as” adds it to your races’ tracks.")
		}
		s.saved(a, then)
	})
}

func (s *studio) askName(a *app, then func(*app)) {
	if s.shelf == "" {
		s.refuse(a, errors.New("there is no data folder to save in; export the track instead"))
		return
	}
	field := widget.Field{ID: "Track name", Placeholder: s.doc.Draft().Track.Name, MaxRunes: tracks.MaxNameRunes}
	s.ask(a, func(a *app) {
		f := &a.form
		p := newPage(f, dialogWidth, 290, "Save the track", formHints("Cancel")...)
		buttons := p.body.CutBottom(widget.Height, gap)
		entered := labelledField(f, &p.body, &field)
		if f.Button(buttons.CutRight(buttonWidth, gap), "Save") || entered {
			name := cmp.Or(strings.TrimSpace(field.String()), field.Placeholder)
			to := editor.File{Path: s.shelf.PathFor(name)}
			if to.Path == s.file.Path {
				to = s.file
			}
			s.ask(a, nil)
			s.saveTo(a, to, name, then)
		}
		if f.Button(buttons.CutLeft(buttonWidth, gap), "Cancel") || f.Take(widget.Back) {
			s.ask(a, nil)
		}
	})
}

// openFile reads first, so that a broken file costs nothing.
func (s *studio) openFile(a *app, nameOrPath string) {
	var t tracks.Track
	var file editor.File
	s.ask(a, nil)
	a.work(task{job: func() (err error) {
		t, file, err = editor.Read(nameOrPath)
		return err
	}, then: func(err error) {
		if err != nil {
			s.refuse(a, err)
		} else {
			s.guard(a, func(*app) { s.load(t, file) })
		}
	}})
}

func (s *studio) askOpen(a *app) {
	var files []editor.File
	list, builtins := widget.List{ID: "tracks", RowHeight: 40, Pickable: true}, tracks.Builtins()
	dialog := func(a *app) {
		f := &a.form
		p := newPage(f, 640, 640, "Open a track", formHints("Cancel")...)
		buttons := p.body.CutBottom(widget.Height, gap)
		entry := func(i int) (name, kind, source string) {
			if i < len(files) {
				return safefile.Shown(filepath.Base(files[i].Path)), files[i].Modified.Format("2 Jan 2006, 15:04"), files[i].Path
			}
			name = builtins[i-len(files)].Name
			return capitalised(name), "Built in", name
		}
		if picked := f.Rows(p.body, &list, len(files)+len(builtins), func(i int, r paint.Rect) {
			name, kind, _ := entry(i)
			r.CutRight(f.Text(r, kind, paint.Small, paint.Muted, paint.Right), gap)
			f.Text(r, name, paint.Body, paint.Bright, paint.Left)
		}); picked >= 0 {
			_, _, source := entry(picked)
			s.openFile(a, source)
		}
		if f.Button(buttons.CutRight(300, gap), "A JSON, XML or CSV file") {
			s.browse(a, "Open a file", ".json .xml .csv", func(path string) { s.openFile(a, path) })
		}
		if f.Button(buttons.CutLeft(buttonWidth, gap), "Cancel") || f.Take(widget.Back) {
			s.ask(a, nil)
		}
	}
	a.work(task{job: func() error { files = s.shelf.Saved(); return nil }, then: func(error) { s.ask(a, dialog) }})
}

// browse asks for a file with one of some extensions, or without any for a folder.
func (s *studio) browse(a *app, title, extensions string, use func(path string)) {
	files := picker.New(".", extensions)
	s.ask(a, func(a *app) {
		f := &a.form
		p := newPage(f, largeWidth, largeHeight, title, formHints("Cancel")...)
		buttons := p.body.CutBottom(widget.Height, gap)
		path := files.Update(f, p.body, buttons.CutRight(240, gap))
		if files.Ready() && f.Button(buttons.CutLeft(buttonWidth, gap), "Cancel") || f.Take(widget.Back) || path != "" {
			s.ask(a, nil)
		}
		if path != "" {
			use(path)
		}
	})
}

func (s *studio) askExport(a *app) {
	t := s.doc.Draft().Track
	as := func(extension string) func() {
		return func() {
			name := editor.FileName(t.Name) + extension
			s.browse(a, "Export to a folder", "", func(folder string) {
				s.write(a, editor.File{Path: filepath.Join(folder, name)}, t, func(file editor.File) {
					s.say(a, paint.Accent, "Exported to "+safefile.Shown(file.Path))
				})
			})
		}
	}
	s.question(a, "Export the track", "JSON keeps everything. XML is for TORCS and Speed Dreams. CSV holds the centre line and the widths.",
		pauseItem{"JSON", as(".json")}, pauseItem{"XML", as(".xml")}, pauseItem{"CSV", as(".csv")}, pauseItem{"Cancel", nil})
}
