package awake

import (
	"context"
	"runtime"

	"golang.org/x/sys/windows"
)

// hold sets the execution state, which belongs to a thread.
func hold(ctx context.Context) {
	const continuous, systemRequired, displayRequired = 0x80000000, 1, 2
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	setState := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")
	_, _, _ = setState.Call(continuous | systemRequired | displayRequired)
	<-ctx.Done()
	_, _, _ = setState.Call(continuous)
}
