package ui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"ghostline/internal/safefile"
	"ghostline/lab/study"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	startVisit                 = "Start a visit"
	largeWidth, largeHeight    = 1100, 672 // of a panel that fills the window
	organiserColumn, newsLines = 440, 4
)

// organiser is the screen from which a field test is run. It shows nobody's order of races, since participants see it.
type organiser struct {
	overview
	// admit goes straight on to a visit once the overview is read.
	admit, loaded bool

	progress widget.List
	news     widget.Reader
	choosing *choosing
}

func newOrganiser() *organiser {
	return &organiser{
		progress: widget.List{ID: "progress", RowHeight: 38, Pickable: true},
		news:     widget.Reader{ID: "news", Style: paint.Small},
	}
}

func (o *organiser) say(text string) { o.news.Show(text, paint.Bright) }

func (o *organiser) failed(err error) { o.news.Show(sentence(err.Error()), paint.Danger) }

// refresh reads the study file and the data afresh, and goes on if nothing is wrong with them.
func (o *organiser) refresh(a *app, then func()) {
	var read overview
	file := a.studyFile()
	a.work(task{job: func() (err error) {
		read, err = a.records.read(file)
		return err
	}, then: func(err error) {
		if o.overview, o.loaded = read, true; err != nil {
			o.admit = false
			o.failed(err)
		} else if then != nil {
			then()
		}
	}})
}

// admitParticipant is what `study run` opens on.
func (o *organiser) admitParticipant(a *app) {
	failed := func(err error) {
		o.admit = false
		o.failed(err)
	}
	switch number := a.options.Participant; {
	case o.codeOf(number) != "":
		a.resumeVisit(o.codeOf(number), failed)
	case number == 0 && len(o.unfinished()) > 0:
		a.show(newReturning(o.overview))
	default:
		a.beginVisit(o.design, number, failed)
	}
}

func (o *organiser) update(a *app) {
	a.stage = nil
	switch {
	case !o.loaded && a.task == nil && o.admit:
		o.refresh(a, func() { o.admitParticipant(a) })
	case !o.loaded && a.task == nil:
		o.refresh(a, nil)
	case !o.loaded || o.admit:
		if a.waiting() {
			a.form.Text(a.form.Bounds, "• • •", paint.Title, paint.Muted, paint.Centre)
		}
	case o.choosing != nil:
		o.choose(a)
	default:
		o.page(a)
	}
}

