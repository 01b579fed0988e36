// Package textfile turns a file that a person may have saved in an editor into text. It knows nothing of formats.
package textfile

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file as UTF-8, with Unix line ends. The file is UTF-8, or UTF-16 if its byte order mark says so.
// If it is neither, Decode also returns an error that names the first line with a byte that it has left as it was.
func Decode(data []byte) ([]byte, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders refuse nothing
	text = bytes.TrimLeft(text, "\ufeff")
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if valid, _, err := transform.Bytes(encoding.UTF8Validator, text); err != nil {
		return text, fmt.Errorf("line %d: the text is not in UTF-8; save the file as UTF-8", 1+bytes.Count(valid, []byte("\n")))
	}
	return text, nil
}
