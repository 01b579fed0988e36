// Package lookup finds the tracks that need no file: the built-in ones, and those that a name such as street-7 or
// rally-7 generates from its number. It knows nothing of files.
package lookup

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"ghostline/tracks"
	"ghostline/tracks/generate"
	"ghostline/tracks/streets"
)

// Kind is a family of generated tracks.
type Kind string

// The kinds.
const (
	Street Kind = "street"
	Rally  Kind = "rally"
)

// Name returns the name of the kind's track with that number.
func (k Kind) Name(number uint64) string { return string(k) + "-" + strconv.FormatUint(number, 10) }

// Split undoes Kind.Name, in any case. It reports false for every other name.
func Split(name string) (kind Kind, number uint64, ok bool) {
	kind, digits, ok := cutKind(name)
	number, err := strconv.ParseUint(digits, 10, 64)
	if !ok || err != nil {
		return "", 0, false
	}
	return kind, number, true
}

// Has reports whether Track knows a name, without generating anything.
func Has(name string) bool {
	_, _, generated := Split(name)
	_, builtin := tracks.Builtin(strings.ToLower(name))
	return generated || builtin
}

// Track returns the built-in or generated track of that name, in any case. Generating takes a few milliseconds at most.
func Track(name string) (tracks.Track, error) {
	switch kind, number, _ := Split(name); kind {
	case Street:
		return streets.Circuit(number), nil
	case Rally:
		return generate.Stage(number), nil
	}
	if t, ok := tracks.Builtin(strings.ToLower(name)); ok {
		return t, nil
	}
	return tracks.Track{}, fmt.Errorf("there is no track called %.60q; %s", name, Advice(name))
}

// Advice says what to write in place of a name that Track does not know.
func Advice(name string) string {
	meantAsFile := strings.ContainsFunc(filepath.Ext(name), unicode.IsLetter)
	if kind, _, ok := cutKind(name); ok && !meantAsFile {
		return fmt.Sprintf("in %s-N, N must be a whole number from 0 to %d", kind, uint64(math.MaxUint64))
	}
	var names []string
	for _, t := range tracks.Builtins() {
		names = append(names, t.Name)
	}
	return fmt.Sprintf("the built-in tracks are %s, %s-N and %s-N", strings.Join(names, ", "), Street, Rally)
}

func cutKind(name string) (kind Kind, rest string, ok bool) {
	word, rest, _ := strings.Cut(name, "-")
	kind = Kind(strings.ToLower(word))
	return kind, rest, kind == Street || kind == Rally
}
