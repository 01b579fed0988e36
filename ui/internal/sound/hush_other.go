//go:build !linux

package sound

// hushDrivers has nothing to do where the drivers print nothing.
func hushDrivers() {}
