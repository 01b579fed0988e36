package studio

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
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

// storage opens and saves a workspace's track, and loses no work in doing so.
type storage struct {
	*workspace
	dialogs *dialogSlot
	library editor.Library
	folder  *datafolder.Folder

	file editor.File // to which Save writes, if it has a path
	copy autosave
}

func (s *storage) load(t tracks.Track, file editor.File) {
	s.open(t)
	s.file, s.copy = file, autosave{id: rand.Text()}
}

// keepCopy keeps a copy on disk for as long as there is unsaved work.
func (s *storage) keepCopy(win *shell.Window, now bool) {
	c := &s.copy
	id := s.copy.id
	t := s.doc.Draft().Track
	switch {
	case !s.doc.Unsaved() && c.kept:
		c.kept = false
		win.Jobs.Queue(func() { s.folder.Report(s.library.Forget(id)) })
	case s.doc.Unsaved() && (now || win.Now >= c.due && (!c.kept || c.revision != s.doc.Revision())):
		c.kept = true
		c.revision = s.doc.Revision()
		c.due = win.Now + autosaveEvery
		win.Jobs.Queue(func() { s.folder.Report(s.library.Autosave(id, t)) })
	}
}

func (s *storage) offerRecovery(win *shell.Window) {
	find := func(context.Context) (*editor.Leftover, error) { return s.library.Leftover() }
	shell.Compute(win.Jobs, shell.Loading, find, func(found *editor.Leftover, err error) {
		s.folder.Report(err)
		if found == nil {
			return
		}
		s.dialogs.question(win, "Recover your track?",
			fmt.Sprintf("“%s” (%.0f m) has changes from %s that were never saved.", found.Track.Name, found.Track.Length(), found.Modified.Format("2 January at 15:04")),
			page.Item{ID: "recover", Label: "Recover", Do: func() {
				s.load(found.Track, editor.File{})
				s.copy = autosave{id: found.ID, kept: true}
				s.doc.MarkSaved(-1)
			}},
			page.Item{ID: "discard", Label: "Discard", Do: func() { win.Jobs.Queue(func() { s.folder.Report(s.library.Forget(found.ID)) }) }},
			page.Item{ID: "not now", Label: "Not now"})
	})
}

// guard asks what is to become of unsaved work, before something that would lose it.
func (s *storage) guard(win *shell.Window, then func(*shell.Window)) {
	if !s.doc.Unsaved() {
		then(win)
		return
	}
	s.dialogs.question(win, "Save your changes?", fmt.Sprintf("“%s” has changes that are not saved.", s.doc.Draft().Track.Name),
		page.Item{ID: "save", Label: "Save", Do: func() { s.save(win, then) }},
		page.Item{ID: "discard", Label: "Discard", Do: func() { s.saved(win, then) }},
		page.Item{ID: "cancel", Label: "Cancel"})
}

func (s *storage) saved(win *shell.Window, then func(*shell.Window)) {
	s.doc.MarkSaved(s.doc.Revision())
	s.keepCopy(win, false)
	if then != nil {
		then(win)
	}
}

// write saves to a file, and asks first if that would lose something.
func (s *storage) write(win *shell.Window, to editor.File, t tracks.Track, done func(editor.File)) {
	shell.Compute(win.Jobs, shell.Blocking, func(context.Context) (editor.File, error) { return editor.Save(to, t) }, func(to editor.File, err error) {
		switch {
		case errors.Is(err, editor.ErrExists), errors.Is(err, editor.ErrComments):
			s.dialogs.question(win, "Replace the file?", fmt.Sprintf("%s %v.", safefile.Shown(to.Path), err),
				page.Item{ID: "replace", Label: "Replace", Do: func() { s.write(win, to, t, done) }}, page.Item{ID: "keep it", Label: "Keep it"})
			win.Refocus("keep it")
		case err != nil:
			s.refuse(win, err)
		default:
			done(to)
		}
	})
}

func (s *storage) save(win *shell.Window, then func(*shell.Window)) {
	if s.file.Path == "" {
		s.askName(win, then)
		return
	}
	s.saveTo(win, s.file, s.doc.Draft().Track.Name, then)
}

func (s *storage) saveTo(win *shell.Window, to editor.File, name string, then func(*shell.Window)) {
	t := s.doc.Draft().Track
	t.Name = name
	s.write(win, to, t, func(file editor.File) {
		s.do(win, "", editor.Describe(func(t *tracks.Track) { t.Name = name }))
		s.file = file
		if err := editor.Finished(t); err != nil {
			s.say(win, paint.Amber, page.Sentence("saved as a draft, which races do not offer yet: "+err.Error()))
		} else if filepath.Dir(file.Path) == s.library.Folder() {
			s.say(win, paint.Accent, "Saved. Quick race, time trial and your own games now offer it.")
		} else {
			s.say(win, paint.Accent, "Saved to "+safefile.Shown(file.Path)+". “Save as” adds it to your races’ tracks.")
		}
		s.saved(win, then)
	})
}

