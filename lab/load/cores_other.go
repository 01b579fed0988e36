//go:build !linux

package load

import "os/exec"

func startApart(program *exec.Cmd) (pinned bool, release func(), err error) {
	return false, func() {}, program.Start()
}
