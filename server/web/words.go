package web

import (
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/net/wire"
	"ghostline/server/store"
)

//go:embed pages.html
var pagesHTML string

func parseTemplates() *template.Template {
	number := func(n int) string { return humanize.Comma(int64(n)) }
	return template.Must(template.New("").Funcs(template.FuncMap{
		"plain": plain, "clock": clock, "ago": ago, "gap": gap, "escape": url.PathEscape,
		"number": number,
		"count": func(n int, noun string) string {
			if n == 1 {
				return "1 " + noun
			}
			return number(n) + " " + noun + "s"
		},
		"tag":      func(key string) string { return plain(wire.PlayerKey(key).Tag()) },
		"stamp":    func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"podium":   func(cars []game.CarResult) []game.CarResult { return cars[:min(len(cars), 3)] },
		"outdated": func(t store.Track) bool { return t.Physics != game.PhysicsVersion },
	}).Parse(pagesHTML))
}

// plain replaces what could break a line or turn round the text beyond it. Escaping is the template's job.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func clock(seconds float64) string { return timetext.Millis(int(math.Round(seconds * 1000))) }

// gap returns how far a lap is from the board's record, which is its best clean lap.
func gap(board store.Board, lap store.Record) string {
	record := slices.IndexFunc(board.Records, store.Record.Clean)
	if record < 0 || lap.Rank == 1 {
		return ""
	}
	return strings.Replace(fmt.Sprintf("%+.3f", lap.LapS-board.Records[record].LapS), "-", "−", 1)
}

// ago needs no time zone, which a page without scripts cannot know.
func ago(t time.Time) string {
	const day = 24 * time.Hour
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < 2*day:
		return fmt.Sprintf("%d h ago", age/time.Hour)
	case age < 14*day:
		return fmt.Sprintf("%d days ago", age/day)
	}
	return t.UTC().Format("2 Jan 2006")
}
