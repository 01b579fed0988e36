// Package printable makes a stranger's text safe to show. It knows nothing of where the text came from.
package printable

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes a stranger's text safe to show on one line of a screen or terminal. It drops control characters,
// direction overrides and broken UTF-8, turns any white space into a space, and cuts between characters at maxBytes.
// It keeps a joiner between two characters beyond ASCII, where Persian, Sinhala and emoji need it.
func Line(text string, maxBytes int) string {
	var out strings.Builder
	var last rune
	joiner := ""
	for _, r := range strings.TrimSpace(text) {
		switch {
		case unicode.IsSpace(r):
			r = ' '
		case unicode.Is(unicode.Join_Control, r):
			joiner = string(r)
			continue
		case r == utf8.RuneError || !unicode.IsPrint(r):
			continue
		}
		if min(last, r) <= unicode.MaxASCII {
			joiner = ""
		}
		if out.Len()+len(joiner)+utf8.RuneLen(r) > maxBytes {
			break
		}
		out.WriteString(joiner)
		out.WriteRune(r)
		last, joiner = r, ""
	}
	return strings.TrimSpace(out.String())
}
