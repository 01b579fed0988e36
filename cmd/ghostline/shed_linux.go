package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// shedStartUp gives back the pages of the program that starting it has read. Most are the window's and the lab's, some
// 20 MiB that a server never touches again; the rest come back from the file when they are needed. A kernel that
// declines loses nothing but that memory.
func shedStartUp() {
	program, _ := os.Executable()
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		var access string
		_, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &access)
		if err == nil && !strings.Contains(access, "w") && strings.HasSuffix(line, " "+program+"\n") {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_PAGEOUT)
		}
	}
}
