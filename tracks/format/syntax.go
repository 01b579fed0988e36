package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"ghostline/internal/textfile"
	"ghostline/tracks"
)

// maxValues bounds the memory that a file can claim. It is above what the longest track can use.
const maxValues = 32 * tracks.MaxSegments

// kind is a JSON type, as messages call it.
type kind string

const (
	objectKind kind = "an object in { }"
	listKind   kind = "a list in [ ]"
	textKind   kind = "text in quotes"
	numberKind kind = "a number"
	flagKind   kind = "true or false"
	nullKind   kind = "null"
)

// node is a JSON value that remembers where it stood. Unlike a map, it keeps duplicate keys.
type node struct {
	key      string
	line     int
	kind     kind
	text     string // of any value that has no children
	children []node
}

func (n *node) child(key string) *node {
	for i := range n.children {
		if n.children[i].key == key {
			return &n.children[i]
		}
	}
	return nil
}

// parse reads JSON as editors save it and as people type it.
func parse(data []byte) (*node, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	blankExtras(text)
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("the file is empty; %s", exampleAdvice)
	}
	// The tokeniser does not say exactly where a mistake is, and Unmarshal does.
	var mistake *json.SyntaxError
	if errors.As(json.Unmarshal(text, new(json.RawMessage)), &mistake) {
		return nil, fmt.Errorf("line %d: this is not JSON (%w); check the commas, double quotes and brackets up to here",
			lineAt(text, int(mistake.Offset)-1), mistake)
	}
	p := parser{text: text, tokens: json.NewDecoder(bytes.NewReader(text)), line: 1}
	p.tokens.UseNumber()
	root := new(node)
	return root, p.value(root)
}

const exampleAdvice = "'ghostline track convert " + tracks.DefaultName + " example.json' writes a track to start from"

// blankExtras turns comments and trailing commas into spaces, so that every line keeps its number.
func blankExtras(text []byte) {
	last := -1 // the last byte that was neither space nor comment
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\n':
			continue
		case '/':
			if length := commentLength(text[i:]); length > 0 {
				for j := i; j < i+length; j++ {
					if text[j] != '\n' {
						text[j] = ' '
					}
				}
				continue
			}
			return // a mistake that the parser will name
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case ']', '}':
			if last >= 0 && text[last] == ',' {
				text[last] = ' '
			}
		}
		last = i
	}
}

// HasComments reports whether a JSON file has any comments, which a track does not keep.
func HasComments(data []byte) bool {
	text, _ := textfile.Decode(data) // a stray letter hides no comment
	slashes := bytes.Count(text, []byte("/"))
	blankExtras(text)
	return bytes.Count(text, []byte("/")) < slashes
}

// commentLength returns the length of the comment that text begins with, or 0.
func commentLength(text []byte) int {
	if bytes.HasPrefix(text, []byte("//")) {
		comment, _, _ := bytes.Cut(text, []byte("\n"))
		return len(comment)
	}
	if rest, ok := bytes.CutPrefix(text, []byte("/*")); ok {
		if _, after, ended := bytes.Cut(rest, []byte("*/")); ended {
			return len(text) - len(after)
		}
	}
	return 0
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n")) }

type parser struct {
	text         []byte
	tokens       *json.Decoder
	line, values int
	counted      int64 // how much of the text has had its lines counted
}

func (p *parser) next() (json.Token, error) {
	token, err := p.tokens.Token()
	p.line += bytes.Count(p.text[p.counted:p.tokens.InputOffset()], []byte("\n"))
	p.counted = p.tokens.InputOffset()
	return token, err
}

func (p *parser) value(n *node) error {
	token, err := p.next()
	if err != nil {
		return err
	}
	if p.values++; p.values > maxValues {
		return fmt.Errorf("line %d: the file holds too many values; use at most %d segments", p.line, tracks.MaxSegments)
	}
	n.line = p.line
	switch token := token.(type) {
	case string:
		n.kind, n.text = textKind, token
	case json.Number:
		n.kind, n.text = numberKind, token.String()
	case bool:
		n.kind, n.text = flagKind, strconv.FormatBool(token)
	case json.Delim:
		n.kind = listKind
		if token == '{' {
			n.kind = objectKind
		}
		return p.children(n)
	default:
		n.kind = nullKind
	}
	return nil
}

func (p *parser) children(n *node) error {
	for p.tokens.More() {
		var child node
		if n.kind == objectKind {
			key, err := p.next()
			if err != nil {
				return err
			}
			child.key, _ = key.(string)
		}
		if err := p.value(&child); err != nil {
			return err
		}
		n.children = append(n.children, child)
	}
	_, err := p.next()
	return err
}
