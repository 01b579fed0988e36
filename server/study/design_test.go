package study

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ghostline/net/questionnaire"
	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/tracks/format/trackfile"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v; want one line with %q", err, words)
	}
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func designOf(t testing.TB, text string) *Design {
	t.Helper()
	d, err := Parse([]byte(text), t.TempDir())
	must(t, err)
	return d
}

func TestTheDefaultIsSixRacesAndThenTheControl(t *testing.T) {
	d := Default()
	for number := 1; number <= 12; number++ {
		plan := d.Plan(number)
		if len(plan) != 7 || slices.IndexFunc(plan, func(r PlannedRace) bool { return r.Control }) != 6 {
			t.Errorf("participant %d races %v", number, plan)
		}
	}
	if d.Laps != 2 || d.WarmUpLaps != 2 || len(d.Questions) != 6 || d.Margin != 0.5 || d.Victims != race.Bots ||
		!reflect.DeepEqual(d.Predictors, []string{spg.DefaultPredictor}) {
		t.Errorf("%+v", d)
	}
	if empty := designOf(t, "version = 2"); empty.Hash != d.Hash {
		t.Errorf("a file that changes nothing has the hash %s, not %s", empty.Hash, d.Hash)
	}
}

// The hashes and plans are those that the release prints.
func TestAVersion1FileKeepsItsHashAndPlan(t *testing.T) {
	for text, want := range map[string]string{
		"version = 1":                           "d1d067e186f97c70 L2 L3 L1 L1 L3 L2",
		"laps = 2":                              "d1d067e186f97c70 L2 L3 L1 L1 L3 L2",
		string(contents(t, "testdata/v1.toml")): "4e10b32f423ed906 L3 L1 L1 L3 L3! L1 L3 L3 L1",
	} {
		d := designOf(t, text)
		got := d.Hash
		for _, r := range d.Plan(2) {
			got += " " + string(r.Level) + map[bool]string{true: "!"}[r.Control]
		}
		if got != want || d.Rivals != RivalsWarmUp || d.Debriefing != "" {
			t.Errorf("%.20q gives %s, not %s", text, got, want)
		}
	}
	var glitches []string
	for _, q := range designOf(t, "version = 1").Questions {
		if q.Glitch {
			glitches = append(glitches, q.ID)
		}
	}
	if got := fmt.Sprint(glitches); got != "[glitches position speed direction]" {
		t.Errorf("the glitch questions are %s", got)
	}
}

func TestEveryPresetLoads(t *testing.T) {
	designs := map[string]*Design{}
	for _, name := range Presets() {
		text, err := PresetFile(name)
		must(t, err)
		designs[name] = designOf(t, string(text))
	}
	if d := designs["thesis"]; len(d.Plan(1)) != 6 || d.Predictors[0] != "lstm" || d.Rivals != RivalsFree || d.Smoothing || len(d.Background) > 0 {
		t.Errorf("the thesis's is %+v", d)
	}
	if d := designs["threshold"]; !d.Script().Trials || len(d.Plan(1)) > 0 || len(d.Predictors) < 2 {
		t.Errorf("the threshold's is %+v", d)
	}
}

func TestWhatShapesTheStimulusChangesTheHash(t *testing.T) {
	const named = "levels = ['a']\nnamed_levels = [{name = 'a', "
	holder := map[string]string{}
	for _, line := range []string{
		"", "camera = 'calm'", "camera = 'north-up'", "smoothing = false", "rivals = 'free'", "mark_key = true", "comments = false",
		"debriefing = ''", "threshold.trials = 25", "network.bots = 1", "words.hand_over = 'Fine'",
		named + "outage_s = 1}]", named + "outage_s = 1.1}]", named + "outage_s = 1, link = '90ms'}]",
	} {
		hash := designOf(t, "version = 2\n"+line).Hash
		if other, taken := holder[hash]; taken {
			t.Errorf("%q and %q have one hash", line, other)
		}
		holder[hash] = line
	}
}

