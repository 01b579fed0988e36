// Package textfile turns a file that a person may have saved in an editor into text. It knows nothing of formats.
package textfile

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a copy of a UTF-8 or UTF-16 file as UTF-8, with Unix line ends and no byte order mark. For any
// other encoding, it also returns an error that names the first line with a letter that it has left as it was.
func Decode(data []byte) ([]byte, error) {
	var unmarked transform.Transformer = transform.Nop
	if zero := bytes.IndexByte(data, 0); zero == 0 || zero == 1 { // UTF-16 without its mark, which every release has read
		unmarked = unicode.UTF16(unicode.Endianness(zero == 1), unicode.IgnoreBOM).NewDecoder()
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked), data) // these decoders refuse nothing
	text = bytes.TrimLeft(text, "\ufeff")
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if valid, _, err := transform.Bytes(encoding.UTF8Validator, text); err != nil {
		return text, fmt.Errorf("line %d: the text is not in UTF-8; save the file as UTF-8", 1+bytes.Count(valid, []byte("\n")))
	}
	return text, nil
}
