package ui

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"ghostline/lab/study"
	"ghostline/server/spg"
	"ghostline/ui/internal/home"
)

const (
	studyDatabase       = "study.db"
	defaultParticipants = 12
)

// records is this laptop's study data. Only tasks' jobs use it, and they run one at a time.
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

func (r *records) close() error {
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
func participants(chosen home.FieldTest) (first, last int) {
	first = min(max(chosen.First, 1), study.MaxNumber)
	return first, min(max(cmp.Or(chosen.Last, defaultParticipants), first), study.MaxNumber)
}

// studyFile returns the file in use. One from the command line is not remembered.
func (a *app) studyFile() string { return cmp.Or(a.options.StudyFile, a.settings.FieldTest.StudyFile) }

// beginVisit asks for the consent of a new participant: the one with that number or, for 0, the next of the range.
func (a *app) beginVisit(design *study.Design, number int, failed func(error)) {
	first, last := participants(a.settings.FieldTest)
	if number > 0 {
		first, last = number, number
	}
	a.work(task{job: func() error {
		store, err := a.records.openForVisit()
		if err == nil {
			number, err = store.NextNumber(design, first, last)
		}
		return err
	}, then: func(err error) {
		if err != nil {
			failed(err)
			return
		}
		a.show(newConsent(design, number))
	}})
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
func (a *app) resumeVisit(code string, failed func(error)) {
	var saved *study.Visit
	autopilot := a.options.Autopilot
	a.work(task{job: func() error {
		store, err := a.records.openForVisit()
		if err == nil {
			saved, err = store.Resume(code)
		}
		switch {
		case err != nil:
			return err
		case autopilot && !saved.Simulated:
			return errors.New("that visit is a person’s, so the autopilot may not drive it; start the game without --autopilot")
		}
		return checkPredictors(saved.Design)
	}, then: func(err error) {
		if err != nil {
			failed(err)
			return
		}
		a.show(newVisit(saved))
	}})
}
