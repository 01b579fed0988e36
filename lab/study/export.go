package study

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ghostline/internal/database"

	"ghostline/internal/safefile"
	"ghostline/tracks/format"
)

const (
	codebookFile     = "codebook.csv"
	codebookHeader   = "file,column,value,study,meaning"
	maxCodebookBytes = 64 << 20
	replaysFolder    = "replays"
	framesFolder     = "frames"
	studiesFolder    = "studies"
)

var raceFilePattern = regexp.MustCompile(`^[A-Z]{6}(_\d+)?-race\d+\.(replay|csv)$`)

// Export writes tidy CSV tables with a codebook into a folder, and each race's replay and frame times. It replaces
// an earlier export there, so that nothing is left of a participant who has withdrawn since.
func Export(data *Data, dir string) error {
	tables := data.tables()
	if err := checkReplaceable(dir, tables); err != nil {
		return err
	}
	e := exporter{dir, map[string]bool{}}
	for _, t := range slices.Insert(tables, 0, data.codebook(tables)) {
		for _, d := range []dialect{plainCSV(), semicolonCSV()} {
			if err := e.write(d.folder, t.file, d.encode(t.header, t.rows)); err != nil {
				return err
			}
		}
	}
	for _, d := range data.Studies {
		if err := e.write(studiesFolder, "study_"+d.Hash+".toml", []byte(d.Source)); err != nil {
			return err
		}
		if err := e.write(studiesFolder, "study_"+d.Hash+"-track.json", format.Encode(d.Course.Track)); err != nil {
			return err
		}
	}
	if err := e.races(data); err != nil {
		return err
	}
	return e.sweep()
}

// checkReplaceable refuses to overwrite tables that no export wrote.
func checkReplaceable(dir string, tables []table) error {
	book, err := safefile.Read(filepath.Join(dir, codebookFile), maxCodebookBytes)
	if err == nil && bytes.HasPrefix(book, []byte(byteOrderMark+codebookHeader)) {
		return nil
	}
	for _, t := range append([]table{{file: codebookFile}}, tables...) {
		path := filepath.Join(dir, t.file)
		if _, err := os.Stat(path); err == nil {
			return fmt.Errorf("%s is not from an export, and would be overwritten; choose another folder", safefile.Shown(path))
		}
	}
	return nil
}

type exporter struct {
	dir     string
	written map[string]bool
}

func (e *exporter) write(folder, name string, content []byte) error {
	folder = filepath.Join(e.dir, folder)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return fmt.Errorf("the folder %s cannot be made (%w); choose one that you can write to", safefile.Shown(folder), cause(err))
	}
	path := filepath.Join(folder, name)
	e.written[path] = true
	return safefile.Write(path, content)
}

// races writes each race's files. Replays pass through one visit at a time: together they may not fit in memory, and
// a database that is held for long keeps a visit in progress from saving.
func (e *exporter) races(data *Data) error {
	people := data.people()
	var holder string
	var replays map[int][]byte
	for _, race := range data.Races {
		if race.Participant != holder {
			var err error
			if replays, err = data.replays(race.Participant); err != nil {
				return err
			}
			holder = race.Participant
		}
		name := raceName(people[race.Participant], race.Index)
		frames := make([][]cell, len(race.FrameMS))
		for i, ms := range race.FrameMS {
			frames[i] = []cell{intCell(i + 1), floatCell(ms)}
		}
		if err := e.write(framesFolder, name+".csv", plainCSV().encode([]string{"frame", "frame_ms"}, frames)); err != nil {
			return err
		}
		if replay := replays[race.Index]; len(replay) > 0 {
			if err := e.write(replaysFolder, name+".replay", replay); err != nil {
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

// sweep removes the races of an earlier export that are not in this one.
func (e *exporter) sweep() error {
	for _, folder := range []string{replaysFolder, framesFolder} {
		entries, err := os.ReadDir(filepath.Join(e.dir, folder))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if path := filepath.Join(e.dir, folder, entry.Name()); raceFilePattern.MatchString(entry.Name()) && !e.written[path] {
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