// withEverything returns a folder that holds the sample of version 2, and the model that it names.
func withEverything(t testing.TB) (dir string) {
	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	must(t, os.WriteFile(filepath.Join(dir, "own.onnx"), contents(t, "../../assets/models/lstm.onnx"), 0o600))
	return dir
}

func TestEveryKindOfQuestionAndLevelIsRead(t *testing.T) {
	d, err := Load(filepath.Join(withEverything(t), "v2.toml"))
	must(t, err)
	var got []string
	for _, q := range slices.Concat(d.Background, d.Questions, d.Closing) {
		low, high := q.Range()
		got = append(got, fmt.Sprint(q.ID, " ", q.Kind, " ", low, "..", high, " ", q.Score(2), " ", q.Label(2)))
	}
	want := "hours number 0..100 2 |age choice 1..2 2 25-34|smooth scale 1..3 2 Unsure|jerky scale 0..10 2 |calm scale 0..10 8 |guess text 1..0 2 "
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
	link, err := d.Link("cafe")
	must(t, err)
	if fmt.Sprint(d.Levels) != "[L1 cafe L3 long]" || d.Level("long") != (Level{Name: "long", OutageS: 4, EveryS: 12, SpreadS: 2}) || link.Trace == nil {
		t.Errorf("the levels are %v, with %+v and %+v", d.Levels, d.Level("long"), link)
	}
	if s := Subscales(d.Questions); len(s) != 1 || len(s[0].Questions) != 2 {
		t.Errorf("the subscales are %+v", s)
	}
}

// loadBundle writes a design's bundle into a new folder, and reads it from there.
func loadBundle(t testing.TB, d *Design) *Design {
	t.Helper()
	files, missing, err := d.Bundle("copy")
	must(t, err)
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	again, err := Load(filepath.Join(dir, "copy.toml"))
	if err != nil {
		t.Fatalf("%v; missing: %v", err, missing)
	}
	return again
}

func restored(t testing.TB, d *Design) *Design {
	t.Helper()
	stored, err := d.Stored()
	must(t, err)
	again, err := Restore(stored)
	must(t, err)
	return again
}

func TestAStoredDesignLoadsAnywhereWithItsHashAndNoPath(t *testing.T) {
	for _, name := range []string{"v1.toml", "v2.toml"} {
		dir := withEverything(t)
		d, err := Load(filepath.Join(dir, name))
		must(t, err)
		must(t, os.RemoveAll(dir))
		if again := loadBundle(t, restored(t, d)); again.Hash != d.Hash || strings.Contains(again.Source, dir) {
			t.Errorf("%s has the hash %s, not %s: %s", name, again.Hash, d.Hash, again.Source)
		}
	}
}

func TestAModelThatWasNotStoredIsBundledOnlyIfItIsUnchanged(t *testing.T) {
	dir := withEverything(t)
	d, err := Parse([]byte("predictors = ['onnx:own.onnx']"), dir)
	must(t, err)
	d.files = nil
	if again := loadBundle(t, restored(t, d)); again.Hash != d.Hash {
		t.Errorf("the hash is %s, not %s", again.Hash, d.Hash)
	}
	must(t, os.WriteFile(filepath.Join(dir, "own.onnx"), contents(t, "../../assets/models/ghost.onnx"), 0o600))
	if _, missing, err := restored(t, d).Bundle("copy"); err != nil || fmt.Sprint(missing) != "[own.onnx]" {
		t.Errorf("missing: %v, %v", missing, err)
	}
}

func TestNoDefaultTextGivesTheLevelsAway(t *testing.T) {
	d := Default()
	shown := fmt.Sprint(d.Title, d.Consent, d.Background, d.Questions, d.Words)
	if word := regexp.MustCompile(`(?i)\b(L[123]|lag|latency|level|ghost|outage|network|predict\w*|freeze)s?\b`).FindString(shown); word != "" {
		t.Errorf("a participant reads %q", word)
	}
}

