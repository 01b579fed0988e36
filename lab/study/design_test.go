package study

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"

	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/tracks/format"
)

func TestTheDefaultIsTheThesisDesign(t *testing.T) {
	d := Default()
	if len(d.Plan(1)) != 6 || d.Laps != 2 || d.WarmUpLaps != 2 || len(d.Questions) != 6 || d.Margin != 0.5 || d.Victims != race.Bots ||
		!reflect.DeepEqual(d.Predictors, []string{spg.DefaultPredictor}) {
		t.Errorf("%+v", d)
	}
	if empty := designOf(t, "version = 1"); empty.Hash != d.Hash {
		t.Errorf("a file that changes nothing has the hash %s, not %s", empty.Hash, d.Hash)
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
	want := []Question{{ID: "salti", Text: "Quanto spesso un’altra auto è “saltata”?", Low: "Mai", High: "Molto spesso"}}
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
		"victims = 'players'":                       "line 3: outages cannot hit",
		"language = 'Italian language'":             "line 3: unknown language",
		"version = 2\nnovelty = 1":                  "line 3: the file is version 2",
		`version = "1"`:                             "line 3: version must be a whole number without quotes; write version = 1",
		"predictors = ['ONNX:Gone.onnx']":           "Gone.onnx",
		"version = 0":                               "line 3: there is no version 0",
		question + question:                         `line 9: another question has the id "a"`,
		question + "[[questions]]\nid = 'b'":        "line 8: text is missing",
		question + "choices = ['a', 'b']":           "line 8: a race is rated from 1 to 5",
		"[[questions]]\nid = 'NA'":                  "line 4: a spreadsheet would not read",
		"[[background]]\nid = 'a'\ntext = 't'":      "line 3: the number of choices is 0",
		"[words]\nrace_heading = 'Gara {race}'":     "line 4: race_heading must keep {races}",
		"[words]\nnext = '{level}'":                 "line 4: the game has nothing to put for {level}",
		`title = "\u001b[2J"`:                       "line 3: title holds a control character",
		"title = '" + strings.Repeat("é", 81) + "'": "line 3: title has 81 characters",
		"[[background]]\nid = 'speed'\ntext = 't'\nchoices = ['a', 'b']": "line 4: a default question has the id",
	} {
		_, err := parse([]byte("# A study\r\n\r\n"+text+"\n"), t.TempDir())
		if wantError(t, err, want); err != nil && strings.HasPrefix(err.Error(), "line 1:") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAFileThatHoldsNoTextIsRefused(t *testing.T) {
	for text, want := range map[string]string{"": "the file is empty", "\ufeff\r\n": "the file is empty", `{\rtf1 laps = 2}`: "save it as plain text"} {
		_, err := parse([]byte(text), "")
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
		dir, track := t.TempDir(), Default().Course.Track
		for i := range track.Segments {
			track.Segments[i].WidthM, track.Segments[i].EndWidthM = widthM, widthM
		}
		must(t, format.Write(filepath.Join(dir, "own.json"), track))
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
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := parse(data, dir)
		if err != nil {
			if !hasLine.MatchString(err.Error()) {
				t.Fatalf("not one line with a number: %q", err)
			}
			return
		}
		settings, err := toml.Marshal(d)
		must(t, err)
		stored, err := restore(d.Hash, d.Source, settings, format.Encode(d.Course.Track))
		must(t, err)
		if !reflect.DeepEqual(stored.Plan(1), d.Plan(1)) || !reflect.DeepEqual(stored.Questions, d.Questions) || stored.Consent != d.Consent {
			t.Fatalf("stored as %+v", stored)
		}
	})
}
