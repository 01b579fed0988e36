package cup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ghostline/internal/safefile"
	"ghostline/internal/textfile"
	"ghostline/ui/internal/datafolder"
)

const (
	// FileName is the trophies' file in the data folder.
	FileName = "trophies.json"
	// Places is how many of a cup's places win a trophy.
	Places = 3

	fileVersion  = 1
	maxFileBytes = 1 << 20
)

var errNewer = errors.New("a newer Ghostline wrote it; update this one to see and keep trophies")

// Trophy is the best place that a player has had in a cup at one difficulty.
type Trophy struct {
	Cup        string `json:"cup"`
	Difficulty string `json:"difficulty"`
	Place      int    `json:"place"`
	Points     int    `json:"points"`
}

// Trophies is all that a player has won. It keeps those of cups that it does not know.
type Trophies []Trophy

// Place returns the best place in a cup, or 0 if that won nothing.
func (all Trophies) Place(c *Cup, d Difficulty) int {
	if i := all.index(c.ID, d.String()); i >= 0 {
		return all[i].Place
	}
	return 0
}

func (all Trophies) index(cup, difficulty string) int {
	return slices.IndexFunc(all, func(t Trophy) bool { return t.Cup == cup && t.Difficulty == difficulty })
}

// With returns the trophies with more, each in place of a worse one of its cup and difficulty.
func (all Trophies) With(more ...Trophy) Trophies {
	all = slices.Clone(all)
	for _, t := range more {
		i := all.index(t.Cup, t.Difficulty)
		switch {
		case i < 0:
			all = append(all, t)
		case t.Place < all[i].Place, t.Place == all[i].Place && t.Points > all[i].Points:
			all[i] = t
		}
	}
	return all
}

type trophyFile struct {
	Version  int      `json:"version"`
	Trophies Trophies `json:"trophies"`
}

func decode(data []byte) (Trophies, error) {
	data, _ = textfile.Decode(data) // a stray letter spoils only a name
	var file trophyFile
	err := json.Unmarshal(data, &file) // it reads the version even if a newer file's other fields have changed type
	switch {
	case file.Version > fileVersion:
		return nil, errNewer
	case err != nil:
		return nil, err
	case file.Version < 1:
		return nil, errors.New("it has no version")
	case slices.ContainsFunc(file.Trophies, func(t Trophy) bool { return t.Place < 1 || t.Place > Places }):
		return nil, fmt.Errorf("a place is not from 1 to %d", Places)
	}
	return file.Trophies, nil
}

func encode(all Trophies) []byte {
	data, _ := json.MarshalIndent(trophyFile{fileVersion, all}, "", "  ") // words and numbers always encode
	return append(data, '\n')
}

// Store is the trophies' file in a data folder. With no folder, nothing is kept. Its calls wait for the disk.
type Store struct {
	Folder string
	Notify func(error) // is told when a damaged file has been set aside
}

func (s Store) path() string { return filepath.Join(s.Folder, FileName) }

// Load reads the trophies. It sets a damaged file aside, and leaves one that is newer or unreadable as it is.
func (s Store) Load() (Trophies, error) {
	if s.Folder == "" {
		return nil, nil
	}
	data, err := safefile.Read(s.path(), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	all, damage := decode(data)
	switch {
	case damage == nil:
		return all, nil
	case errors.Is(damage, errNewer):
		return nil, fmt.Errorf("%s: %w", FileName, damage)
	}
	aside, err := datafolder.SetAside(s.path())
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, and cannot be set aside: %w", FileName, err)
	}
	s.Notify(fmt.Errorf("your %s was damaged, so the trophies start afresh; the old file is now %s", FileName, safefile.Shown(aside)))
	return nil, nil
}

// Save adds trophies to those in the file, which another window may have changed.
func (s Store) Save(won Trophies) error {
	all, err := s.Load()
	if err != nil || s.Folder == "" {
		return err
	}
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return err
	}
	return safefile.Write(s.path(), encode(all.With(won...)))
}
