package safefile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// CheckReplaceable refuses a path for a page or a table if it holds data: a replay, database, model, track or manifest.
// It catches slips such as "--html *.replay", in which the shell makes the first input the output.
func CheckReplaceable(path string) error {
	const headBytes = 4096
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil // there is nothing to lose, and writing will say what else is wrong
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err == nil && (bytes.IndexByte(head, 0) >= 0 || filepath.Ext(path) == ".json") {
		err = fmt.Errorf("%s holds data (such as a replay or a database), which this would replace; name another file", Shown(path))
	}
	return err
}
