//go:build unix

package driver

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup makes a program lead a process group, so that its children can be ended with it.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// killGroup also kills the leader by itself, in case it has left its group. Either may be gone already.
func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	_ = leader.Kill()
}
