//go:build unix

package daemon

import (
	"os/exec"
	"syscall"
)

// startIdle starts a process at the lowest priority. A group of its own gives that to all its threads, and keeps
// Ctrl-C from it.
func startIdle(child *exec.Cmd) error {
	const lowest = 19
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := child.Start()
	if err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, child.Process.Pid, lowest) // a system that declines still does the job
	}
	return err
}
