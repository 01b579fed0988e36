package torcs

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

const (
	maxDepth    = 32 // real tracks nest 6 deep
	maxElements = 400_000
)

// section is a named group of values and of further sections. A nil section is an empty one.
type section struct {
	name     string
	line     int
	values   map[string]value
	sections []*section
}

type value struct {
	text, unit string
	line       int
}

// child returns the first section with one of the names.
func (s *section) child(names ...string) *section {
	if s == nil {
		return nil
	}
	for _, name := range names {
		for _, c := range s.sections {
			if c.name == name {
				return c
			}
		}
	}
	return nil
}

func (s *section) value(key string) (value, bool) {
	if s == nil {
		return value{}, false
	}
	v, ok := s.values[key]
	return v, ok
}

func (s *section) text(key, otherwise string) string {
	if v, ok := s.value(key); ok {
		return v.text
	}
	return otherwise
}

// number returns a value in metres, radians or shares of one.
func (v value) number() (float64, error) {
	x, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(v.text), ",", ".", 1), 64)
	if err != nil || !(math.Abs(x) < 1e9) {
		return 0, fmt.Errorf("is %.40q; it must be a number below 1e9", v.text)
	}
	switch strings.ToLower(strings.TrimSpace(v.unit)) {
	case "", "m", "m/s", "rad":
		return x, nil
	case "deg":
		return float64(x * (math.Pi / 180)), nil
	case "%", "percent", "cm":
		return float64(x / 100), nil
	case "mm":
		return float64(x / 1000), nil
	case "km/h":
		return x / kphPerMPS, nil
	case "km":
		return float64(x * 1000), nil
	case "ft", "feet":
		return float64(x * 0.304801), nil // the foot as TORCS has it
	case "in", "inch", "inches":
		return float64(x * 0.0254), nil
	}
	return 0, fmt.Errorf("has the unknown unit %.20q; use m, km, cm, mm, ft, in, deg, rad or %%", v.unit)
}

// parse reads the tree of sections. It neither opens nor expands any entity that the file declares.
func parse(text []byte) (*section, error) {
	d := xml.NewDecoder(bytes.NewReader(text))
	d.Strict = false // leaves unknown entities as text
	d.CharsetReader = func(_ string, utf8 io.Reader) (io.Reader, error) { return utf8, nil }
	var open []*section
	for elements := 0; ; {
		line, _ := d.InputPos()
		// Unlike Token, RawToken does not invent the end tags that are missing.
		token, err := d.RawToken()
		if err != nil {
			line, _ = d.InputPos()
			return nil, syntaxError(line, err)
		}
		switch token := token.(type) {
		case xml.Directive:
			if nestsEntities(string(token)) {
				return nil, fmt.Errorf("line %d: an entity is defined by other entities, which are never expanded; write its text out", line)
			}
		case xml.StartElement:
			if elements++; elements > maxElements {
				return nil, fmt.Errorf("line %d: the file has more than %d elements, which is the limit", line, maxElements)
			}
			if open, err = enter(open, token, line); err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
		case xml.EndElement:
			if isValue(token.Name) {
				continue
			}
			if len(open) == 0 || (len(open) == 1) != (token.Name.Local == "params") {
				return nil, fmt.Errorf("line %d: the tags do not pair up; give each <section> one </section>", line)
			}
			if len(open) == 1 {
				return open[0], nil
			}
			open = open[:len(open)-1]
		}
	}
}

func isValue(name xml.Name) bool { return name.Local == "attnum" || name.Local == "attstr" }

// enter adds an element to the innermost open section, and returns the sections that are open after it.
func enter(open []*section, e xml.StartElement, line int) ([]*section, error) {
	attribute := func(name string) string {
		for _, a := range e.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	name := attribute("name")
	switch {
	case len(open) == 0 && e.Name.Local != "params":
		return nil, fmt.Errorf("this XML is not a TORCS or Speed Dreams track: it starts with %.40q, not \"params\"", e.Name.Local)
	case len(open) > maxDepth:
		return nil, fmt.Errorf("sections are nested more than %d deep, which is the limit", maxDepth)
	case e.Name.Local == "attnum" && strings.TrimSpace(attribute("val")) == "":
		return open, nil // track editors write a number that is not set in this way
	case isValue(e.Name):
		owner := open[len(open)-1]
		if _, repeated := owner.values[name]; !repeated { // as in TORCS, the first one wins
			owner.values[name] = value{attribute("val"), attribute("unit"), line}
		}
		return open, nil
	}
	s := &section{name: name, line: line, values: map[string]value{}}
	if len(open) > 0 {
		owner := open[len(open)-1]
		owner.sections = append(owner.sections, s)
	}
	return append(open, s), nil
}

// nestsEntities reports whether a document type has an entity that refers to another, as an entity bomb does.
func nestsEntities(doctype string) bool {
	_, entities, _ := strings.Cut(doctype, "<!ENTITY")
	for _, harmless := range []string{"&#", "&amp;", "&lt;", "&gt;", "&quot;", "&apos;"} {
		entities = strings.ReplaceAll(entities, harmless, "")
	}
	for entity := range strings.SplitSeq(entities, "<!ENTITY") {
		if strings.Contains(entity, "&") && !strings.Contains(entity, "SYSTEM") {
			return true
		}
	}
	return false
}

func syntaxError(line int, err error) error {
	cause := err.Error()
	if mistake, ok := errors.AsType[*xml.SyntaxError](err); ok {
		cause = mistake.Msg
	}
	if strings.HasSuffix(cause, "EOF") {
		return fmt.Errorf("line %d: the file ends before </params>; it may have been cut short", line)
	}
	return fmt.Errorf("line %d: this is not XML (%.80q); check the tags and quotes up to here", line, cause)
}