func TestAFileNeedOnlyHoldWhatItChanges(t *testing.T) {
	d, err := Load("testdata/v1.toml")
	must(t, err)
	want := []questionnaire.Question{{ID: "salti", Kind: questionnaire.Scale, Points: 5, Text: "Quanto spesso un’altra auto è “saltata”?", Low: "Mai", High: "Molto spesso"}}
	if !reflect.DeepEqual(d.Questions, want) || len(d.Background) != 0 || d.Victims != race.Players || d.Margin != 1 || d.Laps != 2 ||
		d.Words.Next != "Avanti" || d.Words.Back != Default().Words.Back || !reflect.DeepEqual(d.Levels, []race.Level{race.L1, race.L3}) {
		t.Errorf("%+v", d)
	}
}

func TestEveryMistakeIsReportedWithItsLine(t *testing.T) {
	const question = "[[questions]]\nid = 'a'\ntext = 't'\nlow = 'l'\nhigh = 'h'\n"
	for text, want := range map[string]string{
		"consent = \"\"\"open\n\nlaps = 2":          "line 3: this text never ends",
		`consent = “a "b" c”`:                       "line 3: curly quotes",
		`title = "a”`:                               "line 3: curly quotes",
		"title = è":                                 "line 3: unexpected character 'è'",
		"laps 2":                                    "line 3: ",
		"margin = 0,5":                              "line 3: ",
		"title = 'open\nlaps = 2":                   "line 3: ",
		"title = “Race”":                            "line 3: curly quotes",
		`levels = ["L1", “L2”]`:                     "line 3: curly quotes",
		`track = "C:\Users\a.json"`:                 "write a path with /",
		`track = "tracks\new.json"`:                 "line 3: track must name",
		"title = 'perch\xe9'":                       "line 3: the text is not in UTF-8",
		"lpas = 2":                                  `line 3: unknown key "lpas"; did you mean laps?`,
		"Hash = 'x'":                                "line 3: unknown key",
		"[words]\nlaps = 2":                         "line 4: unknown key \"laps\"; move it above",
		"[questions]\nid = 'a'":                     "line 3: questions must be blocks that each start with [[questions]]",
		"laps = '2'":                                "line 3: laps must be a whole number",
		"laps = 2.5":                                "line 3: laps must be a whole number",
		"laps = 99999999999999999999":               "line 3: ",
		"laps = 1\nlaps = 2":                        "line 4: ",
		"laps = 0":                                  "line 3: laps is 0; it must be 1 to 20",
		"repeats = 21":                              "line 3: the number of races",
		"margin = nan":                              "line 3: margin is NaN",
		"freeze_control = 'yes'":                    "line 3: freeze_control must be true or false",
		"levels = 'L1'":                             "line 3: levels must be a list",
		"levels = []":                               "line 3: the number of levels is 0",
		"levels = [\n'L1',\n2]":                     "line 5: each of levels must be a text",
		"levels = [\n'L1',\n'L4']":                  `line 5: unknown level "L4"`,
		"levels = ['L1', 'l1']":                     "line 3: L1 is listed twice",
		"levels = ['L1']\nfreeze_control = true":    "line 4: L1 has no outages",
		"predictors = ['freeze',\n'oracle']":        `line 4: unknown predictor "oracle"`,
		"predictors = ['onnx:none.onnx']":           "line 3: ",
		"track = 'nowhere'":                         "line 3: ",
		"victims = 'players'":                       "line 3: victims cannot be",
		"language = 'Italian language'":             "line 3: unknown language",
		"version = 3\nnovelty = 1":                  "line 3: the file is version 3",
		`version = "1"`:                             "line 3: version must be a whole number without quotes; write version = 2",
		"predictors = ['ONNX:Gone.onnx']":           "Gone.onnx",
		"version = 0":                               "line 3: there is no version 0",
		question + question:                         `line 9: another question has the id "a"`,
		question + "[[questions]]\nid = 'b'":        "line 8: text is missing",
		question + "choices = ['a', 'b']":           "line 8: a scale question has no choices",
		"version = 1\ncamera = 'calm'":              "line 4: version 1 has no such key; write version = 2",
		"camera = 'side'":                           "line 3: camera cannot be",
		"between = 'track'":                         "line 3: participants cannot differ in their track",
		"track = 'parkland'\ntracks = ['parkland']": "line 4: the file has both",
		"tracks = ['parkland',\n'Parkland']":        "line 4: two tracks are called",
		question + "points = 12":                    "line 8: the number of points is 12",
		question + "points = 0":                     "line 8: the number of points is 0",
		question + "labels = ['a', 'b']":            "line 8: the scale has labels as well",
		question + "subscale = 'a'":                 "line 8: another question has the id",
		question + "margin = 4":                     "line 8: margin is 4",
		"margin = 1\n" + question + "points = 2":    "line 3: margin is 1",
		question + "subscale = 's'\n" + strings.Replace(question, "'a'", "'b'", 1) + "points = 7\nsubscale = 's'": "line 15: this question runs from 1 to 7",
		"[[closing]]\nid = 'n'\ntext = 't'\nmin = 3\nmax = 3":                                                     "line 7: max is 3",
		"[[closing]]\nid = 'speed'\ntext = 't'\nkind = 'text'":                                                    "line 4: a default question has the id",
		"[[named_levels]]\nname = 'l2'\noutage_s = 1":                                                             "line 4: another level is called",
		"[[named_levels]]\nname = 'a'\noutage_s = 1":                                                              "line 3: nobody would race",
		"[[named_levels]]\nname = 'a'":                                                                            "line 3: the level \"a\" changes nothing",
		"[[named_levels]]\nname = 'a'\noutage_s = nan":                                                            "line 5: outage_s is NaN",
		"[[named_levels]]\nname = 'a'\noutage_s = 3\nevery_s = 3":                                                 "line 6: every_s is 3",
		"[[named_levels]]\nname = 'a'\nlink = 'slow'":                                                             "line 5: bad link",
		"[[questions]]\nid = 'NA'":                                                                                "line 4: a spreadsheet would not read",
		"[[background]]\nid = 'a'\ntext = 't'":                                                                    "line 3: the question has no way to be answered",
		"[words]\nrace_heading = 'Gara {race}'":                                                                   "line 4: race_heading must keep {races}",
		"[words]\nnext = '{level}'":                                                                               "line 4: the game has nothing to put for {level}",
		`title = "\u001b[2J"`:                                                                                     "line 3: title holds a control character",
		"title = '" + strings.Repeat("é", 81) + "'":                                                               "line 3: title has 81 characters",
		"[[background]]\nid = 'speed'\ntext = 't'\nchoices = ['a', 'b']":                                          "line 4: a default question has the id",
	} {
		_, err := Parse([]byte("# A study\r\n\r\n"+text+"\n"), t.TempDir())
		if wantError(t, err, want); err != nil && strings.HasPrefix(err.Error(), "line 1:") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAFileThatHoldsNoTextIsRefused(t *testing.T) {
	for text, want := range map[string]string{"": "the file is empty", "\ufeff\r\n": "the file is empty", `{\rtf1 laps = 2}`: "save it as plain text"} {
		_, err := Parse([]byte(text), "")
		wantError(t, err, want)
	}
}

func TestEditorsEncodingsGiveTheSameStudy(t *testing.T) {
	text := string(contents(t, "testdata/v1.toml"))
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	forms := []string{"\ufeff" + text, crlf, strings.ReplaceAll(text, "\n", "\r"), strings.TrimSpace(text)}
	forms = append(forms, strings.NewReplacer("è", "e\u0300", `"it"`, `"IT"`).Replace(text))
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		form, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		must(t, err)
		forms = append(forms, form)
	}
	want := designOf(t, text).Hash
	for i, form := range forms {
		if got := designOf(t, form).Hash; got != want {
			t.Errorf("form %d has the hash %s, not %s", i, got, want)
		}
	}
}

func TestATrackIsFoundBesideTheFileAndCountsInTheHash(t *testing.T) {
	hashWith := func(widthM float64) string {
		dir, track := t.TempDir(), Default().Courses[0].Track
		for i := range track.Segments {
			track.Segments[i].WidthM, track.Segments[i].EndWidthM = widthM, widthM
		}
		must(t, trackfile.Write(filepath.Join(dir, "own.json"), track))
		must(t, os.WriteFile(filepath.Join(dir, "study.toml"), []byte(`track = "own.json"`), 0o600))
		d, err := Load(filepath.Join(dir, "study.toml"))
		must(t, err)
		return d.Hash
	}
	if a, b, narrow := hashWith(12), hashWith(12), hashWith(11); a != b || a == narrow {
		t.Errorf("hashes %s and %s for one track, and %s for another", a, b, narrow)
	}
}

func FuzzStudyFile(f *testing.F) {
	f.Add(contents(f, "testdata/v1.toml"))
	f.Add([]byte("words.next = 'a'\nquestions = [{id = 'a', text = 't', low = 'l', high = 'h'}]\nbackground = []"))
	hasLine := regexp.MustCompile(`^line [1-9]\d*: [^\n]+$`)
	f.Add(contents(f, "testdata/v2.toml"))
	dir := withEverything(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := Parse(data, dir)
		if err != nil {
			if !hasLine.MatchString(err.Error()) {
				t.Fatalf("not one line with a number: %q", err)
			}
			return
		}
		stored := restored(t, d)
		if !reflect.DeepEqual(stored.Plan(7), d.Plan(7)) || !slices.Equal(stored.Script().Steps(), d.Script().Steps()) {
			t.Fatalf("stored as %+v", stored)
		}
		if again := loadBundle(t, stored); again.Hash != d.Hash {
			t.Fatalf("exported as %s", again.Source)
		}
	})
}

