package transport

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes a stranger's text safe to show on one line of a screen or terminal. It drops control characters,
// direction overrides and broken UTF-8, turns any white space into a space, and cuts between characters at maxBytes.
func Printable(text string, maxBytes int) string {
	var out strings.Builder
	for _, r := range strings.TrimSpace(text) {
		if unicode.IsSpace(r) {
			r = ' '
		}
		if r == utf8.RuneError || !unicode.IsPrint(r) {
			continue
		}
		if out.Len()+utf8.RuneLen(r) > maxBytes {
			break
		}
		out.WriteRune(r)
	}
	return strings.TrimSpace(out.String())
}
