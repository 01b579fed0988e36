package textfile

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	want := strings.Repeat("name = \"Café 東京 🏁\"\n", 500)
	for _, form := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			data, _ := form.NewEncoder().Bytes([]byte(strings.ReplaceAll(want, "\n", end)))
			if got, err := Decode(data); err != nil || string(got) != want {
				t.Errorf("%v with %q: %.40q, %v", form, end, got, err)
			}
		}
	}
}

func TestAnOldEncodingIsRefusedByLine(t *testing.T) {
	for _, mark := range []string{"", "\ufeff"} {
		if _, err := Decode([]byte(mark + strings.Repeat("plain\r\n", 2000) + "Caf\xe9\n")); err == nil || !strings.HasPrefix(err.Error(), "line 2001:") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\r\x00"))
	f.Add([]byte("a\xc3"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, err := Decode(data); utf8.Valid(text) != (err == nil) || bytes.Contains(text, []byte("\r")) {
			t.Errorf("got %q", text)
		}
	})
}