func TestADesignThatCannotShowEquivalenceSaysSoBeforehand(t *testing.T) {
	const own = "[[questions]]\nid = 'a'\ntext = 'A?'\nlabels = ['No', 'Yes']\n"
	for text, want := range map[string]string{
		"version = 2":                           "",
		"method = 'threshold'":                  "",
		"version = 2\n" + own + "glitch = true": "",
		"version = 2\n" + own:                   "No question has glitch = true",
		"version = 2\nfreeze_control = false":   "no control race",
		"version = 2\nlevels = ['L2', 'L3']":    "not L1 and at least one other",
		"title = 'Mine'\nfreeze_control = true": "write version = 2",
	} {
		got := strings.Join(designOf(t, text).Cautions(), " ")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestQuestionsThatWouldNotBeAskedAsWrittenAreRefused(t *testing.T) {
	const own = "[[questions]]\nid = 'a'\ntext = 'A?'\nlow = 'No'\nhigh = 'Yes'\n"
	_, err := Parse([]byte("method = 'threshold'\n"+own), "")
	wantError(t, err, "line 2: a threshold study rates no race")
	_, err = Parse([]byte(own+"min = 1\nmax = 7"), "")
	wantError(t, err, "such as points = 7")
	if d := designOf(t, strings.Replace(string(defaultFile()), `method = "ratings"`, `method = "threshold"`, 1)); len(d.Questions) > 0 {
		t.Errorf("a threshold study asks %v", d.Questions)
	}
}

// The end of a preset's file lies in [words], so no word may have a setting's key.
func TestASettingAtTheEndOfTheFileIsSentToItsTop(t *testing.T) {
	for _, line := range regexp.MustCompile(`(?m)^\w+ = (true|false|\d+|".*[^"]")$`).FindAllString(defaultSettings, -1) {
		_, err := Parse(append(defaultFile(), line...), "")
		wantError(t, err, "move it above")
	}
}
