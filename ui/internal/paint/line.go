package paint

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/text/unicode/bidi"
)

// maxLines bounds the memory of set lines, which running clocks would otherwise fill.
const maxLines = 2048

type line struct {
	text  string
	style Style
}

// setLine is a line that is ready to draw, from left to right.
type setLine struct {
	runs    []run
	widthPx float64
	glyphs  []text.Glyph // nil until it is drawn
}

// run is text in one font. The shaper joins and orders the letters within it.
type run struct {
	text    string
	face    text.Face
	widthPx float64
}

// set turns each stretch of right-to-left words on its own, so that the space or comma after a name stays between it
// and the next word.
func (f *typefaces) set(s string, style Style) setLine {
	l, ok := f.lines[line{s, style}]
	if ok {
		return l
	}
	for rest := s; rest != ""; {
		from, to := nextRightToLeft(rest)
		turned := f.runs(rest[from:to], style, true)
		slices.Reverse(turned)
		l.runs, rest = slices.Concat(l.runs, f.runs(rest[:from], style, false), turned), rest[to:]
	}
	for _, r := range l.runs {
		l.widthPx += r.widthPx
	}
	if len(f.lines) >= maxLines {
		clear(f.lines)
	}
	f.lines[line{s, style}] = l
	return l
}

// glyphs returns the images of a line's letters, placed from the left end of its baseline.
func (f *typefaces) glyphs(s string, style Style) []text.Glyph {
	l := f.set(s, style)
	if l.glyphs != nil {
		return l.glyphs
	}
	var x float64
	for _, r := range l.runs {
		for _, g := range text.AppendGlyphs(nil, r.text, r.face, nil) {
			if g.Image != nil {
				g.X += math.Round(x)
				g.Y -= math.Floor(r.face.Metrics().HAscent)
				l.glyphs = append(l.glyphs, g)
			}
		}
		x += r.widthPx
	}
	f.lines[line{s, style}] = l
	return l.glyphs
}

// runs cuts text wherever its font changes. In text that is to be turned, each space, sign and number stands alone too.
func (f *typefaces) runs(s string, style Style, turned bool) (runs []run) {
	var source *text.GoTextFaceSource
	var before rune
	from := 0
	cut := func(to int) {
		if to > from {
			r := run{text: s[from:to], face: f.face(source, style)}
			r.widthPx, _ = text.Measure(r.text, r.face, 0)
			runs, from = append(runs, r), to
		}
	}
	for i, r := range s {
		next := f.sourceOf(r, style, source)
		inNumber := unicode.IsDigit(before) && unicode.IsDigit(r)
		if next != source || turned && source == f.faces[style].Source && !inNumber {
			cut(i)
		}
		source, before = next, r
	}
	cut(len(s))
	return runs
}

// nextRightToLeft returns the first stretch of right-to-left words in s, or else an empty one at its end.
func nextRightToLeft(s string) (from, to int) {
	if from = strings.IndexFunc(s, rightToLeft); from < 0 {
		return len(s), len(s)
	}
	to = from
	for i, r := range s[from:] {
		if rightToLeft(r) || clings(r) && from+i == to {
			to = from + i + utf8.RuneLen(r)
		} else if unicode.IsLetter(r) {
			break
		}
	}
	return from, to
}

func rightToLeft(r rune) bool {
	p, _ := bidi.LookupRune(r)
	return p.Class() == bidi.R || p.Class() == bidi.AL
}
