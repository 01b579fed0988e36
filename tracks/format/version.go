package format

import (
	"errors"
	"fmt"
	"math"

	"ghostline/tracks"
)

// The versions of the format, by what each added.
const (
	firstVersion = 1
	pitVersion   = 2
	cityVersion  = 3

	newestVersion = cityVersion
)

// ErrNewer is wrapped by the refusal of a track from a later version.
var ErrNewer = errors.New("update Ghostline to use it")

// versionOf returns the lowest version that holds a track. It must not rise for a track that has not changed: lap
// records and studies are filed under a hash of what Encode writes.
func versionOf(t *tracks.Track) int {
	switch {
	case t.City != nil:
		return cityVersion
	case t.Pit != nil:
		return pitVersion
	}
	return firstVersion
}

// checkVersion comes first, since a newer file may differ in any other way.
func (r *reader) checkVersion(root *node) {
	if root.child("version") == nil && root.child("segments") == nil {
		r.fail(root, fmt.Errorf("this is not a track, since it has no version and no segments; %s", exampleAdvice))
	}
	var found float64
	r.number(root, "version", &found)
	switch at := root.child("version"); {
	case at == nil:
		r.fail(root, fmt.Errorf(`this track has no version; add "version": %d`, firstVersion))
	case found > newestVersion:
		r.fail(at, fmt.Errorf("the track has format version %g, and this program knows version %d; %w", found, newestVersion, ErrNewer))
	case found < firstVersion || found != math.Trunc(found):
		r.fail(at, fmt.Errorf(`there is no format version %g; write "version": %d`, found, firstVersion))
	case found < cityVersion && root.child("city") != nil:
		r.fail(at, fmt.Errorf(`a track with a city needs "version": %d`, cityVersion))
	case found < pitVersion && root.child("pit") != nil:
		r.fail(at, fmt.Errorf(`a track with a pit lane needs "version": %d`, pitVersion))
	}
}
