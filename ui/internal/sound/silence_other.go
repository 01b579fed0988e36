//go:build !linux

package sound

// silenceDriverErrors has nothing to do where the drivers print nothing.
func silenceDriverErrors() {}
