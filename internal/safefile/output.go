package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// headBytes is how much of a file decides its kind. It holds the largest track whole.
const headBytes = 4 << 20

// ErrKept is wrapped by each refusal that force would lift.
var ErrKept = errors.New("choose another name")

// Output is a file that a command is about to write, under a name that a user chose. The package that writes a kind
// of file says how to recognise one.
type Output struct {
	Path string // empty if none was asked for
	Kind string // for people, as in "a replay"
	// Recognise reports whether a file is an earlier output of this kind, from its first 4 MiB.
	Recognise func(head []byte) bool
	// MakesFolder says that the command makes the file's folder if that is missing.
	MakesFolder bool
}

// StartsWith recognises the files that begin with a text.
func StartsWith(text string) func(head []byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(text)) }
}

// Check is the rule for every output, and comes before the work. The path must be writable. Unless forced, it may
// hold only an empty file or an earlier output of the same kind, and none of the inputs, under whatever name.
func (o Output) Check(force bool, inputs ...string) error {
	if o.Path == "" {
		return nil
	}
	path, old, err := resolve(o.Path)
	if err == nil {
		err = o.tryBeside(path)
	}
	if err != nil {
		return cannotWrite(o.Path, err)
	}
	if old == nil || force {
		return nil
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, old) {
			return fmt.Errorf("%s is also an input of this command; %w", Shown(o.Path), ErrKept)
		}
	}
	head, err := readHead(path)
	if err != nil {
		return explain("read", o.Path, err, "try again")
	}
	if len(head) > 0 && !o.Recognise(head) {
		return fmt.Errorf("%s is there already, and is not %s; %w", Shown(o.Path), o.Kind, ErrKept)
	}
	return nil
}

// CheckAll checks each of a command's outputs, and stops at the first fault.
func CheckAll(outputs []Output, force bool, inputs ...string) error {
	for _, o := range outputs {
		if err := o.Check(force, inputs...); err != nil {
			return err
		}
	}
	return nil
}

// tryBeside makes a file and removes it, since only that shows on every system whether a folder can be written to.
func (o Output) tryBeside(path string) error {
	file, err := os.Create(tempBeside(path))
	if folder := filepath.Dir(path); o.MakesFolder && errors.Is(err, fs.ErrNotExist) && folder != path {
		return o.tryBeside(folder)
	}
	if err != nil {
		return err
	}
	_ = file.Close() // it is empty
	return os.Remove(file.Name())
}

func readHead(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, headBytes))
}
