package printable

import (
	"strings"
	"testing"
	"unicode"
)

func TestAJoinerIsKeptOnlyWhereAScriptNeedsIt(t *testing.T) {
	for text, want := range map[string]string{
		"علی\u200cرضا": "علی\u200cرضا", "ශ්\u200d\u200dර": "ශ්\u200dර", "A\u200dnn": "Ann", "\u200cعلی\u200c": "علی",
	} {
		if got := Line(text, 100); got != want {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("Zoë 車", uint8(20))
	f.Add("\x1b[31m\u202e\r\n\xff車車", uint8(9))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		got := Line(text, int(limit))
		unsafe := strings.ContainsFunc(got, func(r rune) bool {
			return !unicode.IsPrint(r) && !unicode.Is(unicode.Join_Control, r) || r == unicode.ReplacementChar
		})
		if unsafe || len(got) > int(limit) || Line(got, int(limit)) != got {
			t.Errorf("got %q", got)
		}
	})
}
