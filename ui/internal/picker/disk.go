package picker

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ghostline/internal/safefile"
)

// maxEntries is how much of one folder is read.
const maxEntries = 20_000

type entry struct {
	name, path string
	folder     bool
}

// view is what a path led to: a folder with its contents, a file, or only a problem.
type view struct {
	folder, file    string
	entries, places []entry
	problem         string
}

func look(path, from, extension string) view {
	path = resolve(path, from)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return view{problem: cannotOpen(path, err)}
	case info.IsDir():
		return list(path, extension)
	case extension == "":
		return list(filepath.Dir(path), extension)
	}
	return view{file: path}
}

// resolve reads a path as people type or paste it.
func resolve(path, from string) string {
	if _, err := os.Lstat(path); err == nil && filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	path = strings.Trim(path, ` "`)
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(from, path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func cannotOpen(path string, err error) string {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Sprintf("Cannot open %s: %v. Choose another.", safefile.Shown(filepath.Base(path)), err)
}

func list(folder, extension string) view {
	dir, err := os.Open(folder)
	if err != nil {
		return view{problem: cannotOpen(folder, err)}
	}
	defer func() { _ = dir.Close() }() // it was only read
	found, err := dir.ReadDir(maxEntries)
	if err != nil && !errors.Is(err, io.EOF) {
		return view{problem: cannotOpen(folder, err)}
	}
	v := view{folder: folder, places: places()}
	if len(found) == maxEntries {
		v.problem = fmt.Sprintf("Only %d of this folder’s entries were read. If yours is missing, type its name above.", maxEntries)
	}
	var files []entry
	for _, e := range found {
		path := filepath.Join(folder, e.Name())
		switch {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir() || !e.Type().IsRegular() && isFolder(path):
			v.entries = append(v.entries, entry{safefile.Shown(e.Name()), path, true})
		case slices.Contains(strings.Fields(extension), strings.ToLower(filepath.Ext(path))):
			files = append(files, entry{safefile.Shown(e.Name()), path, false})
		}
	}
	v.entries = append(sorted(files), sorted(v.entries)...)
	if parent := filepath.Dir(folder); parent != folder {
		v.entries = slices.Insert(v.entries, 0, entry{"↑ Up one folder", parent, true})
	}
	return v
}

func sorted(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)), strings.Compare(a.name, b.name))
	})
	return entries
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func nearestFolder(path string) string {
	if path == "" {
		path, _ = os.UserHomeDir() // without one, the working folder serves
	}
	for !isFolder(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}

// places returns the person's own folders, and the drives and memory sticks.
func places() (found []entry) {
	add := func(name, path string) {
		if isFolder(path) {
			found = append(found, entry{safefile.Shown(name), path, true})
		}
	}
	home, err := os.UserHomeDir()
	if err == nil {
		add("Home", home)
		for _, name := range []string{"Desktop", "Documents", "Downloads"} {
			add(name, filepath.Join(home, name))
		}
	}
	if runtime.GOOS == "windows" {
		for letter := 'C'; letter <= 'Z'; letter++ {
			add(string(letter)+":", string(letter)+`:\`)
		}
		return found
	}
	for _, mounts := range []string{"/Volumes", "/media/" + filepath.Base(home), "/run/media/" + filepath.Base(home)} {
		drives, _ := os.ReadDir(mounts) // each system has at most one of them
		for _, drive := range drives {
			add(drive.Name(), filepath.Join(mounts, drive.Name()))
		}
	}
	add("Computer", "/")
	return found
}
