package device

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/atotto/clipboard"
)

// maxPasteBytes is more than any field holds.
const maxPasteBytes = 16 << 10

// Clipboard moves text between programs. Its calls wait for whichever owns the text, and so are not for a frame.
type Clipboard struct {
	Read  func() (string, error)
	Write func(string) error
}

// SystemClipboard returns the desktop's.
func SystemClipboard() Clipboard { return Clipboard{readClipboard, writeClipboard} }

// Line returns the text as one line.
func (c Clipboard) Line() ([]rune, error) {
	text, err := c.Read()
	text = strings.Trim(text[:min(len(text), maxPasteBytes)], "\r\n\t ")
	return []rune(strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace(strings.ToValidUTF8(text, ""))), err
}

func readClipboard() (string, error) {
	read := clipboard.ReadAll
	if runtime.GOOS == "darwin" {
		read = func() (string, error) { return pasteboard("pbpaste", "") }
	}
	text, err := read()
	return text, explain(err, "the clipboard has no text to paste")
}

func writeClipboard(text string) (err error) {
	if runtime.GOOS == "darwin" {
		_, err = pasteboard("pbcopy", text)
	} else {
		err = clipboard.WriteAll(text)
	}
	return explain(err, "the clipboard did not take the text")
}

func explain(err error, cause string) error {
	switch {
	case err == nil:
		return nil
	case clipboard.Unsupported:
		return errors.New("copying and pasting need xclip, xsel or wl-clipboard: install one of them")
	}
	return errors.New(cause)
}

// pasteboard runs one of macOS's clipboard tools. They use the locale's encoding, and Finder gives a program no locale.
func pasteboard(tool, input string) (string, error) {
	command := exec.Command(tool)
	command.Env = append(os.Environ(), "LC_ALL=en_US.UTF-8")
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	return string(output), err
}
