package paint

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"ghostline/assets/fonts"
)

const scriptsFolder = "scripts"

// typefaces chooses a font for each letter: Inter, then a built-in font for its script, then one of the system's, and
// last the bitmaps.
type typefaces struct {
	sources [weightCount]*text.GoTextFaceSource
	scripts []scriptFont
	system  []*text.GoTextFaceSource

	// These are at the sheet's scale.
	faces   [styleCount]*text.GoTextFace
	bitmaps [styleCount]text.Face
	lines   map[line]setLine

	// Both are nil unless the system's fonts are in use.
	missing chan rune
	found   chan *text.GoTextFaceSource
}

// scriptFont is a built-in font, which is parsed when its script is first met.
type scriptFont struct {
	letters *unicode.RangeTable
	file    string
	source  *text.GoTextFaceSource
}

func loadFonts() (*typefaces, error) {
	f := &typefaces{lines: map[line]setLine{}}
	for i, data := range [weightCount]string{fonts.Text, fonts.Bold, fonts.Display} {
		source, err := text.NewGoTextFaceSource(strings.NewReader(data))
		if err != nil {
			return nil, fmt.Errorf("a built-in font is damaged; install the game again: %w", err)
		}
		f.sources[i] = source
	}
	files, err := fonts.Scripts.ReadDir(scriptsFolder)
	for _, file := range files {
		family, _, _ := strings.Cut(file.Name(), "-")
		script := strings.TrimSuffix(strings.TrimPrefix(family, "NotoSans"), "UI")
		f.scripts = append(f.scripts, scriptFont{letters: unicode.Scripts[script], file: scriptsFolder + "/" + file.Name()})
	}
	return f, err
}

// resize makes faces of the true pixel size, so that text is never a stretched bitmap.
func (f *typefaces) resize(scale float64) {
	clear(f.lines)
	for style := range styleCount {
		// The shaper spaces letters for a whole number of pixels, whatever size they are drawn at.
		face := &text.GoTextFace{Source: f.sources[style.weight()], Size: max(math.Round(style.Size()*scale), 1)}
		if style != Body && style != Small && style != Large && style != Lead {
			face.SetFeature(text.MustParseTag("tnum"), 1) // digits of one width keep a running clock still
		}
		f.faces[style], f.bitmaps[style] = face, text.NewGoXFace(fallback{face.Size / fallbackEmPx})
	}
}

// face returns a source at a style's size. No source is the bitmaps.
func (f *typefaces) face(source *text.GoTextFaceSource, style Style) text.Face {
	switch inter := f.faces[style]; source {
	case nil:
		return f.bitmaps[style]
	case inter.Source:
		return inter
	default:
		return &text.GoTextFace{Source: source, Size: inter.Size}
	}
}

// sourceOf returns the font for r, given that of the letter before it. It returns nil if no outline font has r yet.
func (f *typefaces) sourceOf(r rune, style Style, before *text.GoTextFaceSource) *text.GoTextFaceSource {
	inter := f.sources[style.weight()]
	switch {
	case clings(r) && has(before, r), before != nil && unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return before // a word is shaped only as far as it is in one font
	case has(inter, r), unicode.IsControl(r):
		return inter
	case has(before, r) && unicode.Is(unicode.Common, r):
		return before
	}
	for i := range f.scripts {
		if s := &f.scripts[i]; unicode.Is(s.letters, r) && has(s.load(), r) {
			return s.source
		}
	}
	for _, source := range f.system {
		if has(source, r) {
			return source
		}
	}
	select {
	case f.missing <- r:
	default:
	}
	return nil
}

// load returns nil for a damaged font, whose letters are then looked for elsewhere.
func (s *scriptFont) load() *text.GoTextFaceSource {
	if s.source == nil {
		data, _ := fonts.Scripts.ReadFile(s.file)
		s.source, _ = text.NewGoTextFaceSource(bytes.NewReader(data))
	}
	return s.source
}

func has(source *text.GoTextFaceSource, r rune) bool {
	if source == nil {
		return false
	}
	_, ok := source.UnsafeInternal().(*font.Face).NominalGlyph(r)
	return ok
}

// clings reports whether r belongs to the letter before it, as an accent, a vowel sign or a joiner does.
func clings(r rune) bool { return unicode.In(r, unicode.Mark, unicode.Join_Control) }
