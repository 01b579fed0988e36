package daemon

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startIdle starts a process at the lowest priority. A group of its own keeps Ctrl-C from it.
func startIdle(child *exec.Cmd) error {
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.IDLE_PRIORITY_CLASS | windows.CREATE_NEW_PROCESS_GROUP}
	return child.Start()
}
