package datafolder

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// keptDownloads is how many records from servers stay; those that were fetched longest ago are deleted.
const keptDownloads = 20

// Download is a record from a server. It is an ordinary replay, whose name says which lap is the record.
type Download struct {
	Path       string
	Car, LapMS int
}

const downloadName = "record-%x-car%d-%dms"

// Download reports whether SaveDownload named the file.
func (r Replay) Download() (Download, bool) {
	d, sum := Download{Path: r.Path}, []byte{}
	_, err := fmt.Sscanf(r.Name, downloadName, &sum, &d.Car, &d.LapMS)
	return d, err == nil && r.Name == fmt.Sprintf(downloadName, sum, d.Car, d.LapMS)
}

// Downloads returns the kept records, newest first. It waits for the disk.
func (f *Folder) Downloads() (found []Download, err error) {
	replays, err := f.Replays()
	for _, r := range replays {
		if d, ok := r.Download(); ok {
			found = append(found, d)
		}
	}
	return found, err
}

// SaveDownload has save write the replay that arrived as data. None of a server's text is part of the file's name.
func (f *Folder) SaveDownload(data []byte, car, lapMS int, save func(path string) error) {
	folder, sum := filepath.Join(f.path, replaysFolder), sha256.Sum256(data)
	f.write("record", folder, func() error {
		if err := save(filepath.Join(folder, fmt.Sprintf(downloadName, sum[:8], car, lapMS)+ReplayExt)); err != nil {
			return err
		}
		kept, err := f.Downloads()
		for _, old := range kept[min(len(kept), keptDownloads):] {
			if err := os.Remove(old.Path); err != nil && !os.IsNotExist(err) {
				return err
			}
		}
		return err
	})
}
