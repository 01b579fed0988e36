package transport

import "testing"

func TestAJoinerIsKeptOnlyWhereAScriptNeedsIt(t *testing.T) {
	for text, want := range map[string]string{
		"علی\u200cرضا": "علی\u200cرضا", "ශ්\u200d\u200dර": "ශ්\u200dර", "A\u200dnn": "Ann", "\u200cعلی\u200c": "علی",
	} {
		if got := Printable(text, 100); got != want {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}
