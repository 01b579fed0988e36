package paint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

const (
	// systemFontBytes bounds the font files that are ever loaded. One for Chinese, Japanese and Korean is about 20 MB.
	systemFontBytes = 48 << 20
	// maxMissing is how many letters may wait for a font. One that finds no room is asked for when next it is set.
	maxMissing = 4096
)

// UseSystemFonts lets the sheet take letters that the built-in fonts lack from this machine's fonts, until ctx ends.
// Nothing is read before such a letter is met, and never on the frame: the letter improves some frames later.
// An index of the fonts is kept in the cache folder within home, or not at all if home is empty.
func (s *Sheet) UseSystemFonts(ctx context.Context, home string) {
	s.fonts.search(ctx, func() []fontscan.Footprint { return installedFonts(home) })
}

func (f *typefaces) search(ctx context.Context, installed func() []fontscan.Footprint) {
	missing, found := make(chan rune, maxMissing), make(chan *text.GoTextFaceSource, 1)
	f.missing, f.found = missing, found
	clear(f.lines)
	go func() {
		var l *library
		for {
			var source *text.GoTextFaceSource
			select {
			case r := <-missing:
				if l == nil {
					l = newLibrary(installed(), systemFontBytes)
				}
				source = l.open(r)
			case <-ctx.Done():
				return
			}
			if source != nil {
				select {
				case found <- source:
				case <-ctx.Done():
				}
			}
		}
	}()
}

// adopt takes up a font that the search has found. It is called between frames, so that a frame's widths agree.
func (f *typefaces) adopt() {
	select {
	case source := <-f.found:
		f.system = append(f.system, source)
		clear(f.lines)
	default:
	}
}

// installedFonts returns none if anything fails, since the bitmaps can stand in.
func installedFonts(home string) []fontscan.Footprint {
	defer func() { _ = recover() }() // the parser may panic on a damaged file
	cache := filepath.Join(home, "cache")
	if home == "" || os.MkdirAll(cache, 0o700) != nil {
		var err error
		if cache, err = os.MkdirTemp("", "ghostline-fonts"); err != nil { // the scanner insists on writing its index
			return nil
		}
		defer func() { _ = os.RemoveAll(cache) }()
	}
	all, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), cache)
	return all
}

// library opens a machine's fonts, each at most once.
type library struct {
	closed    []fontscan.Footprint // best first
	opened    []fontscan.Footprint
	bytesLeft int
}

func newLibrary(installed []fontscan.Footprint, budgetBytes int) *library {
	installed = slices.DeleteFunc(slices.Clone(installed), func(f fontscan.Footprint) bool {
		return strings.Contains(f.Family, "lastresort") // claims every letter, and draws a box for each
	})
	slices.SortStableFunc(installed, func(a, b fontscan.Footprint) int {
		if order := cmp.Compare(oddness(&a), oddness(&b)); order != 0 {
			return order
		}
		return b.Runes.Len() - a.Runes.Len() // a large font keeps a name in one hand
	})
	return &library{closed: installed, bytesLeft: budgetBytes}
}

// oddness is how ill a font would sit beside Inter.
func oddness(f *fontscan.Footprint) float64 {
	odd := math.Abs(float64(f.Aspect.Weight-font.WeightNormal))/200 + math.Abs(float64(f.Aspect.Stretch-font.StretchNormal))
	if f.Aspect.Style == font.StyleItalic {
		odd += 2
	}
	for _, kind := range [...]string{"mono", "serif", "unifont"} {
		if strings.Contains(f.Family, kind) {
			odd++
		}
	}
	return odd
}

// open returns the best font that has r. It returns nil if there is none, or if it has returned one before.
func (l *library) open(r rune) *text.GoTextFaceSource {
	hasRune := func(f fontscan.Footprint) bool { return f.Runes.Contains(r) }
	for !slices.ContainsFunc(l.opened, hasRune) {
		i := slices.IndexFunc(l.closed, hasRune)
		if i < 0 {
			break
		}
		best := l.closed[i]
		l.closed = slices.Delete(l.closed, i, i+1)
		if source := l.load(best.Location); source != nil {
			l.opened = append(l.opened, best)
			return source
		}
	}
	return nil
}

func (l *library) load(at fontscan.Location) *text.GoTextFaceSource {
	defer func() { _ = recover() }() // as in installedFonts
	if info, err := os.Stat(at.File); err != nil || info.Size() > int64(l.bytesLeft) {
		return nil
	}
	data, err := os.ReadFile(at.File)
	if err != nil {
		return nil
	}
	if bytes.HasPrefix(data, []byte("ttcf")) {
		// Make the collection list only the wanted font: each would get its own copy of the tables that they share.
		const count, offsets = 8, 12
		copy(data[offsets:offsets+4], data[offsets+4*int(at.Index):])
		binary.BigEndian.PutUint32(data[count:], 1)
	}
	sources, err := text.NewGoTextFaceSourcesFromCollection(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	l.bytesLeft -= len(data)
	return sources[0]
}
