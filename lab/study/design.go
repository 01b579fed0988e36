// Package study runs a field test: it reads the study file, plans each participant's races, keeps what they did and
// said in SQLite, and merges and exports the data of several laptops. It knows nothing of windows or of statistics.
package study

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ghostline/internal/safefile"
	"ghostline/internal/tomlfile"
	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

// The scale on which a race is rated.
const (
	ScaleLow  = 1
	ScaleHigh = 5
)

const (
	fileVersion  = 1
	maxFileBytes = 256 << 10
	hashBytes    = 8
	onnxPrefix   = "onnx:"
)

var (
	//go:embed default.toml
	defaultDesign string
	//go:embed words.toml
	defaultWords string
)

// Design is a study: what is raced, and what is asked. The tags are the study file's keys.
type Design struct {
	Version  int    `toml:"version"`
	Title    string `toml:"title"`
	Language string `toml:"language"`
	// Hash covers all that a participant meets, track and model files included, and the margin. The file's layout
	// and comments, and the folder that it is in, do not count.
	Hash   string `toml:"-"`
	Source string `toml:"-"` // the study file's text

	Track      string         `toml:"track"` // as the file names it
	Course     *tracks.Course `toml:"-"`
	Laps       int            `toml:"laps"`
	WarmUpLaps int            `toml:"warm_up_laps"`
	Levels     []race.Level   `toml:"levels"`     // from the lowest to the highest
	Predictors []string       `toml:"predictors"` // as spg.NewPredictor takes them
	Repeats    int            `toml:"repeats"`
	Victims    race.Victims   `toml:"victims"`
	// FreezeControl adds one race at the highest level, with no cover for the outages.
	FreezeControl bool `toml:"freeze_control"`
	// Margin is the largest difference, in points of the scale, that counts as equivalent.
	Margin float64 `toml:"margin"`

	Consent    string     `toml:"consent"`
	Background []Question `toml:"background"` // asked once; each has Choices
	Questions  []Question `toml:"questions"`  // asked after each race; each has Low and High
	Words      Words      `toml:"words"`
}

// Question is a rating from ScaleLow to ScaleHigh with labelled ends, or else a choice.
type Question struct {
	ID      string   `toml:"id"`
	Text    string   `toml:"text"`
	Low     string   `toml:"low,omitempty"`
	High    string   `toml:"high,omitempty"`
	Choices []string `toml:"choices,omitempty"`
}

// DefaultFile returns the default study file, with its comments, for an organiser to change.
func DefaultFile() []byte { return []byte(defaultDesign + defaultWords) }

// Default returns the design of the thesis's field test.
func Default() *Design {
	d, err := parse(DefaultFile(), "")
	if err != nil {
		panic(err) // a test reads the default file
	}
	return d
}

// Load reads a study file. Whatever the file leaves out is as in Default.
func Load(path string) (*Design, error) {
	data, err := safefile.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	d, err := parse(data, dir)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", safefile.Shown(path), err)
	}
	return d, nil
}

// defaults returns the default file's values, unchecked.
func defaults() *Design {
	d := &Design{Predictors: []string{spg.DefaultPredictor}}
	if err := toml.Unmarshal(DefaultFile(), d); err != nil {
		panic(err) // a test reads the default file
	}
	return d
}

// parse reads a study file whose paths start from dir.
func parse(data []byte, dir string) (*Design, error) {
	text, err := tomlfile.PlainText(data)
	if err != nil {
		return nil, err
	}
	d, at, err := decode(text)
	if err != nil {
		return nil, err
	}
	d.Source = string(text)
	c := checker{lines: at, dir: dir}
	if c.design(d); c.err != nil {
		return nil, c.err
	}
	portable := d.portable()
	portable.Track = ""
	settings, err := toml.Marshal(portable)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(slices.Concat(settings, format.Encode(d.Course.Track), []byte(strings.Join(c.modelHashes, " "))))
	d.Hash = hex.EncodeToString(sum[:hashBytes])
	return d, nil
}

// decode lays a file over the defaults.
func decode(text []byte) (*Design, tomlfile.Lines, error) {
	lines, err := tomlfile.Survey[Design](text, fileVersion, "the default study file")
	if err != nil {
		return nil, nil, err
	}
	d := defaults()
	// A list replaces the default one whole.
	if lines["questions"] > 0 {
		d.Questions = nil
	}
	if lines["background"] > 0 {
		d.Background = nil
	}
	return d, lines, tomlfile.Decode(text, d)
}

// portable returns the design as it reads on any laptop.
func (d *Design) portable() *Design {
	p := *d
	p.Predictors = nil
	for _, name := range d.Predictors {
		p.Predictors = append(p.Predictors, predictorLabel(name))
	}
	return &p
}

// predictorLabel drops the folder from a model's path, which differs between laptops and may name their owners.
func predictorLabel(name string) string {
	if cut := strings.LastIndexAny(name, `/\`); cut >= 0 && strings.HasPrefix(name, onnxPrefix) {
		return onnxPrefix + name[cut+1:]
	}
	return name
}

// restore rebuilds a design from its stored parts. The settings are complete, so a later change to the defaults
// does not reach it; only words that did not yet exist are taken from them.
func restore(hash, source string, settings, track []byte) (*Design, error) {
	d := &Design{Hash: hash, Source: source, Words: defaults().Words}
	if err := toml.Unmarshal(settings, d); err != nil {
		return nil, err
	}
	var c checker
	if c.sizes(d); c.err != nil {
		return nil, errors.New("its design is out of range")
	}
	var err error
	d.Course, err = format.DecodeCourse(track)
	return d, err
}
