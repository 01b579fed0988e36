package study

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ghostline/internal/database"

	codes "modernc.org/sqlite/lib"

	"ghostline/internal/safefile"
)

var errOutdated = errors.New("the data needs migrating")

// inspect runs a job on a database without changing a byte of it.
func inspect(path string, job func(*sql.Tx) error) error {
	if info, err := os.Stat(path); err != nil {
		return explain(path, fmt.Errorf("%w; check the path", safefile.Cause(err)))
	} else if !info.Mode().IsRegular() || info.Size() == 0 {
		return explain(path, errNotStudyData)
	}
	db, err := database.Connect(path, database.ForReading)
	if err != nil {
		return explain(path, err)
	}
	defer func() { _ = db.Close() }()
	err = database.Transact(db, true, func(tx *sql.Tx) error {
		switch version, err := schema().Version(tx); {
		case err != nil || version == 0:
			return cmp.Or(err, errNotStudyData)
		case version < len(schema().Steps):
			return errOutdated
		}
		return job(tx)
	})
	if errors.Is(err, errOutdated) || database.Code(err) == codes.SQLITE_READONLY_ROLLBACK {
		err = inspectCopy(path, job)
	}
	return explain(path, err)
}

// inspectCopy reads a database that must first be written to: an old one, or one that a crash left with a journal.
func inspectCopy(path string, job func(*sql.Tx) error) error {
	dir, err := os.MkdirTemp("", "ghostline-study-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	scratch := filepath.Join(dir, "study.db")
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	for _, suffix := range []string{"", "-journal"} {
		if err := copyFile(path+suffix, scratch+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	db, err := database.Connect(scratch, database.ForWriting)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	if err := database.Transact(db, false, schema().Migrate); err != nil {
		return err
	}
	return database.Transact(db, true, job)
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Close())
}

// Read gathers the data of several laptops, and never writes to their files. A participant counts once, in their
// newest copy, and not at all if any file shows that they withdrew. The order of the paths does not matter.
func Read(paths ...string) (*Data, error) {
	data := &Data{files: map[string]string{}}
	copies, withdrawn := map[string][]*visitRows{}, map[string]bool{}
	origin := map[*visitRows]string{}
	for _, path := range paths {
		err := inspect(path, func(tx *sql.Tx) error {
			l := newLoader(tx)
			l.frames = true
			visits, err := l.visits()
			if err != nil {
				return err
			}
			for _, v := range visits {
				copies[v.who.ID], origin[v] = append(copies[v.who.ID], v), path
			}
			ids, err := l.withdrawals()
			for _, id := range ids {
				withdrawn[id] = true
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	var visits []*visitRows
	for _, id := range slices.Sorted(maps.Keys(copies)) {
		if withdrawn[id] {
			continue
		}
		best := slices.MaxFunc(copies[id], func(a, b *visitRows) int {
			return cmp.Or(len(a.races)-len(b.races), len(a.answers)-len(b.answers), len(a.trail)-len(b.trail), cmp.Compare(a.trail, b.trail))
		})
		if slices.ContainsFunc(copies[id], func(v *visitRows) bool { return !strings.HasPrefix(best.trail, v.trail) }) {
			data.Warnings = append(data.Warnings, fmt.Sprintf("Participant %s carried on in two copies of the data; the copy that got further is used.", best.who.Code))
		}
		visits, data.files[id] = append(visits, best), origin[best]
	}
	data.Withdrawn = len(withdrawn)
	data.fill(visits)
	return data, nil
}

func (d *Data) fill(visits []*visitRows) {
	slices.SortStableFunc(visits, func(a, b *visitRows) int {
		return cmp.Or(a.who.Number-b.who.Number, a.who.Consented.Compare(b.who.Consented))
	})
	sizes, holders := map[string]int{}, map[string]int{}
	for _, v := range visits {
		if sizes[v.design.Hash]++; sizes[v.design.Hash] == 1 {
			d.Studies = append(d.Studies, v.design.portable())
		}
		// Two laptops can draw the same code, however seldom, and the tables tell participants apart by it.
		code := v.who.Code
		if holders[code]++; holders[code] > 1 {
			v.who.Code = fmt.Sprint(code, "_", holders[code])
			d.Warnings = append(d.Warnings, fmt.Sprintf("Two participants drew the code %s; number %d is shown as %s.", code, v.who.Number, v.who.Code))
		}
		d.add(v)
	}
	slices.SortStableFunc(d.Studies, func(a, b *Design) int { return sizes[b.Hash] - sizes[a.Hash] })
	d.Warnings = append(d.Warnings, clashes(visits)...)
}

func (d *Data) add(v *visitRows) {
	id := v.who.ID
	d.Participants = append(d.Participants, v.participant())
	for _, q := range v.design.Background {
		if value := v.answers[answerKey{beforeRaces, q.ID}]; value != 0 {
			d.Background = append(d.Background, BackgroundAnswer{id, q.ID, value, q.Choices[value-1]})
		}
	}
	for _, index := range slices.Sorted(maps.Keys(v.races)) {
		r := Race{id, v.races[index]}
		d.Races = append(d.Races, r)
		for _, o := range r.Outages {
			d.Outages = append(d.Outages, raceOutage{r.key(), o})
		}
		for _, q := range v.design.Questions {
			if value := v.answers[answerKey{index, q.ID}]; value != 0 {
				d.Answers = append(d.Answers, Answer{r.key(), q.ID, value})
			}
		}
		if text := v.comments[index]; strings.TrimSpace(text) != "" {
			d.Comments = append(d.Comments, Comment{r.key(), text})
		}
	}
}

// clashes warns of what spoils a pooled analysis. The visits are in the order of their numbers.
func clashes(visits []*visitRows) (warnings []string) {
	type numbering struct {
		study  string
		number int
	}
	holder, sizes := map[numbering]string{}, map[string]int{}
	for _, v := range visits {
		s := numbering{v.who.StudyHash, v.who.Number}
		if other, taken := holder[s]; taken {
			warnings = append(warnings, fmt.Sprintf("Number %d was used on two laptops, for %s and %s. Both count, but they raced in the same order; give each laptop its own range.",
				s.number, other, v.who.Code))
		}
		holder[s] = v.who.Code
		sizes[s.study]++
	}
	if len(sizes) > 1 {
		var studies []string
		for _, hash := range slices.Sorted(maps.Keys(sizes)) {
			studies = append(studies, fmt.Sprintf("%d with %s", sizes[hash], hash))
		}
		warnings = append(warnings, fmt.Sprintf("The participants met %d different study files (%s). Compare the files before you pool their answers.",
			len(sizes), strings.Join(studies, ", ")))
	}
	return warnings
}
