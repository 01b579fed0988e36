// Package safefile reads files up to a limit, writes them so that a crash never leaves half of one, and decides
// what an output may replace. Its errors are one line, and wrap their cause, such as fs.ErrNotExist. It knows nothing
// of what the files hold.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"
)

var errFolder = errors.New("it is a folder; name a file instead")

// Read returns a file's contents, unless it is longer than maxBytes.
func Read(path string, maxBytes int64) ([]byte, error) {
	data, err := read(path, maxBytes)
	if err != nil {
		return nil, explain("read", path, err, "check its name")
	}
	return data, nil
}

func read(path string, maxBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errFolder
	}
	if info.Size() <= maxBytes {
		// A pipe does not know its size, and a file may grow.
		data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
		if int64(len(data)) <= maxBytes {
			return data, err
		}
	}
	return nil, fmt.Errorf("it is larger than the limit of %d bytes; check that it is the right file", maxBytes)
}

// Shown returns a path as it may be printed: quoted if it is empty or holds anything that a terminal would act on.
func Shown(path string) string {
	if path == "" || !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(path)
	}
	return path
}

// Cause drops the system call and the path from a file's error.
func Cause(err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.Err
	}
	if fault, ok := errors.AsType[*os.LinkError](err); ok {
		return fault.Err
	}
	return err
}

// explain names the file once, in place of the system call and the temporary file.
func explain(verb, path string, err error, ifMissing string) error {
	remedy := ""
	switch {
	case errors.Is(err, fs.ErrNotExist):
		remedy = "; " + ifMissing
	case errors.Is(err, fs.ErrPermission):
		remedy = "; change its permissions, or use another place"
	}
	return fmt.Errorf("cannot %s %s: %w%s", verb, Shown(path), Cause(err), remedy)
}
