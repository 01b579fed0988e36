package editor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/format/trackfile"
	"ghostline/tracks/lookup"
)

// extension ends the name of a saved track.
const extension = ".json"

// Races offer the newest saved tracks, up to so many and so much road.
const maxOffered, maxOfferedM = 100, 500_000

// Save's refusals to replace a file, each of which ends a sentence that begins with its path.
var (
	ErrExists   = errors.New("holds something else, which would be lost")
	ErrComments = errors.New("has comments, which would be lost")
)

// File is a file as it was last seen. Without a time, none is expected to be there.
type File struct {
	Path      string
	Modified  time.Time
	commented bool
}

// stat returns a file as it is now.
func stat(path string) File {
	if info, err := os.Stat(path); err == nil {
		return File{Path: path, Modified: info.ModTime()}
	}
	return File{Path: path}
}

// Read opens a track by name, or a file of any format. Only a track's JSON is saved back to, since the others would
// lose something; a built-in or generated track becomes a copy with a name of its own.
func Read(nameOrPath string) (trackfile.Source, File, error) {
	if t, err := lookup.Track(nameOrPath); err == nil {
		t.Name = "My " + t.Name
		return trackfile.Source{Track: t}, File{}, nil
	}
	file := stat(nameOrPath)
	source, err := trackfile.Open(nameOrPath)
	if err != nil || source.Line != nil || !strings.EqualFold(filepath.Ext(nameOrPath), extension) {
		return source, File{}, err
	}
	data, _ := safefile.Read(nameOrPath, format.MaxFileBytes) // it has just been read
	file.commented = format.HasComments(data)
	return source, file, nil
}

// Save writes a track in the format of the file's extension. If the file is not as it was last seen, or was read with
// comments, it returns ErrExists or ErrComments and the file as it is now, which a second call may replace.
func Save(to File, t tracks.Track) (File, error) {
	if now := stat(to.Path); !now.Modified.IsZero() && !now.Modified.Equal(to.Modified) {
		return now, ErrExists
	}
	if to.commented {
		return stat(to.Path), ErrComments
	}
	if err := os.MkdirAll(filepath.Dir(to.Path), 0o700); err != nil {
		return to, fmt.Errorf("cannot save the track: %w", err)
	}
	err := trackfile.Write(to.Path, t)
	return stat(to.Path), err
}

// FileName returns a name for a track's file, without an extension, that every system allows.
func FileName(trackName string) string {
	words := strings.FieldsFunc(strings.ToLower(trackName), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	name := strings.Join(words, "-")
	if device := strings.TrimRight(name, "0123456789"); name == "" || slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt"}, device) {
		return strings.Trim("track-"+name, "-")
	}
	return name
}

// Library is the tracks in a data folder. Its methods wait for the disk. An empty one keeps nothing.
type Library string

// Folder returns where the tracks are.
func (l Library) Folder() string { return filepath.Join(string(l), "tracks") }

// PathFor returns where a track of this name is saved.
func (l Library) PathFor(name string) string {
	return filepath.Join(l.Folder(), FileName(name)+extension)
}

// Saved returns the files, newest first.
func (l Library) Saved() []File { return l.list(l.Folder()) }

func (l Library) list(folder string) (files []File) {
	if l == "" {
		return nil
	}
	entries, _ := os.ReadDir(folder) // it is made by the first save
	for _, e := range entries {
		if name := e.Name(); !e.IsDir() && !strings.HasPrefix(name, ".") && strings.EqualFold(filepath.Ext(name), extension) {
			files = append(files, stat(filepath.Join(folder, name)))
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return b.Modified.Compare(a.Modified) })
	return files
}

// Courses returns the saved tracks that can be raced, newest first. A name that is taken gets a number, since a
// lobby tells tracks apart by name. Drafts and broken files are left out; opening one in the studio says why.
func (l Library) Courses() (courses []*tracks.Course) {
	const stemRunes = 54 // leaves room for the number
	taken, totalM := map[string]bool{}, 0.0
	for _, file := range l.Saved() {
		t, err := trackfile.Read(file.Path)
		if err != nil {
			continue
		}
		t.Name = strings.Join(strings.Fields(t.Name), " ")
		for n, stem := 2, []rune(t.Name); lookup.Has(t.Name) || taken[strings.ToLower(t.Name)]; n++ {
			t.Name = fmt.Sprintf("%s (%d)", string(stem[:min(len(stem), stemRunes)]), n)
		}
		if course, err := tracks.Compile(t); err == nil {
			courses, taken[strings.ToLower(t.Name)], totalM = append(courses, course), true, totalM+course.LengthM
		}
		if len(courses) == maxOffered || totalM >= maxOfferedM {
			break
		}
	}
	return courses
}

func (l Library) autosaves() string { return filepath.Join(string(l), "autosave") }

// Autosave keeps a copy of unsaved work. Each document has an id of its own, so that no two share a copy.
func (l Library) Autosave(id string, t tracks.Track) error {
	if l == "" {
		return nil
	}
	err := os.MkdirAll(l.autosaves(), 0o700)
	if err == nil {
		err = safefile.Write(filepath.Join(l.autosaves(), id+extension), format.Encode(t))
	}
	if err != nil {
		return fmt.Errorf("could not autosave the track (GHOSTLINE_HOME chooses another folder): %w", err)
	}
	return nil
}

// Forget deletes a document's copy, if it has one.
func (l Library) Forget(id string) error {
	if l == "" {
		return nil
	}
	if err := os.Remove(filepath.Join(l.autosaves(), id+extension)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("could not delete the track's autosave: %w", err)
	}
	return nil
}

// Leftover is work that was never saved or discarded.
type Leftover struct {
	ID       string
	Track    tracks.Track
	Modified time.Time
}

// Leftover returns the newest copy that can be read, or nil. One that cannot is left as it is, and reported.
func (l Library) Leftover() (found *Leftover, unread error) {
	for _, file := range l.list(l.autosaves()) {
		t, err := trackfile.Read(file.Path)
		if err == nil {
			return &Leftover{strings.TrimSuffix(filepath.Base(file.Path), extension), t, file.Modified}, unread
		}
		unread = fmt.Errorf("an autosave cannot be recovered: %w", err)
	}
	return nil, unread
}
