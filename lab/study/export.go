package study

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ghostline/game/replay"
	"ghostline/internal/database"
	"ghostline/internal/safefile"
	"ghostline/tracks/format"
)

const (
	codebookFile   = "codebook.csv"
	codebookHeader = "file,column,value,study,meaning"
	replaysFolder  = "replays"
	framesFolder   = "frames"
	studiesFolder  = "studies"
)

var raceFilePattern = regexp.MustCompile(`^[` + codeLetters + `]{6}(_\d+)?-race\d+\.(replay|csv)$`)

// Export writes tidy CSV tables with a codebook into a folder, and each race's replay and frame times. It replaces
// an earlier export there, so that nothing is left of a participant who has withdrawn since, and other files only if
// forced. No file changes until all are ready.
func (d *Data) Export(ctx context.Context, dir string, force bool) error {
	_, absent := os.Lstat(dir)
	e := exporter{data: d, dir: dir, force: force, drafts: map[string]*safefile.Draft{}}
	err := cmp.Or(e.draftAll(ctx), ctx.Err())
	for _, draft := range e.drafts {
		if err == nil {
			err = draft.Commit()
		}
		draft.Discard()
	}
	if err == nil {
		return e.removeStale()
	}
	if errors.Is(absent, os.ErrNotExist) {
		_ = os.RemoveAll(dir) // this export made it, and has failed for a reason that matters more
	}
	return err
}

type exporter struct {
	data   *Data
	dir    string
	force  bool
	drafts map[string]*safefile.Draft // by path
}

func (e *exporter) draftAll(ctx context.Context) error {
	tables := e.data.tables()
	for _, t := range slices.Insert(tables, 0, e.data.codebook(tables)) {
		for _, d := range []dialect{plainCSV(), semicolonCSV()} {
			if err := e.draftTable(d.folder, d, t); err != nil {
				return err
			}
		}
	}
	for _, d := range e.data.Studies {
		for ending, content := range map[string][]byte{".toml": []byte(d.Source), "-track.json": format.Encode(d.Course.Track)} {
			ours := func([]byte) bool { return true } // only an export names a file after the study's hash
			file := safefile.Output{Path: filepath.Join(e.dir, studiesFolder, "study_"+d.Hash+ending), Recognise: ours}
			if err := e.draft(file, content); err != nil {
				return err
			}
		}
	}
	return e.draftRaces(ctx)
}

func (e *exporter) draftTable(folder string, d dialect, t table) error {
	header := string(d.encode(t.header, nil))
	file := safefile.Output{Path: filepath.Join(e.dir, folder, t.file), Kind: "a table from an export", Recognise: safefile.StartsWith(header)}
	return e.draft(file, d.encode(t.header, t.rows))
}

func (e *exporter) draft(file safefile.Output, content []byte) error {
	folder := filepath.Dir(file.Path)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return fmt.Errorf("the folder %s cannot be made (%w); choose one that you can write to", safefile.Shown(folder), safefile.Cause(err))
	}
	if err := file.Check(e.force); err != nil {
		return err
	}
	draft, err := safefile.NewDraft(file.Path, content)
	if err == nil {
		e.drafts[file.Path] = draft
	}
	return err
}

// draftRaces drafts each race's files. Replays pass through one visit at a time: together they may not fit in memory,
// and a database that is held for long keeps a visit in progress from saving.
func (e *exporter) draftRaces(ctx context.Context) error {
	people := e.data.people()
	var holder string
	var replays map[int][]byte
	for _, race := range e.data.Races {
		if race.Participant != holder {
			var err error
			if replays, err = e.data.replays(race.Participant); err != nil {
				return err
			}
			holder = race.Participant
		}
		name := raceName(people[race.Participant], race.Index)
		frames := table{file: name + ".csv", header: []string{"frame", "frame_ms"}}
		for i, ms := range race.FrameMS {
			frames.rows = append(frames.rows, []cell{intCell(i + 1), floatCell(ms)})
		}
		if err := cmp.Or(ctx.Err(), e.draftTable(framesFolder, plainCSV(), frames)); err != nil {
			return err
		}
		if recorded := replays[race.Index]; len(recorded) > 0 {
			file := replay.Output(filepath.Join(e.dir, replaysFolder, name+".replay"))
			if err := e.draft(file, recorded); err != nil {
				return err
			}
		}
	}
	return nil
}

// replays fetches a participant's replays, by race, from the file that Read found them in.
func (d *Data) replays(participant string) (map[int][]byte, error) {
	replays := map[int][]byte{}
	path, stored := d.files[participant]
	if !stored {
		return replays, nil
	}
	var race int
	var replay []byte
	return replays, inspect(path, func(tx *sql.Tx) error {
		err := database.EachRow(tx, `SELECT race, replay FROM races WHERE participant = ?`, []any{participant}, []any{&race, &replay}, func() error {
			replays[race] = replay
			return nil
		})
		if err == nil && len(replays) == 0 {
			return errors.New("a participant withdrew during the export; export again")
		}
		return err
	})
}

// removeStale removes the races of an earlier export that are not in this one.
func (e *exporter) removeStale() error {
	for _, folder := range []string{replaysFolder, framesFolder} {
		entries, err := os.ReadDir(filepath.Join(e.dir, folder))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if path := filepath.Join(e.dir, folder, entry.Name()); raceFilePattern.MatchString(entry.Name()) && e.drafts[path] == nil {
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// codebook explains every column and question.
func (d *Data) codebook(tables []table) table {
	book := table{file: codebookFile, header: strings.Split(codebookHeader, ",")}
	add := func(file, column, value, study, meaning string) {
		book.rows = append(book.rows, []cell{textCell(file), textCell(column), textCell(value), codeCell("study", study), textCell(meaning)})
	}
	for _, note := range []string{
		"The tables are UTF-8 with a byte order mark. An empty cell is a missing value. The folder semicolon holds the same tables with semicolons and decimal commas.",
		"A text gets one apostrophe (') in front if it starts with = + - @ # ' or a tab, or would be read as a number, a date, a truth value or a missing value. So does one of = + - @ ' straight after a semicolon, comma, tab or line break. Remove one apostrophe at each such place to get back exactly what was written.",
		fmt.Sprintf("Visits that were withdrawn, rehearsals included, and are in no table: %d.", d.Withdrawn),
	} {
		add("all", "", "", "", note)
	}
	for _, warning := range d.Warnings {
		add("all", "", "", "", "Warning: "+warning)
	}
	for _, t := range tables {
		for i, name := range t.header {
			add(t.file, name, "", "", t.meanings[i])
		}
	}
	add(framesFolder+"/NAME.csv", "frame", "", "", "The frame's position in the race, from 1.")
	add(framesFolder+"/NAME.csv", "frame_ms", "", "", "How long it took, in milliseconds.")
	for _, design := range d.Studies {
		for _, q := range design.Background {
			choices := make([]string, len(q.Choices))
			for i, choice := range q.Choices {
				choices[i] = fmt.Sprintf("%d: %s", i+1, choice)
			}
			add("background.csv", "question", q.ID, design.Hash, fmt.Sprintf("%s (%s)", q.Text, strings.Join(choices, "; ")))
		}
		for _, q := range design.Questions {
			add("answers.csv", "question", q.ID, design.Hash, fmt.Sprintf("%s (%d: %s; %d: %s)", q.Text, ScaleLow, q.Low, ScaleHigh, q.High))
		}
	}
	return book
}
