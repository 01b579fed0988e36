package study

import (
	"bytes"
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

	"ghostline/game/neural"
	"ghostline/internal/tomlfile"
	"ghostline/net/questionnaire"
	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/tracks/format/trackfile"
	"ghostline/tracks/lookup"
)

// Limits of a study file.
const (
	MaxLaps       = 20
	maxRaces      = 60
	maxPredictors = 10
	maxTracks     = 10

	MaxLabelRunes = 80
	MaxTextRunes  = 600
	maxPageRunes  = 8000 // of the consent or the debriefing
)

// participantVictim is the study file's word for race.Players.
const participantVictim race.Victims = "participant"

var (
	idPattern   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]{0,31}$`)
	slotPattern = regexp.MustCompile(`\{\w+\}`)
	// Excel, R or pandas read these as something other than text.
	notText = regexp.MustCompile(`(?i)^(na|nan|null|none|true|false|t|f|inf|infinity|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\d+)$`)
)

// checker finds the first mistake in a design, fills in what follows from it, and loads the files that it names.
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
	c.text("title", &d.Title, MaxLabelRunes)
	c.text("consent", &d.Consent, maxPageRunes)
	c.optionalText("contact", &d.Contact, MaxTextRunes)
	c.optionalText("debriefing", &d.Debriefing, maxPageRunes)
	tag, err := language.Parse(tomlfile.Fold(d.Language))
	if err != nil {
		c.fail("language", `unknown language %.40q; use a tag such as "en", "it" or "pt-BR"`, d.Language)
	}
	d.Language = tag.String()
	oneOf(c, "method", &d.Method, Ratings, ForcedChoice)
	oneOf(c, "between", &d.Between, NoFactor, PredictorFactor, LevelFactor, TrackFactor)
	oneOf(c, "rivals", &d.Rivals, RivalsAhead, RivalsWarmUp, RivalsFree)
	oneOf(c, "camera", &d.Camera, questionnaire.Chase, questionnaire.Calm, questionnaire.NorthUp)
	oneOf(c, "victims", &d.Victims, race.Bots, participantVictim, race.Everyone)
	if d.Victims == participantVictim {
		d.Victims = race.Players
	}
	c.levels(d)
	c.counts(d)
	c.questions(d)
	c.margins(d)
	c.words(&d.Words)
	c.network(d)
	if c.err == nil {
		c.tracks(d)
		c.predictors(d)
		c.sizes(d)
	}
	if c.err == nil {
		c.threshold(d)
	}
}

// oneOf checks a named value, however it was capitalised.
func oneOf[S ~string](c *checker, path string, value *S, known ...S) {
	folded := S(tomlfile.Fold(string(*value)))
	if !slices.Contains(known, folded) {
		c.fail(path, "%s cannot be %.40q; use one of %q", tomlfile.KeyName(path), *value, known)
	}
	*value = folded
}

func (c *checker) count(path, what string, n, least, most int) {
	if n < least || n > most {
		c.fail(path, "%s is %d; it must be %d to %d", what, n, least, most)
	}
}

func (c *checker) number(path string, x, least, most float64) {
	if inRange := x >= least && x <= most; !inRange {
		c.fail(path, "%s is %v; it must be %.6g to %.6g", tomlfile.KeyName(path), x, least, most)
	}
}

// id checks a name that stands in the tables.
func (c *checker) id(path, what, id string) {
	switch {
	case !idPattern.MatchString(id):
		c.fail(path, "the %s is %.40q; give one of up to 32 letters (a to z), digits and _, starting with a letter", what, id)
	case notText.MatchString(id):
		c.fail(path, "a spreadsheet would not read the %s %q as text; choose another", what, id)
	}
}

func (c *checker) counts(d *Design) {
	fewestWarmUpLaps := 0
	if d.Rivals == RivalsWarmUp {
		fewestWarmUpLaps = 1
	}
	c.count("laps", "laps", d.Laps, 1, MaxLaps)
	c.count("warm_up_laps", "warm_up_laps", d.WarmUpLaps, fewestWarmUpLaps, MaxLaps)
	c.count("repeats", "repeats", d.Repeats, 1, maxRaces)
	c.count("levels", "the number of levels", len(d.Levels), 1, maxLevels)
	c.count("predictors", "the number of predictors", len(d.Predictors), 1, maxPredictors)
}

// sizes checks all that a plan depends on, once the tracks are loaded.
func (c *checker) sizes(d *Design) {
	c.counts(d)
	c.count("tracks", "the number of tracks", len(d.Courses), 1, maxTracks)
	switch {
	case d.Between == LevelFactor && d.Method == ForcedChoice:
		c.fail("between", `a threshold study has no levels; use "predictor", "track" or "none"`)
	case d.Between != NoFactor && len(d.Arms()) < 2:
		c.fail("between", `participants cannot differ in their %s, as there is only one to give; list another, or use "none"`, d.Between)
	}
	if c.err != nil || d.Method == ForcedChoice {
		return
	}
	blamed := "repeats"
	if c.lines[blamed] == 0 {
		blamed = "predictors"
	}
	c.count(blamed, "the number of races (levels × predictors × tracks × repeats, and the control)", len(d.Plan(1)), 1, maxRaces)
}

func (c *checker) resolve(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

func (c *checker) keepFile(path string, d *Design, name string, content []byte) {
	if other, taken := d.files[name]; taken && !bytes.Equal(other, content) {
		c.fail(path, "two files are called %.80q; give each its own name", name)
	}
	d.keepFile(name, content)
}

func (c *checker) tracks(d *Design) {
	switch {
	case c.lines["tracks"] == 0:
		c.track("track", d, d.Track)
	case c.lines["track"] > 0:
		c.fail("tracks", "the file has both track and tracks; keep one of the two")
	default:
		c.count("tracks", "the number of tracks", len(d.Tracks), 1, maxTracks)
		for i := 0; i < len(d.Tracks) && c.err == nil; i++ {
			c.track(fmt.Sprint("tracks.", i), d, d.Tracks[i])
		}
	}
}

func (c *checker) track(path string, d *Design, name string) {
	name = strings.TrimSpace(name)
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		c.fail(path, `track must name a built-in track or a file; write a path with / and not with \`)
		return
	}
	if !lookup.Has(tomlfile.Fold(name)) {
		name = c.resolve(name)
	}
	switch course, err := trackfile.Load(name); {
	case err != nil:
		c.fail(path, "%w", err)
	case !course.Track.Closed && d.Method == Ratings && (d.Laps > 1 || d.WarmUpLaps > 1):
		c.fail(path, "this track is not a loop; set laps = 1 and warm_up_laps = 1")
	case d.Course(course.Track.Name) != nil:
		c.fail(path, "two tracks are called %.80q; keep one, or rename one in its file", course.Track.Name)
	default:
		d.Courses = append(d.Courses, course)
	}
}

func (c *checker) predictors(d *Design) {
	var labels []string
	for i, typed := range d.Predictors {
		path, name := fmt.Sprint("predictors.", i), tomlfile.Fold(typed, onnxPrefix)
		var err error
		if file, own := strings.CutPrefix(name, onnxPrefix); own {
			name = onnxPrefix + c.resolve(file)
			err = c.model(path, d, c.resolve(file))
		} else {
			_, err = spg.NewPredictor(name)
		}
		if err != nil {
			c.fail(path, "%w", err)
			return
		}
		label := PredictorLabel(name)
		if slices.Contains(labels, label) {
			c.fail(path, "%.80q is listed twice; keep one, or give each model file its own name", label)
		}
		d.Predictors[i] = name
		labels = append(labels, label)
	}
}

// model checks a model of the organiser's own, and takes a copy of it.
func (c *checker) model(path string, d *Design, file string) error {
	predictor, err := spg.NewPredictor(onnxPrefix + file)
	if err != nil {
		return err
	}
	content, err := neural.ReadFile(file)
	if err != nil {
		return err
	}
	c.modelHashes = append(c.modelHashes, spg.ModelHash(predictor))
	c.keepFile(path, d, filepath.Base(file), content)
	return nil
}

// text trims and checks something that a participant reads.
func (c *checker) text(path string, text *string, maxRunes int) {
	*text = norm.NFC.String(strings.TrimSpace(strings.ReplaceAll(*text, "\t", " ")))
	switch runes := utf8.RuneCountInString(*text); {
	case runes == 0:
		c.fail(path, "%s is missing or empty; give it a text", tomlfile.KeyName(path))
	case runes > maxRunes:
		c.fail(path, "%s has %d characters; shorten it to %d", tomlfile.KeyName(path), runes, maxRunes)
	case strings.ContainsFunc(*text, Unprintable):
		c.fail(path, `%s holds a control character; remove it, or write \\ for a backslash`, tomlfile.KeyName(path))
	}
}

// Unprintable reports whether a character has no place in a text that people read.
func Unprintable(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

func (c *checker) optionalText(path string, text *string, maxRunes int) {
	if *text = strings.TrimSpace(*text); *text != "" {
		c.text(path, text, maxRunes)
	}
}

// words checks a translation against the English words.
func (c *checker) words(words *questionnaire.Words) {
	given, english := reflect.ValueOf(words).Elem(), reflect.ValueOf(defaults(FileVersion).Words)
	for _, field := range reflect.VisibleFields(given.Type()) {
		if field.Anonymous || field.Name == "Handbrake" && words.Handbrake == "" {
			continue
		}
		key := tomlfile.KeyOf(field)
		path, text := "words."+key, given.FieldByIndex(field.Index).String()
		c.text(path, &text, MaxTextRunes)
		given.FieldByIndex(field.Index).SetString(text)
		slots := slotPattern.FindAllString(english.FieldByIndex(field.Index).String(), -1)
		for _, slot := range slots {
			if !strings.Contains(text, slot) {
				c.fail(path, "%s must keep %s, which the game fills in", key, slot)
			}
		}
		for _, slot := range slotPattern.FindAllString(text, -1) {
			if !slices.Contains(slots, slot) {
				c.fail(path, "the game has nothing to put for %s in %s; remove it", slot, key)
			}
		}
	}
}
