// Package fieldtest is the screens of a field test: the organiser's, and the pages and races of a participant's visit.
package fieldtest

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"ghostline/lab/study"
	"ghostline/server/spg"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/shell"
)

const (
	studyDatabase       = "study.db"
	defaultParticipants = 12
)

// Laptop is this computer's part in a field test. It is what the screens of this package share.
type Laptop struct {
	*launch.Launcher
	// Without these, the study and the next number are those that the organiser has chosen.
	StudyFile   string
	Participant int

	records records
	reveal  func(folder string)
}

// New returns a laptop whose data stays open until a shell closes.
func New(s *shell.Shell, launcher *launch.Launcher) *Laptop {
	l := &Laptop{Launcher: launcher, records: records{home: s.Folder.Path()}}
	l.reveal = func(folder string) { reveal(s.Jobs, folder) }
	s.Attach(l)
	return l
}

// Close closes the data, once all that was given has been saved.
func (l *Laptop) Close(win *shell.Window) {
	win.Jobs.Start(shell.Job{Kind: shell.Queued, Work: l.records.close})
}

// Organiser returns the screen from which the test is run. With admit, it goes straight on to a visit.
func (l *Laptop) Organiser(admit bool) shell.Screen {
	o := l.newOrganiser()
	o.admit = admit
	return o
}

// records is this laptop's study data. Only queued jobs use it, and they run one at a time.
type records struct {
	home  string
	store *study.Store
}

func (r *records) path() string { return filepath.Join(r.home, studyDatabase) }

// open tries again after a failure, which the organiser may have mended since.
func (r *records) open() (*study.Store, error) {
	if r.home == "" {
		return nil, errors.New("a field test needs a data folder; set GHOSTLINE_HOME")
	}
	var err error
	if r.store == nil {
		r.store, err = study.Open(r.path())
	}
	return r.store, err
}

// openForVisit also makes sure that a whole visit can be saved.
func (r *records) openForVisit() (*study.Store, error) {
	store, err := r.open()
	if err != nil {
		return nil, err
	}
	return store, store.CheckWritable()
}

func (r *records) visit(code string) (*study.Visit, error) {
	store, err := r.open()
	if err != nil {
		return nil, err
	}
	return store.Resume(code)
}

func (r *records) close(context.Context) error {
	if r.store == nil {
		return nil
	}
	return r.store.Close()
}

// overview is the study and everyone's progress, as last read.
type overview struct {
	design *study.Design // nil if the study file has a mistake
	visits []study.Participant
}

// read returns as much as can be read, and the first thing that could not.
func (r *records) read(studyFile string) (o overview, err error) {
	if studyFile == "" {
		o.design = study.Default()
	} else {
		o.design, err = study.Load(studyFile)
	}
	store, storeErr := r.open()
	if storeErr == nil {
		o.visits, storeErr = store.Visits()
	}
	return o, cmp.Or(err, storeErr)
}

func (o *overview) unfinished() []study.Participant {
	return slices.DeleteFunc(slices.Clone(o.visits), func(p study.Participant) bool { return p.Finished })
}

// codeOf returns the code of whoever has a number in this study, if anyone has.
func (o *overview) codeOf(number int) string {
	for _, p := range o.visits {
		if p.Number == number && p.StudyHash == o.design.Hash {
			return p.Code
		}
	}
	return ""
}

// participants returns this laptop's range, within its limits whatever the settings file says.
func participants(chosen datafolder.FieldTest) (first, last int) {
	first = min(max(chosen.First, 1), study.MaxNumber)
	return first, min(max(cmp.Or(chosen.Last, defaultParticipants), first), study.MaxNumber)
}

// studyFile returns the file in use. One from the command line is not remembered.
func (l *Laptop) studyFile(win *shell.Window) string {
	return cmp.Or(l.StudyFile, win.Settings.FieldTest.StudyFile)
}

// beginVisit asks for the consent of a new participant: the one with that number or, for 0, the next of the range.
func (l *Laptop) beginVisit(win *shell.Window, design *study.Design, number int, failed func(error)) {
	first, last := participants(win.Settings.FieldTest)
	if number > 0 {
		first, last = number, number
	}
	shell.Await(win.Jobs, func() (int, error) {
		store, err := l.records.openForVisit()
		if err != nil {
			return 0, err
		}
		return store.NextNumber(design, first, last)
	}, func(next int) { win.Show(l.newConsent(design, next)) }, failed)
}

// checkPredictors finds a model file that has gone missing now, since at a race its name would say which race that is.
func checkPredictors(design *study.Design) error {
	for _, name := range design.Predictors {
		if _, err := spg.NewPredictor(name); err != nil {
			return err
		}
	}
	return nil
}

// resumeVisit takes a participant back to where they stopped.
func (l *Laptop) resumeVisit(win *shell.Window, code string, failed func(error)) {
	shell.Await(win.Jobs, func() (*study.Visit, error) {
		if _, err := l.records.openForVisit(); err != nil {
			return nil, err
		}
		saved, err := l.records.visit(code)
		switch {
		case err != nil:
			return nil, err
		case l.Autopilot && !saved.Simulated:
			return nil, errors.New("that visit is a person’s, so the autopilot may not drive it; start the game without --autopilot")
		}
		return saved, checkPredictors(saved.Design)
	}, l.showVisit(win), failed)
}

func (l *Laptop) showVisit(win *shell.Window) func(*study.Visit) {
	return func(saved *study.Visit) { win.Show(l.newVisit(saved)) }
}
