package fieldtest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/net/questionnaire"
	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/server/study"
	"ghostline/server/study/records"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	// extraLevel names the one level that the screen can add to L1 to L3.
	extraLevel race.Level = "extra"

	markKeyLabel = "“I saw it” key"

	settingHeight = 38
	mostRepeats   = 10
	mostTrials    = 60
)

// studiesFolder holds the study files that the settings screen writes.
func (l *Laptop) studiesFolder() string { return filepath.Join(l.data.home, "studies") }

// settings changes the common settings of a study. It saves them as a new study file, and keeps all else that the
// present one has.
type settings struct {
	organiser *organiser
	back      func()

	draft          study.Design // shares its lists with the study in use, so they are replaced and never changed
	preset         string
	builtIn        []string // the tracks
	title, contact widget.Field
	changed        bool
	problem        string
}

func (o *organiser) openSettings(win *shell.Window) {
	design := o.design
	if design == nil {
		design = study.Default()
	}
	s := &settings{organiser: o, draft: *design, preset: study.DefaultPreset}
	if design.Method == study.ForcedChoice {
		s.preset = "threshold"
	} else if design.ThesisFigures {
		s.preset = "thesis"
	}
	for _, track := range tracks.Builtins() {
		s.builtIn = append(s.builtIn, track.Name)
	}
	s.title = widget.Field{ID: "title", MaxRunes: study.MaxLabelRunes}
	s.contact = widget.Field{ID: "contact", Placeholder: "Who you are, and how to reach you", MaxRunes: study.MaxTextRunes}
	s.title.Set(design.Title)
	s.contact.Set(design.Contact)
	s.back = o.open(win, s)
}

func (s *settings) Update(win *shell.Window) {
	f := &win.Form
	p := page.New(f, page.LargeWidth, page.LargeHeight, "Study settings", page.Hints("Cancel")...)
	f.Text(p.Header, s.draft.Summary(), paint.Body, paint.Muted, paint.Right)
	f.Prefer("Design")
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	texts := p.Body.CutBottom(page.LabelHeight+widget.Height, 0)
	f.Fit(p.Body.CutBottom(2*paint.Small.Leading(), 0), settingHelp(f.Focused()), paint.Bright, paint.Left, paint.Small)
	width := (p.Body.W - 2*page.SectionGap) / 3
	column := func() *settingsColumn { return &settingsColumn{s, f, p.Body.CutLeft(width, page.SectionGap)} }
	column().visit(win)
	column().predictors()
	if s.draft.Method == study.Ratings {
		column().levels()
	}
	title := texts.CutLeft(width, page.SectionGap)
	page.Label(f, &title, "Title, which participants see")
	f.Edit(title, &s.title)
	page.Label(f, &texts, "Contact, shown with the consent text")
	f.Edit(texts, &s.contact)

	if page.Back(f, &buttons, "Cancel") {
		s.back()
	}
	if f.Button("save", buttons.CutRight(page.ButtonWidth, page.Gap), "Save") {
		s.save(win)
	}
	note, ink := s.note()
	f.Fit(buttons, note, ink, paint.Left, paint.Small)
}

// settingHelp explains the control that has the focus, if its label does not.
func settingHelp(label string) string {
	if slices.Contains(spg.Predictors(), label) {
		return "A predictor drives a car while its inputs are lost. “ghost” is the game’s own, and “lstm” the thesis’s."
	}
	return map[string]string{
		"Design":       "Ratings: drive races and rate them. Threshold: say which of two clips had a fault. Thesis: the thesis’s own test. Changing this resets the other settings, and the questions.",
		"Camera":       "Every participant has this view, whatever the laptop’s own settings say.",
		"Arms":         "With none, everyone meets every condition. Otherwise each participant gets only one predictor, level or track.",
		"Trials":       "How many trials each participant has with each predictor.",
		"Repeats":      "How often each participant races each condition.",
		"Margin":       "The largest difference between ratings that still counts as feeling the same. Choose it before anyone plays.",
		"Group":        "How many race together, if you host the study over a network.",
		"Extra":        "One more level, with outages of the length that you choose.",
		"Victims":      "Whose inputs are lost.",
		"Control race": "A last race in which cars stop dead. Unless participants notice it, the report cannot say that the other races felt alike.",
		markKeyLabel:   "Participants press a key during a race whenever they see something odd.",
		"Comments":     "A page for their own words follows each race’s questions.",
	}[label]
}