func (s *storage) askName(win *shell.Window, then func(*shell.Window)) {
	if s.library == "" {
		s.refuse(win, errors.New("there is no data folder to save in; export the track instead"))
		return
	}
	field := widget.Field{ID: "track name", Label: "Track name", Placeholder: s.doc.Draft().Track.Name, MaxRunes: tracks.MaxNameRunes}
	s.dialogs.ask(win, func(win *shell.Window) {
		f := &win.Form
		p := page.New(f, page.DialogWidth, 290, "Save the track", page.Hints("Cancel")...)
		buttons := p.Body.CutBottom(widget.Height, page.Gap)
		entered := page.Field(f, &p.Body, &field)
		if f.Button("save", buttons.CutRight(page.ButtonWidth, page.Gap), "Save") || entered {
			name := cmp.Or(strings.TrimSpace(field.String()), field.Placeholder)
			to := editor.File{Path: s.library.PathFor(name)}
			if to.Path == s.file.Path {
				to = s.file
			}
			s.dialogs.ask(win, nil)
			s.saveTo(win, to, name, then)
		}
		if page.Back(f, &buttons, "Cancel") {
			s.dialogs.ask(win, nil)
		}
	})
}

// openFile reads first, so that a broken file costs nothing.
func (s *storage) openFile(win *shell.Window, nameOrPath string) {
	s.dialogs.ask(win, nil)
	var file editor.File
	shell.Await(win.Jobs, func() (source trackfile.Source, err error) {
		source, file, err = editor.Read(nameOrPath)
		return source, err
	}, func(source trackfile.Source) { s.show(win, source, file) }, func(err error) { s.refuse(win, err) })
}

// show opens what a file holds. A line is not yet a track, so its choices come first.
func (s *storage) show(win *shell.Window, source trackfile.Source, file editor.File) {
	if source.Line != nil {
		s.askSurvey(win, editor.Survey{Name: source.Track.Name, Line: *source.Line})
		return
	}
	s.guard(win, func(win *shell.Window) {
		s.load(source.Track, file)
		if len(source.Changes) > 0 {
			s.say(win, paint.Amber, page.Sentence("the import "+strings.Join(source.Changes, "; ")))
		}
	})
}

// adopt opens a track that was made here, and so is in no file yet.
func (s *storage) adopt(win *shell.Window, t tracks.Track) {
	s.dialogs.ask(win, nil)
	s.guard(win, func(win *shell.Window) {
		s.load(t, editor.File{})
		s.doc.MarkSaved(-1)
		s.say(win, paint.Accent, "T drives it, and Ctrl+S adds it to your races’ tracks.")
	})
}

func (s *storage) askOpen(win *shell.Window) {
	var files []editor.File
	list, builtins := widget.List{ID: "tracks", RowHeight: 40, Pickable: true}, tracks.Builtins()
	dialog := func(win *shell.Window) {
		f := &win.Form
		p := page.New(f, 640, 640, "Open a track", page.Hints("Cancel")...)
		buttons := p.Body.CutBottom(widget.Height, page.Gap)
		entry := func(i int) (name, kind, source string) {
			if i < len(files) {
				return safefile.Shown(filepath.Base(files[i].Path)), files[i].Modified.Format("2 Jan 2006, 15:04"), files[i].Path
			}
			name = builtins[i-len(files)].Name
			return page.Capitalised(name), "Built in", name
		}
		if picked := f.Rows(p.Body, &list, len(files)+len(builtins), func(i int, r paint.Rect) {
			name, kind, _ := entry(i)
			r.CutRight(f.Text(r, kind, paint.Small, paint.Muted, paint.Right), page.Gap)
			f.Text(r, name, paint.Body, paint.Bright, paint.Left)
		}); picked >= 0 {
			_, _, source := entry(picked)
			s.openFile(win, source)
		}
		if f.Button("file", buttons.CutRight(300, page.Gap), "A track or a GPS trace") {
			s.dialogs.browse(win, "Open a file", trackfile.Extensions, func(path string) { s.openFile(win, path) })
		}
		if page.Back(f, &buttons, "Cancel") {
			s.dialogs.ask(win, nil)
		}
	}
	win.Jobs.Start(shell.Job{
		Kind: shell.Blocking,
		Work: func(context.Context) error { files = s.library.Saved(); return nil },
		Then: func(error) { s.dialogs.ask(win, dialog) },
	})
}

func (s *storage) askExport(win *shell.Window) {
	t := s.doc.Draft().Track
	as := func(extension string) func() {
		return func() {
			name := editor.FileName(t.Name) + extension
			s.dialogs.browse(win, "Export to a folder", "", func(folder string) {
				s.write(win, editor.File{Path: filepath.Join(folder, name)}, t, func(file editor.File) {
					s.say(win, paint.Accent, "Exported to "+safefile.Shown(file.Path))
				})
			})
		}
	}
	s.dialogs.question(win, "Export the track", "JSON keeps everything. XML is for TORCS and Speed Dreams. CSV holds the centre line and the widths.",
		page.Item{ID: "json", Label: "JSON", Do: as(".json")}, page.Item{ID: "xml", Label: "XML", Do: as(".xml")}, page.Item{ID: "csv", Label: "CSV", Do: as(".csv")}, page.Item{ID: "cancel", Label: "Cancel"})
}
