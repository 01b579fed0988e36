package device

import (
	"errors"
	"strings"

	"github.com/atotto/clipboard"
)

// maxPasteBytes is more than any field holds.
const maxPasteBytes = 16 << 10

// Clipboard fetches text away from the frame, because its owner may be slow to answer. Its zero value is the system's.
type Clipboard struct {
	Read func() (string, error) // stands in for the system's, if set

	answer chan pasted
}

type pasted struct {
	text string
	err  error
}

// Ask starts to fetch the text, in place of any fetch that is under way.
func (c *Clipboard) Ask() {
	read, answer := c.Read, make(chan pasted, 1)
	if read == nil {
		read = readClipboard
	}
	c.answer = answer
	go func() {
		text, err := read()
		answer <- pasted{text, err}
	}()
}

// Take returns the text as one line, once, when it has come.
func (c *Clipboard) Take() ([]rune, error) {
	select {
	case p := <-c.answer:
		text := strings.Trim(p.text[:min(len(p.text), maxPasteBytes)], "\r\n\t ")
		return []rune(strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace(strings.ToValidUTF8(text, ""))), p.err
	default:
		return nil, nil
	}
}

func readClipboard() (string, error) {
	if clipboard.Unsupported {
		return "", errors.New("pasting needs xclip, xsel or wl-clipboard: install one of them")
	}
	text, err := clipboard.ReadAll()
	if err != nil {
		return "", errors.New("the clipboard has no text to paste")
	}
	return text, nil
}