func (s *settings) note() (string, paint.Colour) {
	o := s.organiser
	begun := len(slices.DeleteFunc(slices.Clone(o.visits), func(p records.Participant) bool { return !p.Counts() || o.foreign(p) }))
	switch {
	case s.problem != "":
		return s.problem, paint.Danger
	case begun > 0:
		return fmt.Sprintf("This study already has %s. Any change starts a new one, which is analysed apart.", hud.Count(begun, "participant")), paint.Amber
	}
	return "For your own questions, consent text or language, save these settings as a file and edit it.", paint.Muted
}

func (s *settings) save(win *shell.Window) {
	o, design := s.organiser, s.draft
	if !s.changed && design.Title == s.title.String() && design.Contact == s.contact.String() {
		s.back()
		return
	}
	if design.Version == 1 { // which had no choice of rivals; those paced by the warm-up fall out of view in a control race
		design.Rivals = study.RivalsAhead
	}
	design.Version = study.FileVersion
	design.Title = s.title.String()
	design.Contact = s.contact.String()
	o.useDesign(win, &design, s.back, s.failed)
}

func (s *settings) failed(err error) { s.problem = page.Sentence(err.Error()) }

// settingsColumn lays out controls from the top of a column.
type settingsColumn struct {
	*settings
	f    *widget.Form
	room paint.Rect
}

func (c *settingsColumn) label(words string) { page.Label(c.f, &c.room, words) }

func (c *settingsColumn) touch() {
	c.changed = true
	c.problem = ""
}

// step draws a stepper, and returns by how much it was stepped.
func (c *settingsColumn) step(label, value string) int {
	by := c.f.Step(c.room.CutTop(settingHeight, 4), widget.Stepper{ID: label, Label: label, Value: value})
	if by != 0 {
		c.touch()
	}
	return by
}

func (c *settingsColumn) count(label string, n *int, least, most int) {
	if by := c.step(label, strconv.Itoa(*n)); by != 0 {
		*n = min(max(*n+by, least), most)
	}
}

func (c *settingsColumn) toggle(label string, on *bool) (flipped bool) {
	was := *on
	c.f.Toggle(label, c.room.CutTop(settingHeight, 4), label, on)
	if *on != was {
		c.touch()
	}
	return *on != was
}

// cycle steps through some values, and reports whether it did. From one that is not among them it goes to an end.
func cycle[T comparable](c *settingsColumn, label, shown string, value *T, values ...T) bool {
	by := c.step(label, page.Capitalised(shown))
	if by != 0 {
		*value = values[(max(slices.Index(values, *value)+by, -1)+len(values))%len(values)]
	}
	return by != 0
}

// member draws a switch that puts a value in a list or takes it out.
func member[T comparable](c *settingsColumn, label string, list *[]T, value T) {
	if on := slices.Contains(*list, value); c.toggle(label, &on) {
		*list = with(*list, value, on)
	}
}

func with[T comparable](list []T, value T, in bool) []T {
	list = slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == value })
	if in {
		list = append(list, value)
	}
	return list
}

