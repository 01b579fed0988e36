package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ghostline/internal/safefile"
	"ghostline/lab/study"
	"ghostline/lab/study/report"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/picker"
	"ghostline/ui/internal/widget"
)

const (
	studyExtension, dataExtension = ".toml", ".db"
	exportFolder, reportFile      = "study-export", "report.html"
)

// choosing is a picker that the organiser has open, and what its choice is for.
type choosing struct {
	*picker.Picker
	title, from string // from is the button that opened it
	folder      bool
	use         func(a *app, path string)
}

// ask opens a picker of files with an extension, or of folders.
func (o *organiser) ask(a *app, title, extension string, use func(*app, string)) {
	o.choosing = &choosing{picker.New(a.settings.FieldTest.Folder, extension), title, a.form.Focused(), extension == "", use}
	a.refocus("")
}

func (o *organiser) choose(a *app) {
	f, c := &a.form, o.choosing
	p := newPage(f, largeWidth, largeHeight, c.title, append(formHints("Cancel"), widget.Hint{Key: "← →", Does: "Next part"})...)
	buttons := p.body.CutBottom(widget.Height, gap)
	if len(a.keys.Dropped) > 0 {
		c.Go(a.keys.Dropped[0])
	}
	path := c.Update(f, p.body, buttons.CutRight(240, gap))
	if c.Ready() && f.Button(buttons.CutLeft(buttonWidth, gap), "Cancel") || f.Take(widget.Back) || path != "" {
		o.choosing = nil
		a.refocus(c.from)
	}
	if path == "" {
		return
	}
	if a.settings.FieldTest.Folder = path; !c.folder {
		a.settings.FieldTest.Folder = filepath.Dir(path)
	}
	c.use(a, path)
}

func (o *organiser) takeDropped(a *app, paths []string) {
	has := func(extension string) func(string) bool {
		return func(path string) bool { return strings.EqualFold(filepath.Ext(path), extension) }
	}
	switch {
	case len(paths) == 1 && has(studyExtension)(paths[0]):
		o.useStudy(a, paths[0])
	case !slices.ContainsFunc(paths, func(path string) bool { return !has(dataExtension)(path) }):
		o.merge(a, paths...)
	default:
		o.failed(errors.New("drop one study file (.toml) here, or other laptops’ copies (.db)"))
	}
}

// useStudy keeps the choice even if the file has a mistake, so that it can be mended and checked again.
func (o *organiser) useStudy(a *app, path string) {
	a.options.StudyFile, a.settings.FieldTest.StudyFile = "", path
	o.refresh(a, func() { o.say(fmt.Sprintf("“%s” is ready to run.", o.design.Title)) })
}

// perform runs a job that returns what to tell the organiser, and then shows whatever it has changed.
func (o *organiser) perform(a *app, job func() (string, error)) {
	var news string
	var read overview
	o.say("")
	a.work(task{job: func() (err error) {
		news, err = job()
		read, _ = a.records.read("") // whatever is wrong with the data, the job has met it first
		return err
	}, then: func(err error) {
		if o.visits = read.visits; err != nil {
			o.failed(err)
		} else {
			o.say(news)
		}
	}})
}

// unused returns a path in a folder that nothing has yet, so that nobody's work is written over.
func unused(folder, name, extension string) string {
	path := filepath.Join(folder, name+extension)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(folder, fmt.Sprintf("%s-%d%s", name, n, extension))
	}
}

func (o *organiser) writeDefault(a *app, folder string) {
	var path string
	a.work(task{job: func() error {
		path = unused(folder, "study", studyExtension)
		err := safefile.Write(path, study.DefaultFile())
		if err == nil {
			a.reveal(folder)
		}
		return err
	}, then: func(err error) {
		if err != nil {
			o.failed(err)
			return
		}
		a.options.StudyFile, a.settings.FieldTest.StudyFile = "", path
		o.refresh(a, func() {
			o.say("The study is now " + safefile.Shown(path) + "\nChange it in a plain text editor, save it, and choose “Check it again”.")
		})
	}})
}

// saveCopy merges into the copy, so that saving again brings it up to date and can lose nothing that is in it.
func (o *organiser) saveCopy(a *app, folder string) {
	first, last := participants(a.settings.FieldTest)
	path := filepath.Join(folder, fmt.Sprintf("participants-%d-to-%d%s", first, last, dataExtension))
	o.perform(a, func() (string, error) {
		store, err := study.Open(path)
		if err != nil {
			return "", err
		}
		merged, err := store.Merge(a.records.path())
		return strings.Join(append([]string{"The copy is " + safefile.Shown(path)}, merged.Warnings...), "\n"), cmp.Or(err, store.Close())
	})
}

func (o *organiser) merge(a *app, paths ...string) {
	o.perform(a, func() (string, error) {
		store, err := a.records.open()
		if err != nil {
			return "", err
		}
		var news []string
		for _, path := range paths {
			m, err := store.Merge(path)
			if err != nil {
				return "", err
			}
			news = append(news, fmt.Sprintf("Merged %s: %d new, %d brought up to date, %d here already, %d deleted because they withdrew.",
				safefile.Shown(filepath.Base(path)), m.Added, m.Updated, m.Unchanged, m.Withdrawn))
			news = append(news, m.Warnings...)
		}
		return strings.Join(news, "\n"), nil
	})
}

func (o *organiser) export(a *app, parent string) {
	o.perform(a, func() (string, error) {
		data, err := study.Read(a.records.path())
		if err != nil {
			return "", err
		}
		if len(data.Participants)+data.Withdrawn == 0 {
			return "", errors.New("there is nothing to export yet; run a visit, or merge another laptop’s copy")
		}
		// It replaces the export before it, so that nobody who has withdrawn since is left there.
		folder := filepath.Join(parent, exportFolder)
		if err := study.Export(data, folder); err != nil {
			return "", err
		}
		if _, err := report.Write(data, filepath.Join(folder, reportFile)); err != nil {
			return "", err
		}
		a.reveal(folder)
		news := fmt.Sprintf("The tables and %s, for %s, are in %s", reportFile, hud.Count(len(data.Participants), "participant"), safefile.Shown(folder))
		return strings.Join(append([]string{news}, data.Warnings...), "\n"), nil
	})
}

// reveal shows a folder, by its absolute path, in the system's file manager. Without one, the path on screen serves.
func reveal(folder string) {
	manager := exec.Command(cmp.Or(map[string]string{"windows": "explorer", "darwin": "open"}[runtime.GOOS], "xdg-open"), folder)
	if manager.Start() == nil {
		go func() { _ = manager.Wait() }()
	}
}
