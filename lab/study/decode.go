package study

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
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
)

const curlyQuotes = "“”„‘’«»"

var quotedByte = regexp.MustCompile(`U\+00[C-F][0-9A-F] '.'`)

// lines says where each key of a file stands, by its path: "laps", "levels.1", "questions.2.id".
type lines map[string]int

// of returns the line of a key or, if the file leaves it out, of the nearest block around it.
func (l lines) of(path string) int {
	for path != "" && l[path] == 0 {
		path = path[:max(0, strings.LastIndex(path, "."))]
	}
	return max(1, l[path])
}

func onLine(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// plainText returns a file as UTF-8 with Unix line ends, however an editor saved it.
func plainText(data []byte) ([]byte, error) {
	for _, word := range []string{"PK\x03\x04", "{\\rtf", "\xd0\xcf\x11\xe0"} {
		if bytes.HasPrefix(data, []byte(word)) {
			return nil, onLine(1, "this is a word processor's document; save it as plain text")
		}
	}
	// A study file starts with an ASCII character, so UTF-16 shows even without its mark.
	if len(data) >= 2 && (data[0] == 0 || data[1] == 0 || data[0] >= 0xfe && data[1] >= 0xfe) {
		little := data[0] == 0xff || data[0] != 0xfe && data[1] == 0
		var err error
		if data, err = unicode.UTF16(unicode.Endianness(little), unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return nil, onLine(1, "the text cannot be read; save the file as UTF-8")
		}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			return nil, onLine(i+1, "a letter is in an old encoding; save the file as UTF-8")
		}
	}
	if strings.TrimSpace(text) == "" {
		return nil, onLine(1, "the file is empty; save it again, or choose no file for the default design")
	}
	return []byte(text), nil
}

// decode lays a file over the defaults. The decoder knows no lines once it is done, and words its faults for Go
// programmers, so the file is first walked beside the Design type.
func decode(text []byte) (*Design, lines, error) {
	w := walker{lines: lines{}, blocks: map[string]int{}}
	if err := w.file(text); err != nil {
		return nil, nil, err
	}
	d := defaults()
	// A list replaces the default one whole.
	if w.lines["questions"] > 0 {
		d.Questions = nil
	}
	if w.lines["background"] > 0 {
		d.Background = nil
	}
	if err := toml.Unmarshal(text, d); err != nil {
		return nil, nil, syntaxError(text, err)
	}
	return d, w.lines, nil
}

