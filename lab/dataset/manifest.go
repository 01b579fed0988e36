package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"ghostline/game"
	"ghostline/internal/safefile"
	"ghostline/internal/textfile"
)

const (
	manifestName     = "manifest.json"
	manifestVersion  = 2
	maxManifestBytes = 256 << 20 // over 2 kB for each of maxRaces
)

var errNoDataset = errors.New("holds no dataset; make one with lab record --out")

// manifest lists a dataset's races, and what they were drawn from.
type manifest struct {
	Version  int      `json:"version"`
	Physics  int      `json:"physics"`
	Seed     uint64   `json:"seed"`
	Drivers  []string `json:"drivers"`
	Cars     []string `json:"cars,omitempty"` // if empty, classic alone
	Complete bool     `json:"complete"`
	Races    []Race   `json:"races"`
}

func readManifest(dir string) (*manifest, error) {
	path := filepath.Join(dir, manifestName)
	data, err := safefile.Read(path, maxManifestBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w", safefile.Shown(dir), errNoDataset)
	}
	if err != nil {
		return nil, err
	}
	m, err := decodeManifest(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", safefile.Shown(path), err)
	}
	return m, nil
}

func decodeManifest(data []byte) (*manifest, error) {
	const remedy = "record into another folder"
	text, _ := textfile.Decode(data) // a stray letter spoils only a name
	var m manifest
	switch err := json.Unmarshal(text, &m); {
	case m.Version > manifestVersion:
		return nil, fmt.Errorf("the dataset has version %d, and this Ghostline reads up to %d; upgrade Ghostline", m.Version, manifestVersion)
	case err != nil:
		return nil, fmt.Errorf("the manifest is damaged (%w); restore it, or %s", err, remedy)
	case m.Version < 1:
		return nil, errors.New("this is not a dataset's manifest, since it has no version; " + remedy)
	case m.Physics != game.PhysicsVersion:
		return nil, fmt.Errorf("the dataset was recorded with physics version %d, and this Ghostline has version %d; %s", m.Physics, game.PhysicsVersion, remedy)
	}
	for i, r := range m.Races {
		if !filepath.IsLocal(r.File) {
			return nil, fmt.Errorf("race %d has the file %.60q; name one within the dataset's folder", i, r.File)
		}
		named := []Split{r.Split}
		for car := range r.Drivers {
			named = append(named, r.splitOf(car))
		}
		for _, split := range named {
			if !slices.Contains(splits, split) {
				return nil, fmt.Errorf("race %d has the split %.60q; use %s, %s or %s", i, split, Train, Validation, Test)
			}
		}
		if m.Version == 1 {
			m.Races[i].OldDrivers = !r.Given
		}
	}
	m.Version = manifestVersion
	return &m, nil
}

func (m *manifest) write(dir string) error {
	data, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		return err
	}
	return safefile.Write(filepath.Join(dir, manifestName), append(data, '\n'))
}
