// Package tomlfile reads TOML that people have typed, and words each fault with its line and a remedy. It knows
// nothing of what the files are for.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"ghostline/internal/textfile"
)

const curlyQuotes = "“”„‘’«»"

var quotedByte = regexp.MustCompile(`U\+00[C-F][0-9A-F] '.'`)

// Lines says where each key of a file stands, by its path: "laps", "levels.1", "questions.2.id".
type Lines map[string]int

// Of returns the line of a key or, if the file leaves it out, of the nearest block around it.
func (l Lines) Of(path string) int {
	for path != "" && l[path] == 0 {
		path = path[:max(0, strings.LastIndex(path, "."))]
	}
	return max(1, l[path])
}

// OnLine returns an error that starts with its line.
func OnLine(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// PlainText returns a file as UTF-8 with Unix line ends, however an editor saved it.
func PlainText(data []byte) ([]byte, error) {
	for _, word := range []string{"PK\x03\x04", "{\\rtf", "\xd0\xcf\x11\xe0"} {
		if bytes.HasPrefix(data, []byte(word)) {
			return nil, OnLine(1, "this is a word processor's document; save it as plain text")
		}
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	text = bytes.ReplaceAll(text, []byte("\ufeff"), nil) // files that were joined hold a mark each
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, OnLine(1, "the file is empty; save it again, or choose no file for the defaults")
	}
	return text, nil
}

// Fold returns a named value in lower case, without the spaces around it. What follows one of the prefixes is a path
// or a command, and keeps its case.
func Fold(value string, prefixes ...string) string {
	value = strings.TrimSpace(value)
	for _, prefix := range prefixes {
		if len(value) >= len(prefix) && strings.EqualFold(value[:len(prefix)], prefix) {
			return prefix + value[len(prefix):]
		}
	}
	return strings.ToLower(value)
}

// Survey walks a file beside the struct T, checks its keys and the types of their values, and refuses a version above
// newest. The decoder knows no lines once it is done, and words its faults for Go programmers, so this comes first.
// The example is what to call a file that shows every key.
func Survey[T any](text []byte, newest int, example string) (Lines, error) {
	w := walker{root: reflect.TypeFor[T](), example: example, newest: newest, lines: Lines{}, blocks: map[string]int{}}
	return w.lines, w.file(text)
}

// Decode lays a file that has passed Survey over the values in a struct.
func Decode[T any](text []byte, into *T) error {
	if err := toml.Unmarshal(text, into); err != nil {
		return syntaxError(text, err)
	}
	return nil
}

// syntaxError words a fault that the decoder found, with the likely remedy.
func syntaxError(text []byte, err error) error {
	var fault *toml.DecodeError
	if !errors.As(err, &fault) {
		return OnLine(1, "%w", err)
	}
	all := strings.Split(string(text), "\n")
	row, column := fault.Position()
	row = min(max(row, 1), len(all))
	cause, line := strings.TrimPrefix(fault.Error(), "toml: "), all[row-1]
	// The decoder quotes only the first byte of a character.
	met, _ := utf8.DecodeRuneInString(line[min(max(column-1, 0), len(line)):])
	cause = quotedByte.ReplaceAllLiteralString(cause, strconv.QuoteRune(met))
	switch {
	case strings.Contains(cause, "already"):
		return OnLine(row, "%s; keep one of the two", cause)
	case strings.Contains(cause, "multiline") && strings.Contains(cause, "not terminated"):
		opened := max(0, bytes.LastIndex(text, []byte(`"""`)), bytes.LastIndex(text, []byte("'''")))
		return OnLine(1+bytes.Count(text[:opened], []byte("\n")), "this text never ends; close it with the same three quotes that open it")
	case strings.ContainsRune(curlyQuotes, met), strings.ContainsAny(line, curlyQuotes) && strings.Count(line, `"`) == 1:
		return OnLine(row, `curly quotes cannot enclose a text; retype them as straight ones (") in a plain text editor`)
	case strings.Contains(cause, "escape"):
		return OnLine(row, `%s; write a path with / and not with \`, cause)
	case strings.ContainsAny(line, "\u00a0\u202f\u200b"):
		return OnLine(row, "%s; the line holds a special space, so retype it in a plain text editor", cause)
	}
	return OnLine(row, `%s; write key = value, with a text in straight quotes (") and a number as 2 or 0.5`, cause)
}