func (o *organiser) page(a *app) {
	f := &a.form
	p := newPage(f, largeWidth, largeHeight, "Field test", formHints("Back")...)
	if a.waiting() {
		f.Text(p.header, "Working, please wait", paint.Heading, paint.Amber, paint.Right)
	}
	f.Prefer(startVisit)
	buttons := p.body.CutBottom(widget.Height, gap)
	news := p.body.CutBottom(newsLines*paint.Small.Leading()+14, gap)
	left := p.body.CutLeft(organiserColumn, sectionGap)
	o.studyControls(a, &left)
	o.rangeControls(a, &left)
	o.dataControls(a, &left)
	o.progressList(a, p.body)
	if o.news.Text != "" {
		f.Read(news, &o.news)
	} else {
		f.Fit(news, "Each answer is saved as it is given, in "+safefile.Shown(a.records.path()), paint.Muted, paint.Left, paint.Small)
	}

	if f.Button(buttons.CutLeft(buttonWidth, gap), "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
	start := buttons.CutRight(240, gap)
	if f.Button(buttons.CutRight(300, gap), "Resume or withdraw by code") {
		a.show(newReturning(o.overview))
	}
	if f.Button(start, startVisit) {
		o.start(a)
	}
	if a.task == nil && len(a.keys.Dropped) > 0 {
		o.takeDropped(a, a.keys.Dropped)
	}
}

// start reads the study file again first, since a participant who met an edited one cannot be pooled with the rest.
func (o *organiser) start(a *app) {
	shown := o.design
	o.refresh(a, func() {
		if shown == nil || shown.Hash != o.design.Hash {
			o.say("The study file has changed, so this is a new study. Check it above, and start the visit again.")
			return
		}
		a.beginVisit(o.design, 0, o.failed)
	})
}

// halves cuts a row of two controls from the top of r.
func halves(r *paint.Rect) (left, right paint.Rect) {
	right = r.CutTop(widget.Height, 6)
	return right.CutLeft((right.W-6)/2, 6), right
}

func (o *organiser) studyControls(a *app, r *paint.Rect) {
	f, name, summary, ink := &a.form, "The default study", "This file cannot be used yet.", paint.Danger
	if file := a.studyFile(); file != "" {
		name = safefile.Shown(filepath.Base(file))
	}
	if d := o.design; d != nil {
		summary, ink = fmt.Sprintf("%s of %s, %s after each", hud.Count(len(d.Plan(1)), "race"), hud.Count(d.Laps, "lap"),
			hud.Count(len(d.Questions), "question")), paint.Muted
	}
	if o.design != nil { // for comparing laptops
		f.Text(paint.Rect{X: r.X, Y: r.Y, W: r.W, H: labelHeight}, "Hash "+o.design.Hash, paint.Small, paint.Faint, paint.Right)
	}
	label(f, r, "Study")
	f.Text(r.CutTop(24, 0), name, paint.Strong, paint.Bright, paint.Left)
	f.Text(r.CutTop(22, 6), summary, paint.Small, ink, paint.Left)
	left, right := halves(r)
	if f.Button(left, "Choose a study file") {
		o.ask(a, "Choose a study file", studyExtension, o.useStudy)
	}
	if f.Button(right, "Make one to edit") {
		o.ask(a, "Where shall the study file go?", "", o.writeDefault)
	}
	if a.studyFile() == "" {
		f.Paragraph(r.CutTop(widget.Height, 6), "A study file sets the consent text, the questions, their language and the races.",
			paint.Small, paint.Muted, paint.Left)
		return
	}
	left, right = halves(r)
	if f.Button(left, "Check it again") {
		o.useStudy(a, a.studyFile())
	}
	if f.Button(right, "Use the default") {
		f.Focus(startVisit)
		o.useStudy(a, "")
	}
}

func (o *organiser) rangeControls(a *app, r *paint.Rect) {
	f, chosen := &a.form, &a.settings.FieldTest
	label(f, r, "This laptop’s participants")
	left, right := halves(r)
	first, last := participants(*chosen)
	if by := f.Step(left, widget.Stepper{Label: "First", Value: strconv.Itoa(first)}); by != 0 {
		chosen.First, chosen.Last = first+by, last
		chosen.First, chosen.Last = participants(*chosen)
	}
	if by := f.Step(right, widget.Stepper{Label: "Last", Value: strconv.Itoa(last)}); by != 0 {
		chosen.First, chosen.Last = first, max(last+by, first)
		chosen.First, chosen.Last = participants(*chosen)
	}
	if a.now >= a.saveSettingsAt { // a crash must not bring back a range that another laptop has
		a.saveSettings()
	}
}

func (o *organiser) dataControls(a *app, r *paint.Rect) {
	f := &a.form
	label(f, r, "Data")
	left, right := halves(r)
	if f.Button(left, "Save a copy") {
		o.ask(a, "Where shall the copy go?", "", o.saveCopy)
	}
	if f.Button(right, "Merge a laptop’s copy") {
		o.ask(a, "Choose another laptop’s copy", dataExtension, func(a *app, path string) { o.merge(a, path) })
	}
	if f.Button(r.CutTop(widget.Height, 0), "Export the tables and the report") {
		o.ask(a, "Where shall the export go?", "", o.export)
	}
}

func (o *organiser) progressList(a *app, r paint.Rect) {
	f := &a.form
	label(f, &r, fmt.Sprintf("Progress: %d begun, %d finished", len(o.visits), len(o.visits)-len(o.unfinished())))
	advice, ink := o.advice()
	f.Paragraph(r.CutBottom(2*paint.Small.Leading(), 6), advice, paint.Small, ink, paint.Left)
	picked := f.Rows(r, &o.progress, len(o.visits), func(i int, row paint.Rect) {
		p := &o.visits[i]
		state, ink := fmt.Sprintf("%d of %d", p.RacesDone, p.RacesPlanned), paint.Amber
		if p.Finished {
			state, ink = "Finished", paint.Accent
		}
		f.Text(row.CutLeft(54, 14), strconv.Itoa(p.Number), paint.Strong, paint.Muted, paint.Right)
		f.Text(row.CutLeft(116, gap), p.Code, paint.Strong, paint.Bright, paint.Left)
		f.Text(row.CutRight(70, gap), state, paint.Small, ink, paint.Right)
		switch {
		case p.Simulated:
			f.Text(row, "simulated", paint.Small, paint.Muted, paint.Left)
		case o.foreign(*p):
			f.Text(row, "another study", paint.Small, paint.Muted, paint.Left)
		}
	})
	if len(o.visits) == 0 {
		f.Text(r, "Nobody has begun yet", paint.Body, paint.Muted, paint.Centre)
	}
	if picked >= 0 {
		a.resumeVisit(o.visits[picked].Code, o.failed)
	}
}

func (o *organiser) foreign(p study.Participant) bool {
	return o.design != nil && p.StudyHash != o.design.Hash
}

func (o *organiser) advice() (string, paint.Colour) {
	switch {
	case o.design == nil:
		return "", 0
	case slices.ContainsFunc(o.visits, o.foreign):
		return "Some visits were made with another study file. Numbers start afresh with each.", paint.Amber
	}
	return fmt.Sprintf("Give each laptop its own numbers. Participants in multiples of %d balance the order of the races.",
		o.design.GroupSize()), paint.Muted
}
