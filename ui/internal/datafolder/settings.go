package datafolder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ghostline/game"
	"ghostline/internal/safefile"
	"ghostline/internal/textfile"
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
)

const (
	// MaxAddressRunes holds the longest host name and a port.
	MaxAddressRunes = 260
	// FullVolume is the loudest, and the default.
	FullVolume = 100

	settingsFile     = "settings.json"
	settingsVersion  = 4
	maxSettingsBytes = 1 << 20
)

var (
	errNewer = errors.New("is from a newer Ghostline")
	errKeys  = errors.New("has a key that cannot be used")
)

// Settings is what the game remembers about its player.
type Settings struct {
	Name      string    `json:"name"`
	Colour    int       `json:"colour"`
	Address   string    `json:"last_address"`
	FieldTest FieldTest `json:"field_test,omitzero"` // since version 2

	// Since version 3. Each zero value is the default.
	Quieter       int             `json:"-"` // than FullVolume
	Muted         bool            `json:"muted"`
	FullScreen    bool            `json:"full_screen"`
	NorthUp       bool            `json:"north_up"`
	ReducedMotion bool            `json:"reduced_motion"`
	Keys          device.Bindings `json:"-"`

	// Since version 4. Each zero value is the default.
	CameraDistance CameraDistance     `json:"camera_distance,omitempty"`
	Quality        Quality            `json:"graphics_quality,omitempty"`
	Aids           [device.Seats]Aids `json:"aids,omitzero"` // by seat
	Pads           device.Mappings    `json:"-"`
}

// Volume returns the volume, from 0 to FullVolume.
func (s *Settings) Volume() int { return FullVolume - s.Quieter }

// SetVolume sets the nearest volume that there is.
func (s *Settings) SetVolume(volume int) { s.Quieter = FullVolume - min(max(volume, 0), FullVolume) }

// FieldTest is what a study's organiser has chosen.
type FieldTest struct {
	StudyFile string `json:"study_file"` // if empty, the default study
	// First and Last are this laptop's participants. Both are 0 until they are chosen.
	First  int    `json:"first_participant"`
	Last   int    `json:"last_participant"`
	Folder string `json:"last_folder"` // where the next search for a file begins
}

type savedSettings struct {
	Version int `json:"version"`
	Settings
	Volume int                    `json:"volume"`
	Keys   map[string]keyName     `json:"keys"`
	Pads   []device.StoredMapping `json:"pads,omitempty"`
}

// keyName takes any JSON value, so that a 7 for a "7" costs a hand-edited file nothing.
type keyName string

func (k *keyName) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(k)) != nil {
		*k = keyName(data)
	}
	return nil
}

func (f *Folder) loadSettings() (Settings, error) {
	if f.path == "" {
		return Settings{}, nil
	}
	path := filepath.Join(f.path, settingsFile)
	data, err := safefile.Read(path, maxSettingsBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return f.firstSettings(), nil
	}
	if err != nil {
		f.readOnly = true
		return Settings{}, fmt.Errorf("settings will not be remembered until this is mended: %w", err)
	}
	settings, err := decodeSettings(data)
	switch {
	case err == nil:
		return settings, nil
	case errors.Is(err, errKeys):
		return settings, fmt.Errorf("your %s %w", settingsFile, err)
	case errors.Is(err, errNewer):
		f.readOnly = true
		return Settings{}, fmt.Errorf("your %s %w, so it is left untouched: update the game to use it", settingsFile, err)
	}
	aside, renameErr := SetAside(path)
	if renameErr != nil {
		f.readOnly = true
		return Settings{}, fmt.Errorf("your %s is damaged; mend or delete it: %w", settingsFile, renameErr)
	}
	return Settings{}, fmt.Errorf("your %s was damaged (%w), so the game starts afresh; the old file is now %s",
		settingsFile, err, safefile.Shown(aside))
}

// firstSettings are those of a folder with no settings file. Someone who has never raced gets every aid. A player who
// has raced and changed nothing has no file either, and keeps the car that they know.
func (f *Folder) firstSettings() (s Settings) {
	for _, sign := range [...]string{replaysFolder, RecordsFile} {
		if _, err := os.Stat(filepath.Join(f.path, sign)); err == nil {
			return s
		}
	}
	for seat := range s.Aids {
		s.Aids[seat] = Aids{BrakingLine: true, Steering: true, Braking: true}
	}
	f.SaveSettings(s) // or their first race would take the aids away
	return s
}

// SetAside renames a damaged file, never over one that was set aside before, and returns its new path.
func SetAside(path string) (string, error) {
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%s.damaged-%d", path, n)
		if _, err := os.Lstat(aside); err != nil {
			return aside, safefile.Rename(path, aside)
		}
	}
}

func decodeSettings(data []byte) (Settings, error) {
	data, _ = textfile.Decode(data) // a stray letter spoils only a name
	saved := savedSettings{Volume: FullVolume}
	err := json.Unmarshal(data, &saved) // it reads the version even if a newer file's other fields have changed type
	switch {
	case saved.Version > settingsVersion:
		return Settings{}, fmt.Errorf("%w (version %d; this one reads %d)", errNewer, saved.Version, settingsVersion)
	case err != nil:
		return Settings{}, err
	case saved.Version < 1:
		return Settings{}, errors.New("no version")
	}
	s := saved.Settings
	s.Name, s.Address = wire.Clean(s.Name, wire.MaxNameRunes), wire.Clean(s.Address, MaxAddressRunes)
	s.Colour = min(max(s.Colour, 0), game.Colours-1)
	s.SetVolume(saved.Volume)
	s.CameraDistance = oneOf(CameraDistances(), s.CameraDistance)
	s.Quality = oneOf(Qualities(), s.Quality)
	names := map[string]string{}
	for action, key := range saved.Keys {
		names[action] = string(key)
	}
	s.Keys, err = device.ParseBindings(names)
	if saved.Version < 4 { // Right Shift was a default, and so was saved whether or not anyone chose it
		s.Keys.LeaveRightShift()
	}
	pads, padErr := device.ParseMappings(saved.Pads)
	s.Pads = pads
	if err = cmp.Or(err, padErr); err != nil {
		return s, fmt.Errorf("%w: %w", errKeys, err)
	}
	return s, nil
}

// SaveSettings replaces the settings file, unless Open could not or must not use it.
func (f *Folder) SaveSettings(s Settings) {
	if f.readOnly {
		return
	}
	f.write("settings", f.path, func() error {
		saved := savedSettings{settingsVersion, s, s.Volume(), map[string]keyName{}, s.Pads.Stored()}
		for action, key := range s.Keys.Stored() {
			saved.Keys[action] = keyName(key)
		}
		data, err := json.MarshalIndent(saved, "", "  ")
		if err != nil {
			return err
		}
		return safefile.Write(filepath.Join(f.path, settingsFile), append(data, '\n'))
	})
}
