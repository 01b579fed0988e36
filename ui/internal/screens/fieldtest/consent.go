package fieldtest

import (
	"context"
	"errors"

	"ghostline/lab/study"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// consent comes before a visit. Nothing is stored unless the participant agrees.
type consent struct {
	laptop *Laptop
	design *study.Design
	number int
	text   widget.Reader
}

func (l *Laptop) newConsent(design *study.Design, number int) *consent {
	return &consent{l, design, number, widget.Reader{ID: "consent", Text: design.Consent, Style: paint.Large}}
}

func (c *consent) Update(win *shell.Window) {
	f := &win.Form
	w := &c.design.Words
	l := newVisitPage(win)
	l.caption(c.design.Title)
	l.lead(56, w.ConsentHeading)
	more := l.body.CutBottom(24, 4)
	f.Read(l.body, &c.text)
	if c.text.More() {
		f.Fit(more, "↓ "+w.ReadOn, paint.Amber, paint.Centre, paint.Strong, paint.Small)
	}
	f.PreferNone() // consent is not given by one Enter too many
	agreed, declined := l.pair(w.Agree, w.Decline)
	l.hints(win, w)
	switch {
	case agreed:
		c.begin(win)
	case declined || f.Take(widget.Back):
		win.Show(&closingPage{c.laptop, w, w.Declined})
	}
}

func (c *consent) begin(win *shell.Window) {
	shell.Await(win.Jobs, func() (*study.Visit, error) {
		store, err := c.laptop.records.open()
		if err != nil {
			return nil, err
		}
		return store.Begin(c.design, c.number, c.laptop.Autopilot)
	}, c.laptop.showVisit(win), func(err error) { win.Show(c.laptop.newOrganiserWith(err)) })
}

func (l *Laptop) newOrganiserWith(problem error) *organiser {
	o := l.newOrganiser()
	o.Failed(problem)
	return o
}

// closingPage tells someone who has declined or withdrawn that nothing of theirs is kept.
type closingPage struct {
	laptop *Laptop
	words  *study.Words
	text   string
}

func (p *closingPage) Update(win *shell.Window) {
	l := newVisitPage(win)
	l.notice(p.words.ThanksHeading, p.text)
	if win.Form.Button("finish", l.footer.Centred(largeButtonWidth, largeButton), p.words.Finish) || win.Form.Take(widget.Back) {
		win.Show(p.laptop.newOrganiser())
	}
	l.hints(win, p.words)
}

// returning takes the code of a participant who has come back, to carry on or to withdraw.
type returning struct {
	laptop  *Laptop
	design  *study.Design // nil if the study file has a mistake, which stops no visit that has begun
	words   *study.Words
	waiting []study.Participant
	codes   widget.List
	code    widget.Field
	problem string
}

func (l *Laptop) newReturning(o overview) *returning {
	r := &returning{laptop: l, design: o.design, waiting: o.unfinished(), codes: widget.List{ID: "codes", RowHeight: 52, Pickable: true}}
	if o.design == nil {
		o.design = study.Default()
	}
	r.words = &o.design.Words
	r.code = widget.Field{ID: "code", Placeholder: r.words.CodePrompt, MaxRunes: 3 * study.CodeLength}
	return r
}

func (r *returning) Failed(err error) {
	r.problem = page.Sentence(err.Error())
	if errors.Is(err, study.ErrUnknownCode) {
		r.problem = r.words.UnknownCode
	}
}

func (r *returning) Update(win *shell.Window) {
	f := &win.Form
	w := r.words
	l := newVisitPage(win)
	l.lead(56, w.ReturnHeading)
	l.text(l.body.CutTop(68, page.Gap), w.ReturnText, paint.Bright)
	l.f.Fit(l.body.CutBottom(66, page.Gap), r.problem, paint.Danger, paint.Centre, paint.Body, paint.Small)
	typing := l.body.Centred(440, l.body.H)
	if len(r.waiting) > 0 {
		typing = l.body
		picked := f.Rows(typing.CutLeft((typing.W-page.SectionGap)/2, page.SectionGap), &r.codes, len(r.waiting), func(i int, row paint.Rect) {
			f.Text(row, r.waiting[i].Code, paint.Heading, paint.Bright, paint.Centre)
		})
		if picked >= 0 {
			r.laptop.resumeVisit(win, r.waiting[picked].Code, r.Failed)
		}
	}
	if f.Typing() {
		f.Focus(r.code.ID)
	}
	entered := f.EditLarge(typing.CutTop(largeButton, page.Gap), &r.code)
	if f.Button("resume", typing.CutTop(largeButton, page.Gap), w.CarryOn) || entered {
		r.laptop.resumeVisit(win, r.code.String(), r.Failed)
	}
	if f.Button("withdraw", typing.CutTop(largeButton, page.Gap), w.Withdraw) {
		r.withdraw(win)
	}
	if f.Button("back", l.footer.CutLeft(largeButtonWidth, page.Gap), w.Back) || f.Take(widget.Back) {
		win.Show(r.laptop.newOrganiser())
	}
	if r.design != nil && f.Button("new", l.footer.CutRight(320, page.Gap), w.NewParticipant) {
		r.laptop.beginVisit(win, r.design, 0, r.Failed)
	}
	l.hints(win, w, widget.Hint{Key: "Esc", Does: w.Back})
}

// withdraw asks for no room on the disk, since a full one is no reason to keep somebody's data.
func (r *returning) withdraw(win *shell.Window) {
	code := r.code.String()
	shell.Await(win.Jobs, func() (*study.Visit, error) { return r.laptop.records.visit(code) }, func(saved *study.Visit) {
		r.problem = ""
		win.Show(&withdrawal{laptop: r.laptop, visit: saved, kept: func() { win.Show(r) }})
	}, r.Failed)
}

// withdrawal asks whether a participant means it, and then deletes their data.
type withdrawal struct {
	laptop  *Laptop
	visit   *study.Visit
	kept    func()
	problem string
}

func (d *withdrawal) Update(win *shell.Window) {
	w, l := &d.visit.Design.Words, newVisitPage(win)
	l.caption(d.visit.Code)
	l.f.Fit(l.body.CutBottom(66, 0), d.problem, paint.Danger, paint.Centre, paint.Body, paint.Small)
	l.notice(w.WithdrawHeading, w.WithdrawText)
	kept, confirmed := l.pair(w.WithdrawCancel, w.WithdrawConfirm)
	l.hints(win, w, widget.Hint{Key: "Esc", Does: w.Back})
	if kept || win.Form.Take(widget.Back) {
		d.kept()
	}
	if !confirmed {
		return
	}
	win.Jobs.Start(shell.Job{Kind: shell.Blocking, Work: func(context.Context) error {
		store, err := d.laptop.records.open()
		if err != nil {
			return err
		}
		return store.Withdraw(d.visit.Code)
	}, Then: func(err error) {
		if err != nil {
			d.problem = w.WithdrawFailed + " " + page.Sentence(err.Error())
			return
		}
		win.Show(&closingPage{d.laptop, w, w.Withdrawn})
	}})
}
