package paint

import (
	"context"
	"encoding/binary"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/math/fixed"

	"ghostline/assets/fonts"
)

// pieces returns the runs of a line from left to right, with a bar between them.
func pieces(s *Sheet, line string) string {
	var all []string
	for _, r := range s.fonts.set(line, Body).runs {
		all = append(all, r.text)
	}
	return strings.Join(all, "|")
}

func TestARightToLeftNameKeepsItsPlaceInASentence(t *testing.T) {
	s := newSheet(t)
	for line, want := range map[string]string{
		"אב joined":              "אב| joined",
		"אב גד won, הו came 2nd": "גד| |אב| won, |הו| came 2nd",
		"אב’s game":              "אב|’s game",
		"אב 12":                  "אב| 12",
		"אב, 12 גד":              "גד| |12| |,|אב",
	} {
		if got := pieces(s, line); got != want {
			t.Errorf("%q is drawn as %q, not %q", line, got, want)
		}
	}
}

func TestAWordInABuiltInScriptIsShapedWholeFromOutlines(t *testing.T) {
	s := newSheet(t)
	for _, word := range []string{
		"مُحَمَّد", "علی\u200cرضا", "שָׂרָה", "लक्ष्मी", "र्\u200dया", "শ্রেয়া", "கார்த்திக்", "శ్రీను", "น้ำผึ้ง", "કૃષ્ણ", "ಲಕ್ಷ್ಮಿ", "കൃഷ്ണ", "ਪ੍ਰੀਤ", "Nguyễn", "Ζωή", "Юлія",
	} {
		runs := s.fonts.set(word, Body).runs
		if _, outlines := runs[0].face.(*text.GoTextFace); len(runs) != 1 || !outlines {
			t.Errorf("%q is drawn as %q, from a %T", word, pieces(s, word), runs[0].face)
		}
	}
	if joined, apart := s.Width("क्ष", Body), s.Width("क", Body)+s.Width("ष", Body); joined > 0.8*apart {
		t.Errorf("a conjunct is %.1f wide, and its letters %.1f", joined, apart)
	}
}

func TestALineIsNeverCutBetweenALetterAndItsVowel(t *testing.T) {
	s := newSheet(t)
	for width := 30.0; width < 90; width += 3 {
		for _, line := range s.Wrap(strings.Repeat("का", 12), Body, width) {
			if !strings.HasPrefix(line, "क") {
				t.Fatalf("at %v a line is %q", width, line)
			}
		}
	}
}

// collectionOf wraps a font as the second of a collection, whose first is damaged.
func collectionOf(single string) []byte {
	const header, firstTable, tableBytes = 20, 12, 16
	data := append([]byte("ttcf\x00\x01\x00\x00\x00\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x14"), single...)
	for i := range int(binary.BigEndian.Uint16(data[header+4:])) {
		offset := data[header+firstTable+i*tableBytes+8:]
		binary.BigEndian.PutUint32(offset, binary.BigEndian.Uint32(offset)+header)
	}
	return data
}

func TestAMissingLetterComesFromTheBestSystemFontThatOpens(t *testing.T) {
	thai, err := fonts.Scripts.ReadFile(scriptsFolder + "/NotoSansThaiUI-Regular.ttf")
	if err != nil {
		t.Fatal(err)
	}
	installed := func(name string, data []byte, index uint16, style font.Style) fontscan.Footprint {
		f := fontscan.Footprint{Family: name, Location: fontscan.Location{File: filepath.Join(t.TempDir(), name), Index: index}}
		f.Aspect.Style = style
		f.Runes.Add('ก')
		if err := os.WriteFile(f.Location.File, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return f
	}
	all := []fontscan.Footprint{
		installed("slanted", []byte(fonts.Text), 0, font.StyleItalic),
		installed("damaged", thai[:100], 0, font.StyleNormal),
		installed("collection", collectionOf(string(thai)), 1, font.StyleNormal),
	}
	if found := newLibrary(all, len(thai)).open('ก'); found != nil {
		t.Errorf("%s is beyond the budget", found.Metadata().Family)
	}

	s, scans := newSheet(t), 0
	s.fonts.scripts = nil
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.fonts.search(ctx, func() []fontscan.Footprint { scans++; return all })
	if s.Width("Ghostline", Body); len(s.fonts.missing) > 0 || scans > 0 {
		t.Error("plain text began a search")
	}
	if _, bitmap := s.fonts.set("ก", Body).runs[0].face.(*text.GoXFace); !bitmap {
		t.Fatal("the frame waited for the search")
	}
	s.fonts.found <- <-s.fonts.found
	s.Reset(1280, 720)
	if face, ok := s.fonts.set("ก", Body).runs[0].face.(*text.GoTextFace); !ok || !strings.Contains(face.Source.Metadata().Family, "Thai") {
		t.Errorf("drawn from %+v", face)
	}
}

func TestNoLetterIsInvisible(t *testing.T) {
	for _, r := range "山민אمनสதঅሀ " {
		_, mask, _, _, ok := fallback{1.5}.Glyph(fixed.Point26_6{}, r)
		if inked := ok && slices.Max(mask.(*image.Alpha).Pix) > 0; inked != (r != ' ') {
			t.Errorf("%q has ink: %v", r, inked)
		}
	}
}
