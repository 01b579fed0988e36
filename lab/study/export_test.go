package study

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// columnOf reads one column of an exported table.
func columnOf(t *testing.T, dir string, d dialect, file, name string) (values []string) {
	t.Helper()
	text, marked := bytes.CutPrefix(contents(t, filepath.Join(dir, d.folder, file)), []byte(byteOrderMark))
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = d.comma
	rows, err := reader.ReadAll()
	if err != nil || !marked || !slices.Contains(rows[0], name) {
		t.Fatalf("%s has no mark or no column %s: %v", file, name, err)
	}
	for _, row := range rows[1:] {
		values = append(values, row[slices.Index(rows[0], name)])
	}
	return values
}

func TestTheTablesHoldWhatWasSaved(t *testing.T) {
	s, dir := newStore(t), filepath.Join(t.TempDir(), "new", "tables")
	v := walk(t, begin(t, s, shortDesign(t), 2), ThanksPage)
	must(t, read(t, s.path).Export(t.Context(), dir, false))
	for where, want := range map[string]string{
		"participants.csv simulated":   "1",
		"background.csv choice":        "'3-4",
		"answers.csv level":            "L3 L3 L1 L1",
		"answers.csv value":            "2 3 3 4",
		"races.csv race_time_s":        "80.5 80.5 80.5",
		"races.csv frame_ms_p99":       "33.25 33.25 33.25",
		"races.csv model":              "model_12e345 model_12e345 model_12e345",
		"races.csv seed":               "seed_18446744073709551615 seed_18446744073709551614 seed_18446744073709551613",
		"outages.csv kind":             "shadow outage outage",
		"outages.csv end_velocity_mps": "5 5 5",
	} {
		file, name, _ := strings.Cut(where, " ")
		for _, d := range []dialect{plainCSV(), semicolonCSV()} {
			if got := strings.Join(columnOf(t, dir, d, file, name), " "); got != strings.ReplaceAll(want, ".", d.decimal) {
				t.Errorf("%s with %c is %s, not %s", where, d.comma, got, want)
			}
		}
	}
	for i, name := range columnOf(t, dir, plainCSV(), "races.csv", "file") {
		if !bytes.Equal(contents(t, filepath.Join(dir, "replays", name+".replay")), simulatedRace(v, i).Replay) ||
			len(columnOf(t, dir, plainCSV(), "frames/"+name+".csv", "frame_ms")) != 3 {
			t.Errorf("%s has another replay or other frames", name)
		}
	}
	if !slices.Contains(columnOf(t, dir, plainCSV(), codebookFile, "meaning"), "Fun? (1: No; 5: Sì)") {
		t.Error("the codebook lacks a question")
	}
}

func TestTextThatASpreadsheetWouldChangeIsMarked(t *testing.T) {
	for _, text := range []string{"=1+1", "+39", "-ish", "@home", "\tx", " =A1", "'quoted'", "1/2", "3 May", "1e5", "50%", "NA", "n/a", "true", "#N/A"} {
		if got := textCell(text).value; got != "'"+text {
			t.Errorf("%q is written as %q", text, got)
		}
	}
	for _, text := range []string{"", "a = b", "25 to 34", "L3", "perché", "lap 2", "maybe"} {
		if got := textCell(text).value; got != text {
			t.Errorf("%q is written as %q", text, got)
		}
	}
}

func TestExportingAgainDropsTheWithdrawnAndSparesOtherFiles(t *testing.T) {
	s, dir := newStore(t), t.TempDir()
	v := walk(t, begin(t, s, shortDesign(t), 1), ThanksPage)
	own := filepath.Join(dir, "answers.csv")
	must(t, os.WriteFile(own, []byte("typed by hand"), 0o600))
	wantError(t, read(t, s.path).Export(t.Context(), dir, false), "is not a table from an export")
	must(t, os.Remove(own))

	must(t, read(t, s.path).Export(t.Context(), dir, false))
	notes := filepath.Join(dir, "replays", "notes.txt")
	must(t, os.WriteFile(notes, []byte("mine"), 0o600))
	must(t, s.Withdraw(v.Code))
	must(t, read(t, s.path).Export(t.Context(), dir, false))
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(path+string(contents(t, path)), v.Code) {
			t.Errorf("%s still holds the participant", path)
		}
		return err
	}))
	contents(t, notes)
}

func TestAnExportKeepsAnOrganisersFilesThatResembleItsOwn(t *testing.T) {
	s, dir := newStore(t), t.TempDir()
	walk(t, begin(t, s, shortDesign(t), 1), ThanksPage)
	names := filepath.Join(dir, "participants.csv")
	must(t, os.WriteFile(names, []byte(byteOrderMark+"participant,name\r\n1,A\r\n"), 0o600)) // as Excel saves it
	wantError(t, read(t, s.path).Export(t.Context(), dir, false), "is not a table from an export")
	must(t, os.Remove(names))

	race := filepath.Join(dir, replaysFolder, "MONACO-race1.replay")
	must(t, os.MkdirAll(filepath.Dir(race), 0o700))
	must(t, os.WriteFile(race, []byte("mine"), 0o600))
	must(t, read(t, s.path).Export(t.Context(), dir, false))
	contents(t, race)
}

func TestRAndPandasReadTheTablesWithNoOptions(t *testing.T) {
	s, dir := newStore(t), t.TempDir()
	v := walk(t, begin(t, s, shortDesign(t), 1), ThanksPage)
	const awkward = "=perché, \"così\";\n日本語 \\"
	must(t, v.SaveComment(1, awkward))
	must(t, v.SaveComment(2, "NA"))
	must(t, read(t, s.path).Export(t.Context(), dir, false))
	want := fmt.Sprintf("%s|12|1.8|'%s|'NA", v.Code, awkward)
	for name, c := range map[string]struct{ program, flag, probe, script string }{
		"R": {"Rscript", "-e", "1", `a <- read.csv("answers.csv"); o <- read.csv2("semicolon/outages.csv");` +
			`cat(a$participant[1], sum(a$value), sum(o$length_s), read.csv("comments.csv")$comment, sep = "|")`},
		"pandas": {"python3", "-c", "import pandas", `from pandas import read_csv as r; a = r("answers.csv");` +
			`print(a.participant[0], a.value.sum(), round(r("outages.csv").length_s.sum(), 6), *r("comments.csv").comment, sep="|", end="")`},
	} {
		t.Run(name, func(t *testing.T) {
			if err := exec.CommandContext(t.Context(), c.program, c.flag, c.probe).Run(); err != nil {
				t.Skip("not installed:", err)
			}
			reader := exec.CommandContext(t.Context(), c.program, c.flag, c.script)
			reader.Dir, reader.Env = dir, append(os.Environ(), "LC_ALL=C.UTF-8")
			if got, err := reader.CombinedOutput(); err != nil || string(got) != want {
				t.Errorf("read %q, not %q: %v", got, want, err)
			}
		})
	}
}
