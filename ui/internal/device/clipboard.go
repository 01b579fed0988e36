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

// Clipboard moves text away from the frame, because its owner may be slow to answer. Its zero value is the system's.
type Clipboard struct {
	// Read and Write stand in for the system's, if set.
	Read  func() (string, error)
	Write func(string) error

	answer chan pasted
}

type pasted struct {
	text string
	err  error
}

// Ask starts to fetch the text, in place of any fetch that is under way.
func (c *Clipboard) Ask() {
	read := c.Read
	if read == nil {
		read = readClipboard
	}
	c.start(read)
}

// Put starts to replace the text, unless the new one is empty. Take reports a failure.
func (c *Clipboard) Put(text string) {
	write := c.Write
	if write == nil {
		write = writeClipboard
	}
	if text != "" {
		c.start(func() (string, error) { return "", write(text) })
	}
}

func (c *Clipboard) start(job func() (string, error)) {
	answer := make(chan pasted, 1)
	c.answer = answer
	go func() {
		text, err := job()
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