// syntaxError words a fault that the decoder found, with the likely remedy.
func syntaxError(text []byte, err error) error {
	var fault *toml.DecodeError
	if !errors.As(err, &fault) {
		return onLine(1, "%w", err)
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
		return onLine(row, "%s; keep one of the two", cause)
	case strings.Contains(cause, "multiline") && strings.Contains(cause, "not terminated"):
		opened := max(0, bytes.LastIndex(text, []byte(`"""`)), bytes.LastIndex(text, []byte("'''")))
		return onLine(1+bytes.Count(text[:opened], []byte("\n")), "this text never ends; close it with the same three quotes that open it")
	case strings.ContainsRune(curlyQuotes, met), strings.ContainsAny(line, curlyQuotes) && strings.Count(line, `"`) == 1:
		return onLine(row, `curly quotes cannot enclose a text; retype them as straight ones (") in a plain text editor`)
	case strings.Contains(cause, "escape"):
		return onLine(row, `%s; write a path with / and not with \`, cause)
	case strings.ContainsAny(line, "\u00a0\u202f\u200b"):
		return onLine(row, "%s; the line holds a special space, so retype it in a plain text editor", cause)
	}
	return onLine(row, `%s; write key = value, with a text in straight quotes (") and a number as 2 or 0.5`, cause)
}

// place is a key's path, and the type that belongs there.
type place struct {
	path string
	kind reflect.Type
}

func (p place) item(index int) place { return place{p.path + "." + strconv.Itoa(index), p.kind.Elem()} }

// walker checks a file's keys and the types of their values, and notes their lines.
type walker struct {
	parser unstable.Parser
	lines  lines
	blocks map[string]int // how many [[blocks]] of each name there have been
	line   int
	offset int // of the place that line is for
}

func (w *walker) file(text []byte) error {
	var head struct {
		Version int `toml:"version"`
	}
	// A newer file may well have keys that are unknown here; its version is the thing to report.
	newer := toml.Unmarshal(text, &head) == nil && head.Version > fileVersion
	root := place{kind: reflect.TypeFor[Design]()}
	table := root
	w.line = 1
	for w.parser.Reset(text); w.parser.NextExpression(); {
		var err error
		if node := w.parser.Expression(); node.Kind == unstable.KeyValue {
			err = w.pair(table, node)
		} else {
			table, err = w.header(root, node)
		}
		if newer && (err != nil || w.lines["version"] > 0) {
			return onLine(w.lines.of("version"), "the file is version %d, and this Ghostline reads up to version %d; update Ghostline", head.Version, fileVersion)
		}
		if err != nil {
			return err
		}
	}
	return nil // the decoder reports a fault of syntax
}

// reach moves the present line on to a node's.
func (w *walker) reach(node *unstable.Node) {
	if offset := int(node.Raw.Offset); offset > w.offset {
		w.line += bytes.Count(w.parser.Data()[w.offset:offset], []byte("\n"))
		w.offset = offset
	}
}

func (w *walker) header(root place, node *unstable.Node) (place, error) {
	at, err := w.key(root, node)
	if err != nil {
		return at, err
	}
	switch kind := at.kind.Kind(); {
	case node.Kind == unstable.Table && kind == reflect.Struct:
		return at, nil
	case node.Kind == unstable.ArrayTable && kind == reflect.Slice && at.kind.Elem().Kind() == reflect.Struct:
		item := at.item(w.blocks[at.path])
		w.blocks[at.path]++
		w.lines[item.path] = w.line
		return item, nil
	}
	return at, w.wrongType(at)
}

func (w *walker) pair(table place, node *unstable.Node) error {
	at, err := w.key(table, node)
	if err != nil {
		return err
	}
	return w.value(at, node.Value())
}

// key follows a key, which may be dotted.
func (w *walker) key(at place, node *unstable.Node) (place, error) {
	for parts := node.Key(); parts.Next(); {
		w.reach(parts.Node())
		if at.kind.Kind() != reflect.Struct {
			return at, w.wrongType(at)
		}
		name := string(parts.Node().Data)
		field, ok := fieldOf(at.kind, name)
		if !ok {
			return at, onLine(w.line, "unknown key %.40q; %s", name, keyHint(at, name))
		}
		at = place{strings.TrimPrefix(at.path+"."+name, "."), field}
		w.lines[at.path] = w.line
	}
	return at, nil
}

func (w *walker) value(at place, node *unstable.Node) error {
	w.reach(node)
	w.lines[at.path] = w.line
	kind := at.kind.Kind()
	switch {
	case node.Kind == unstable.String && kind == reflect.String,
		node.Kind == unstable.Bool && kind == reflect.Bool,
		node.Kind == unstable.Integer && (kind == reflect.Int || kind == reflect.Float64),
		node.Kind == unstable.Float && kind == reflect.Float64:
	case node.Kind == unstable.Array && kind == reflect.Slice:
		for i, items := 0, node.Children(); items.Next(); i++ {
			if err := w.value(at.item(i), items.Node()); err != nil {
				return err
			}
		}
	case node.Kind == unstable.InlineTable && kind == reflect.Struct:
		for pairs := node.Children(); pairs.Next(); {
			if err := w.pair(at, pairs.Node()); err != nil {
				return err
			}
		}
	default:
		return w.wrongType(at)
	}
	return nil
}

func (w *walker) wrongType(at place) error {
	name, want := keyName(at.path), `a text in straight quotes (")`
	switch at.kind.Kind() {
	case reflect.Int:
		want = "a whole number without quotes, such as 2"
	case reflect.Float64:
		want = "a number without quotes, such as 0.5"
	case reflect.Bool:
		want = "true or false, without quotes"
	case reflect.Struct:
		want = "a block of keys, as in the default study file"
	case reflect.Slice:
		if want = `a list of texts, such as ["one", "two"]`; at.kind.Elem().Kind() == reflect.Struct {
			want = "blocks that each start with [[" + name + "]]"
		}
	}
	return onLine(w.line, "%s must be %s", name, want)
}

// keyName returns what an organiser would call the thing at a path.
func keyName(path string) string {
	parts := strings.Split(path, ".")
	last := len(parts) - 1
	if _, err := strconv.Atoi(parts[last]); err == nil {
		return "each of " + parts[last-1]
	}
	return parts[last]
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return strings.TrimPrefix(key, "-")
}

func fieldOf(table reflect.Type, key string) (reflect.Type, bool) {
	for field := range table.Fields() {
		if key != "" && keyOf(field) == key {
			return field.Type, true
		}
	}
	return nil, false
}

// keyHint says what to do about an unknown key.
func keyHint(table place, name string) string {
	if _, ok := fieldOf(reflect.TypeFor[Design](), name); ok {
		return "move it above the first line that starts with a bracket"
	}
	bare := strings.NewReplacer("_", "", "-", "", " ", "")
	typed := bare.Replace(strings.ToLower(name))
	for field := range table.kind.Fields() {
		if key := keyOf(field); key != "" && oneSlipApart(bare.Replace(key), typed) {
			return "did you mean " + key + "?"
		}
	}
	return "the default study file shows every key"
}

// oneSlipApart reports whether two words differ in at most two neighbouring letters.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 2 && len(b) <= 2
}
