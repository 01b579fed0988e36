package load

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// startApart starts a program on a core of its own, and keeps this process off that core until release is called.
// Where there is only one core, or the system refuses, it just starts the program, and pinned is false.
func startApart(program *exec.Cmd) (pinned bool, release func(), err error) {
	program.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	var all, last unix.CPUSet
	if unix.SchedGetaffinity(0, &all) != nil || all.Count() < 2 {
		return false, func() {}, program.Start()
	}
	core := 0
	for rest := all; rest.Count() > 1 || !rest.IsSet(core); core++ {
		rest.Clear(core)
	}
	others := all
	others.Clear(core)
	last.Set(core)

	runtime.LockOSThread() // a child gets the cores of the thread that starts it
	defer runtime.UnlockOSThread()
	pinned = unix.SchedSetaffinity(0, &last) == nil
	err = program.Start()
	moveThreads(&others)
	return pinned, func() { moveThreads(&all) }, err
}

func moveThreads(to *unix.CPUSet) {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = unix.SchedSetaffinity(id, to) // it may have ended
		}
	}
}