func (c *settingsColumn) visit(win *shell.Window) {
	d := &c.draft
	c.label("The visit")
	if cycle(c, "Design", c.preset, &c.preset, study.Presets()...) {
		c.startFromPreset(win)
	}
	c.track()
	cycle(c, "Camera", string(d.Camera), &d.Camera, questionnaire.Chase, questionnaire.Calm, questionnaire.NorthUp)
	arms := "one for each " + string(d.Between)
	if d.Between == study.NoFactor {
		arms = "none"
	}
	cycle(c, "Arms", arms, &d.Between, study.NoFactor, study.PredictorFactor, study.LevelFactor, study.TrackFactor)
	if d.Method == study.ForcedChoice {
		c.count("Trials", &d.Threshold.Trials, 1, mostTrials)
		return
	}
	c.count("Laps", &d.Laps, 1, study.MaxLaps)
	c.count("Repeats", &d.Repeats, 1, mostRepeats)
	cycle(c, "Margin", fmt.Sprint(d.Margin, " points"), &d.Margin, 0.25, 0.5, 0.75, 1)
	c.count("Group", &d.Network.GroupSize, 2, game.MaxCars)
}

// startFromPreset keeps the texts that are not about the races.
func (s *settings) startFromPreset(win *shell.Window) {
	name := s.preset
	shell.Await(win.Jobs, func() (*study.Design, error) { return study.Preset(name) }, func(preset *study.Design) {
		preset.Language = s.draft.Language
		preset.Consent = s.draft.Consent
		preset.Words = s.draft.Words
		s.draft = *preset
	}, s.failed)
}

func (c *settingsColumn) track() {
	name := c.draft.Courses[0].Track.Name
	if n := len(c.draft.Courses); n > 1 {
		name = hud.Count(n, "track")
	}
	if !cycle(c, "Track", name, &name, c.builtIn...) {
		return
	}
	course, err := trackfile.Load(name)
	if err != nil {
		c.failed(err)
		return
	}
	c.draft.Courses = []*tracks.Course{course}
}

func (c *settingsColumn) predictors() {
	c.label("Predictors")
	names := spg.Predictors()
	slices.Reverse(names)
	for _, name := range names {
		member(c, name, &c.draft.Predictors, name)
	}
	if own := slices.DeleteFunc(slices.Clone(c.draft.Predictors), func(name string) bool { return slices.Contains(names, name) }); len(own) > 0 {
		c.f.Text(c.room.CutTop(settingHeight, 0), "Also "+hud.Count(len(own), "model")+" from the study file", paint.Small, paint.Muted, paint.Left)
	}
}

func (c *settingsColumn) levels() {
	d := &c.draft
	c.label("Outages")
	member(c, "L1: none", &d.Levels, race.L1)
	for _, name := range []race.Level{race.L2, race.L3} {
		member(c, fmt.Sprintf("%s: %v s, every %v s", name, d.Level(name).OutageS, d.Level(name).EveryS), &d.Levels, name)
	}
	c.extraLevel()
	victims := map[race.Victims]string{race.Bots: "the rivals", race.Players: "the participant", race.Everyone: "all cars"}
	cycle(c, "Victims", victims[d.Victims], &d.Victims, race.Bots, race.Players, race.Everyone)
	c.toggle("Control race", &d.FreezeControl)
	c.toggle(markKeyLabel, &d.MarkKey)
	c.toggle("Comments", &d.Comments)
}

func (c *settingsColumn) extraLevel() {
	d := &c.draft
	level := d.Level(extraLevel)
	shown := "off"
	if level.OutageS > 0 {
		shown = fmt.Sprintf("%v s, every %v s", level.OutageS, level.EveryS)
	}
	if !cycle(c, "Extra", shown, &level.OutageS, 0, 0.1, 0.2, 0.5, 1, 1.5, 2, 3) {
		return
	}
	d.NamedLevels = slices.DeleteFunc(slices.Clone(d.NamedLevels), func(l study.Level) bool { return l.Name == extraLevel })
	d.Levels = with(d.Levels, extraLevel, level.OutageS > 0)
	if level.OutageS > 0 {
		timing := d.Level(race.L3)
		d.NamedLevels = append(d.NamedLevels, study.Level{Name: extraLevel, OutageS: level.OutageS, EveryS: timing.EveryS, SpreadS: timing.SpreadS})
	}
}
