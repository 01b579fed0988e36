package neural

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

// withWeights returns a model's file with its external weights put inside. PyTorch keeps them in a file beside the
// model. Both runtimes are given the one whole file, so neither opens a path that a model names, and the model's hash
// covers its weights.
func withWeights(path string, file message) (message, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }() // it was only read
	w := weightReader{folder: folder, room: int64(maxFileBytes - len(file))}
	return w.inline(file, aModel, 0)
}

type weightReader struct {
	folder *os.Root // which no path or link can leave
	room   int64    // bytes that the model may still grow by
}

// inline copies a message, and gives each external tensor within it its bytes.
func (w *weightReader) inline(m message, k kind, depth int) (whole message, err error) {
	for rest := m; len(rest) > 0; {
		n, value, after := rest.next()
		switch inner, leadsOn := nested[k][n]; {
		case n == 0 || depth > maxNesting:
			return nil, errDamaged
		case leadsOn:
			if value, err = w.inline(value, inner, depth+1); err != nil {
				return nil, err
			}
			whole = whole.with(n, value)
		case k != aTensor || n != tensorExternal && n != tensorLocation:
			whole = append(whole, rest[:len(rest)-len(after)]...)
		}
		rest = after
	}
	if k != aTensor || m.number(tensorLocation) == 0 {
		return whole, nil
	}
	place := map[string]string{}
	for entry := range m.each(tensorExternal) {
		place[entry.text(entryKey)] = entry.text(entryValue)
	}
	raw, err := w.read(place["location"], place["offset"], place["length"])
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%w: keep that file in the model's folder", fault.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("its weights are in %.80q: %w", place["location"], err)
	}
	return whole.with(tensorRaw, raw), nil
}

// read returns part of a file. Without a length, that is all from the offset on.
func (w *weightReader) read(name, offsetText, lengthText string) ([]byte, error) {
	info, err := w.folder.Stat(name)
	if err != nil {
		return nil, err
	}
	offset, badOffset := strconv.ParseInt(cmp.Or(offsetText, "0"), 10, 64)
	length, badLength := strconv.ParseInt(cmp.Or(lengthText, fmt.Sprint(info.Size()-offset)), 10, 64)
	if !info.Mode().IsRegular() || badOffset != nil || badLength != nil || offset < 0 || length < 0 || length > info.Size()-offset {
		return nil, errors.New("it is cut short, or from another export: export the model again")
	}
	w.room -= length
	if w.room < 0 {
		return nil, errTooLarge
	}
	file, err := w.folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	raw := make([]byte, length)
	_, err = file.ReadAt(raw, offset)
	return raw, err
}
