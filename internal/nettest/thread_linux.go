package nettest

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// The main thread's namespace is the one that the process id names, so no machine may take that thread.
func init() { runtime.LockOSThread() }

// Do runs a function on the machine, so that the sockets which it opens are the machine's.
func (m *Machine) Do(run func()) {
	m.t.Helper()
	namespace, err := os.Open("/proc/" + m.pid + "/ns/net")
	must(m.t, err)
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so that the thread ends with its goroutine
		err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET)
		if err == nil {
			run()
		}
		done <- err
	}()
	must(m.t, <-done)
	must(m.t, namespace.Close())
}
