//go:build !unix

package driver

import (
	"os"
	"os/exec"
)

// ownGroup does nothing where there are no process groups. A program's children see their input end.
func ownGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) { _ = leader.Kill() } // it may be gone already
