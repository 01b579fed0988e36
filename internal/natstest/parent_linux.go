package natstest

import (
	"os/exec"
	"syscall"
)

// dieWithParent covers a test that panics or times out, which runs no clean-up.
func dieWithParent(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
