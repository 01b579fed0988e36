package study

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"ghostline/internal/tomlfile"
	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/tracks/format"
	"ghostline/tracks/lookup"
)

// Limits of a study file.
const (
	maxLaps       = 20
	maxRaces      = 60
	maxPredictors = 10
	maxQuestions  = 30
	maxChoices    = 8

	maxLabelRunes   = 80
	maxTextRunes    = 600
	maxConsentRunes = 8000
)

var (
	idPattern   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]{0,31}$`)
	slotPattern = regexp.MustCompile(`\{\w+\}`)
	// Excel, R or pandas read these as something other than text.
	notText = regexp.MustCompile(`(?i)^(na|nan|null|none|true|false|t|f|inf|infinity|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\d+)$`)
)

// checker finds the first mistake in a design, and loads the files that it names.
type checker struct {
	lines       tomlfile.Lines
	dir         string
	modelHashes []string
	err         error
}

func (c *checker) fail(path, format string, args ...any) {
	if c.err == nil {
		c.err = tomlfile.OnLine(c.lines.Of(path), format, args...)
	}
}

func (c *checker) design(d *Design) {
	if d.Version != fileVersion {
		c.fail("version", "there is no version %d; write version = %d", d.Version, fileVersion)
	}
	c.text("title", &d.Title, maxLabelRunes)
	c.text("consent", &d.Consent, maxConsentRunes)
	tag, err := language.Parse(tomlfile.Fold(d.Language))
	if err != nil {
		c.fail("language", `unknown language %.40q; use a tag such as "en", "it" or "pt-BR"`, d.Language)
	}
	d.Language = tag.String()
	if usable := d.Margin > 0 && d.Margin < ScaleHigh-ScaleLow; !usable {
		c.fail("margin", "margin is %v; it must be above 0 and below %d points", d.Margin, ScaleHigh-ScaleLow)
	}
	switch tomlfile.Fold(string(d.Victims)) {
	case "bots":
		d.Victims = race.Bots
	case "participant":
		d.Victims = race.Players
	case "both":
		d.Victims = race.Everyone
	default:
		c.fail("victims", `outages cannot hit %.40q; use "bots", "participant" or "both"`, d.Victims)
	}
	c.levels(d)
	c.sizes(d)
	c.questions(d)
	c.words("words", reflect.ValueOf(&d.Words).Elem(), reflect.ValueOf(defaults().Words))
	if c.err == nil {
		c.track(d)
		c.predictors(d)
	}
}

func (c *checker) count(path, what string, n, least, most int) {
	if n < least || n > most {
		c.fail(path, "%s is %d; it must be %d to %d", what, n, least, most)
	}
}

// sizes checks all that the length of a visit depends on.
func (c *checker) sizes(d *Design) {
	c.count("laps", "laps", d.Laps, 1, maxLaps)
	c.count("warm_up_laps", "warm_up_laps", d.WarmUpLaps, 1, maxLaps)
	c.count("repeats", "repeats", d.Repeats, 1, maxRaces)
	c.count("levels", "the number of levels", len(d.Levels), 1, 3)
	c.count("predictors", "the number of predictors", len(d.Predictors), 1, maxPredictors)
	c.count("questions", "the number of questions", len(d.Questions), 1, maxQuestions)
	c.count("background", "the number of background questions", len(d.Background), 0, maxQuestions)
	if c.err == nil {
		blamed := "repeats"
		if c.lines[blamed] == 0 {
			blamed = "predictors"
		}
		c.count(blamed, "the number of races (levels × predictors × repeats, and the control)", len(d.races()), 1, maxRaces)
	}
}

func (c *checker) levels(d *Design) {
	for i, typed := range d.Levels {
		path, level := fmt.Sprint("levels.", i), race.Level(strings.ToUpper(tomlfile.Fold(string(typed))))
		if level != race.L1 && level != race.L2 && level != race.L3 {
			c.fail(path, `unknown level %.40q; use "L1", "L2" or "L3"`, typed)
			return
		}
		if slices.Contains(d.Levels[:i], level) {
			c.fail(path, "%s is listed twice; to race it more often, raise repeats", level)
		}
		d.Levels[i] = level
	}
	slices.Sort(d.Levels)
	if d.FreezeControl && slices.Equal(d.Levels, []race.Level{race.L1}) {
		c.fail("freeze_control", `L1 has no outages in which to freeze; add "L2" or "L3" to levels`)
	}
}

func (c *checker) resolve(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

func (c *checker) track(d *Design) {
	name := strings.TrimSpace(d.Track)
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		c.fail("track", `track must name a built-in track or a file; write a path with / and not with \`)
		return
	}
	if !lookup.Has(tomlfile.Fold(name)) {
		name = c.resolve(name)
	}
	var err error
	if d.Course, err = format.Load(name); err != nil {
		c.fail("track", "%w", err)
	} else if !d.Course.Track.Closed && (d.Laps > 1 || d.WarmUpLaps > 1) {
		c.fail("track", "this track is not a loop; set laps = 1 and warm_up_laps = 1")
	}
}

func (c *checker) predictors(d *Design) {
	var labels []string
	for i, typed := range d.Predictors {
		path, name := fmt.Sprint("predictors.", i), tomlfile.Fold(typed, onnxPrefix)
		file, own := strings.CutPrefix(name, onnxPrefix)
		if own {
			name = onnxPrefix + c.resolve(file)
		}
		predictor, err := spg.NewPredictor(name)
		if err != nil {
			c.fail(path, "%w", err)
			return
		}
		if own {
			c.modelHashes = append(c.modelHashes, spg.ModelHash(predictor))
		}
		label := predictorLabel(name)
		if slices.Contains(labels, label) {
			c.fail(path, "%.80q is listed twice; keep one, or give each model file its own name", label)
		}
		d.Predictors[i], labels = name, append(labels, label)
	}
}

func (c *checker) questions(d *Design) {
	seen := map[string]bool{}
	common := func(path string, q *Question) {
		switch {
		case !idPattern.MatchString(q.ID):
			c.fail(path+".id", "the id is %.40q; give the question one of up to 32 letters (a to z), digits and _, starting with a letter", q.ID)
		case notText.MatchString(q.ID):
			c.fail(path+".id", "a spreadsheet would not read the id %q as text; choose another", q.ID)
		case seen[tomlfile.Fold(q.ID)] && c.lines[path] == 0:
			// The default questions are not in the file, so the other holder of the id is the one to point at.
			at := slices.IndexFunc(d.Background, func(b Question) bool { return strings.EqualFold(b.ID, q.ID) })
			c.fail(fmt.Sprint("background.", at, ".id"), "a default question has the id %q; choose another", q.ID)
		case seen[tomlfile.Fold(q.ID)]:
			c.fail(path+".id", "another question has the id %q; give each its own", q.ID)
		}
		seen[tomlfile.Fold(q.ID)] = true
		c.text(path+".text", &q.Text, maxTextRunes)
	}
	for i := range d.Background {
		path, q := fmt.Sprint("background.", i), &d.Background[i]
		common(path, q)
		for _, key := range []string{"low", "high"} {
			if c.lines[path+"."+key] > 0 {
				c.fail(path+"."+key, "a background question has choices, and no %s; remove it", key)
			}
		}
		c.count(path+".choices", "the number of choices", len(q.Choices), 2, maxChoices)
		for j := range q.Choices[:min(len(q.Choices), maxChoices)] {
			at := fmt.Sprint(path, ".choices.", j)
			if c.text(at, &q.Choices[j], maxLabelRunes); slices.Contains(q.Choices[:j], q.Choices[j]) {
				c.fail(at, "the choice %q is listed twice; keep one", q.Choices[j])
			}
		}
	}
	for i := range d.Questions {
		path, q := fmt.Sprint("questions.", i), &d.Questions[i]
		common(path, q)
		if c.lines[path+".choices"] > 0 {
			c.fail(path+".choices", "a race is rated from %d to %d; replace choices with low and high", ScaleLow, ScaleHigh)
		}
		c.text(path+".low", &q.Low, maxLabelRunes)
		c.text(path+".high", &q.High, maxLabelRunes)
	}
}

// text trims and checks something that a participant reads.
func (c *checker) text(path string, text *string, maxRunes int) {
	*text = norm.NFC.String(strings.TrimSpace(strings.ReplaceAll(*text, "\t", " ")))
	switch runes := utf8.RuneCountInString(*text); {
	case runes == 0:
		c.fail(path, "%s is missing or empty; give it a text", tomlfile.KeyName(path))
	case runes > maxRunes:
		c.fail(path, "%s has %d characters; shorten it to %d", tomlfile.KeyName(path), runes, maxRunes)
	case strings.ContainsFunc(*text, unprintable):
		c.fail(path, `%s holds a control character; remove it, or write \\ for a backslash`, tomlfile.KeyName(path))
	}
}

func unprintable(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

// words checks a translation against the English words.
func (c *checker) words(path string, given, english reflect.Value) {
	if given.Kind() == reflect.Struct {
		for i := range given.NumField() {
			c.words(path+"."+tomlfile.KeyOf(given.Type().Field(i)), given.Field(i), english.Field(i))
		}
		return
	}
	text := given.String()
	c.text(path, &text, maxTextRunes)
	given.SetString(text)
	slots := slotPattern.FindAllString(english.String(), -1)
	for _, slot := range slots {
		if !strings.Contains(text, slot) {
			c.fail(path, "%s must keep %s, which the game fills in", tomlfile.KeyName(path), slot)
		}
	}
	for _, slot := range slotPattern.FindAllString(text, -1) {
		if !slices.Contains(slots, slot) {
			c.fail(path, "the game has nothing to put for %s in %s; remove it", slot, tomlfile.KeyName(path))
		}
	}
}
