//go:build !darwin

package device

// releaseKeyboard has nothing to do where the composer lets go by itself.
func releaseKeyboard() (released bool) { return true }
