// Package studio is the screen on which tracks are built, saved, exported and test-driven.
package studio

import (
	"time"

	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/screens/trackreport"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	planID      = "plan"
	newsFor     = 12 * time.Second
	goodNewsFor = 5 * time.Second // it needs no answer, and hides the road
)

// studio is the screen on which tracks are built.
type studio struct {
	*launch.Launcher
	*workspace
	dialogs dialogSlot
	storage storage
	plan    planPane
	begin   func(*shell.Window) // for the first frame; nil after it

	tab        int
	typing     widget.Typing
	field      widget.Field // shows the tab's name, of a segment or of the track
	tileRadius int          // an index into tileRadii
}

// New returns the studio on a new track.
func New(launcher *launch.Launcher) shell.Screen { return newStudio(launcher) }

func newStudio(launcher *launch.Launcher) *studio {
	s := &studio{Launcher: launcher, workspace: &workspace{keepClosed: true}, tileRadius: 3}
	s.storage = storage{workspace: s.workspace, dialogs: &s.dialogs, library: launcher.Library, folder: launcher.Folder}
	s.plan = planPane{workspace: s.workspace}
	s.field = widget.Field{ID: "name", MaxRunes: tracks.MaxNameRunes}
	s.storage.load(editor.Blank(), editor.File{})
	s.begin = s.storage.offerRecovery
	return s
}

// Open returns the studio on a built-in track or a file, if one is named.
func Open(launcher *launch.Launcher, nameOrPath string) (shell.Screen, error) {
	s := newStudio(launcher)
	if nameOrPath == "" {
		return s, nil
	}
	source, file, err := editor.Read(nameOrPath)
	s.begin = func(win *shell.Window) {
		s.storage.show(win, source, file)
		if source.Line == nil {
			s.storage.offerRecovery(win)
		}
	}
	return s, err
}

// Import returns the studio, which reads a file once it is shown, and says there what is wrong with it.
func Import(launcher *launch.Launcher, path string) shell.Screen {
	s := newStudio(launcher)
	s.begin = func(win *shell.Window) { s.storage.openFile(win, path) }
	return s
}

func (s *studio) Update(win *shell.Window) {
	f := &win.Form
	win.Scene = nil
	if s.begin != nil {
		s.begin(win)
		s.begin = nil
	}
	s.follow()
	s.analyse(win)
	s.storage.keepCopy(win, false)
	if len(win.Keys.Dropped) > 0 && !win.Jobs.Blocked() {
		s.storage.openFile(win, win.Keys.Dropped[0])
	}
	if s.dialogs.open != nil {
		s.held = dragPoint{}
		s.dialogs.open(win)
		return
	}
	r := f.Bounds
	bar := r.CutTop(56, 0)
	status := r.CutBottom(30, 0)
	side := r.CutRight(290, 0)
	palette, profile := r.CutBottom(78, 0), r.CutBottom(64, 0)
	for _, panel := range [...]paint.Rect{bar, status, side, palette, profile} {
		f.Box(panel, 0, paint.Panel)
	}
	s.view.Area, s.plan.pits = r, s.tab == pitTab
	typing := f.Focused() == s.field.ID
	s.plan.work(win)
	s.plan.draw(win)
	s.plan.profile(win, profile.Inset(8, 0))
	s.inspector(win, side.Inset(10, 0))
	s.typing.Drop(f)
	s.palette(win, palette.Inset(8, 8), typing)
	s.toolbar(win, bar.Inset(8, 6), typing)
	s.status(f, status.Inset(12, 0))
	if f.Take(widget.Back) {
		if f.Focused() == planID {
			s.leave(win)
		}
		f.Focus(planID)
	}
}

func (s *studio) status(f *widget.Form, r paint.Rect) {
	if s.meets {
		widget.Hints(f.Sheet, r, paint.Left, widget.Hint{Key: "Drag", Does: "Handles, or the plan"}, widget.Hint{Key: "← →", Does: "Select"},
			widget.Hint{Key: "↑ ↓", Does: "Resize"}, widget.Hint{Key: "Tab", Does: "Values"}, widget.Hint{Key: "Wheel", Does: "Zoom"},
			widget.Hint{Key: "F", Does: "Fit"}, widget.Hint{Key: "H", Does: "All keys"})
		return
	}
	widget.Hints(f.Sheet, r, paint.Left, widget.Hint{Key: "1–9", Does: "Add a tile"}, widget.Hint{Key: "Del", Does: "Remove"},
		widget.Hint{Key: "← →", Does: "Select"}, widget.Hint{Key: "↑ ↓", Does: "Resize"}, widget.Hint{Key: "Tab", Does: "Values"},
		widget.Hint{Key: "C", Does: "Close the loop"}, widget.Hint{Key: "F", Does: "Fit"}, widget.Hint{Key: "H", Does: "All keys"})
}

func (s *studio) report(win *shell.Window) {
	if course, err := editor.Raceable(s.doc.Draft().Track); err != nil {
		s.refuse(win, err)
	} else {
		win.Show(trackreport.New(course, s))
	}
}

func (s *studio) leave(win *shell.Window) {
	s.storage.guard(win, func(win *shell.Window) { win.ShowMenu() })
}

func (s *studio) Close(win *shell.Window) { s.storage.keepCopy(win, true) }

func (s *studio) Failed(err error) {
	s.dialogs.open = func(win *shell.Window) {
		s.dialogs.open = nil
		s.refuse(win, err)
	}
}
