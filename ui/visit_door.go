package ui

import (
	"errors"

	"ghostline/lab/study"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// consent comes before a visit. Nothing is stored unless the participant agrees.
type consent struct {
	design *study.Design
	number int
	text   widget.Reader
}

func newConsent(design *study.Design, number int) *consent {
	return &consent{design, number, widget.Reader{ID: "consent", Text: design.Consent, Style: paint.Large}}
}

func (c *consent) update(a *app) {
	f, w, l := &a.form, &c.design.Words, newLeaf(a)
	l.caption(c.design.Title)
	l.lead(56, w.ConsentHeading)
	more := l.body.CutBottom(24, 4)
	if f.Read(l.body, &c.text); c.text.More() {
		f.Fit(more, "↓ "+w.ReadOn, paint.Amber, paint.Centre, paint.Strong, paint.Small)
	}
	f.Rest() // consent is not given by one Enter too many
	agreed, declined := l.pair(w.Agree, w.Decline)
	l.hints(a, w)
	switch {
	case agreed:
		c.begin(a)
	case declined || f.Take(widget.Back):
		a.show(&farewellPage{w, w.Declined})
	}
}

func (c *consent) begin(a *app) {
	var begun *study.Visit
	simulated := a.options.Autopilot
	a.work(task{job: func() error {
		store, err := a.records.open()
		if err == nil {
			begun, err = store.Begin(c.design, c.number, simulated)
		}
		return err
	}, then: func(err error) {
		if err != nil {
			a.show(newOrganiserWith(err))
			return
		}
		a.show(newVisit(begun))
	}})
}

func newOrganiserWith(problem error) *organiser {
	o := newOrganiser()
	o.failed(problem)
	return o
}

// farewellPage tells someone who has declined or withdrawn that nothing of theirs is kept.
type farewellPage struct {
	words *study.Words
	text  string
}

func (p *farewellPage) update(a *app) {
	l := newLeaf(a)
	l.notice(p.words.ThanksHeading, p.text)
	if a.form.Button(l.footer.Centred(largeButtonWidth, largeButton), p.words.Finish) || a.form.Take(widget.Back) {
		a.show(newOrganiser())
	}
	l.hints(a, p.words)
}

// returning takes the code of a participant who has come back, to carry on or to withdraw.
type returning struct {
	design  *study.Design // nil if the study file has a mistake, which stops no visit that has begun
	words   *study.Words
	waiting []study.Participant
	codes   widget.List
	code    widget.Field
	problem string
}

func newReturning(o overview) *returning {
	r := &returning{design: o.design, waiting: o.unfinished(), codes: widget.List{ID: "codes", RowHeight: 52, Pickable: true}}
	if o.design == nil {
		o.design = study.Default()
	}
	r.words = &o.design.Words
	r.code = widget.Field{ID: "code", Placeholder: r.words.CodePrompt, MaxRunes: 3 * study.CodeLength}
	return r
}

func (r *returning) failed(err error) {
	if r.problem = sentence(err.Error()); errors.Is(err, study.ErrUnknownCode) {
		r.problem = r.words.UnknownCode
	}
}

func (r *returning) update(a *app) {
	f, w, l := &a.form, r.words, newLeaf(a)
	l.lead(56, w.ReturnHeading)
	l.text(l.body.CutTop(68, gap), w.ReturnText, paint.Bright)
	l.f.Fit(l.body.CutBottom(66, gap), r.problem, paint.Danger, paint.Centre, paint.Body, paint.Small)
	typing := l.body.Centred(440, l.body.H)
	if len(r.waiting) > 0 {
		typing = l.body
		picked := f.Rows(typing.CutLeft((typing.W-sectionGap)/2, sectionGap), &r.codes, len(r.waiting), func(i int, row paint.Rect) {
			f.Text(row, r.waiting[i].Code, paint.Heading, paint.Bright, paint.Centre)
		})
		if picked >= 0 {
			a.resumeVisit(r.waiting[picked].Code, r.failed)
		}
	}
	if f.Typing() {
		f.Focus(r.code.ID)
	}
	entered := f.EditLarge(typing.CutTop(largeButton, gap), &r.code)
	if f.ButtonAs("resume", typing.CutTop(largeButton, gap), w.CarryOn) || entered {
		a.resumeVisit(r.code.String(), r.failed)
	}
	if f.ButtonAs("withdraw", typing.CutTop(largeButton, gap), w.Withdraw) {
		r.withdraw(a)
	}
	if f.ButtonAs("back", l.footer.CutLeft(largeButtonWidth, gap), w.Back) || f.Take(widget.Back) {
		a.show(newOrganiser())
	}
	if r.design != nil && f.ButtonAs("new", l.footer.CutRight(320, gap), w.NewParticipant) {
		a.beginVisit(r.design, 0, r.failed)
	}
	l.hints(a, w, widget.Hint{Key: "Esc", Does: w.Back})
}

// withdraw asks for no room on the disk, since a full one is no reason to keep somebody's data.
func (r *returning) withdraw(a *app) {
	var saved *study.Visit
	code := r.code.String()
	a.work(task{job: func() error {
		store, err := a.records.open()
		if err == nil {
			saved, err = store.Resume(code)
		}
		return err
	}, then: func(err error) {
		if r.problem = ""; err != nil {
			r.failed(err)
			return
		}
		a.show(&withdrawal{visit: saved, kept: func() { a.show(r) }})
	}})
}

// withdrawal asks whether a participant means it, and then deletes their data.
type withdrawal struct {
	visit   *study.Visit
	kept    func()
	problem string
}

func (d *withdrawal) update(a *app) {
	w, l := &d.visit.Design.Words, newLeaf(a)
	l.caption(d.visit.Code)
	l.f.Fit(l.body.CutBottom(66, 0), d.problem, paint.Danger, paint.Centre, paint.Body, paint.Small)
	l.notice(w.WithdrawHeading, w.WithdrawText)
	kept, confirmed := l.pair(w.WithdrawCancel, w.WithdrawConfirm)
	l.hints(a, w, widget.Hint{Key: "Esc", Does: w.Back})
	if kept || a.form.Take(widget.Back) {
		d.kept()
	}
	if !confirmed {
		return
	}
	a.work(task{job: func() error {
		store, err := a.records.open()
		if err != nil {
			return err
		}
		return store.Withdraw(d.visit.Code)
	}, then: func(err error) {
		if err != nil {
			d.problem = w.WithdrawFailed + " " + sentence(err.Error())
			return
		}
		a.show(&farewellPage{w, w.Withdrawn})
	}})
}
