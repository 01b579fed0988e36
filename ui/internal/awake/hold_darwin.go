package awake

import (
	"context"
	"os"
	"os/exec"
	"strconv"
)

// hold runs the system's own tool, for the display (-d) and the machine (-i), and for no longer than this process (-w).
func hold(ctx context.Context) {
	_ = exec.CommandContext(ctx, "/usr/bin/caffeinate", "-d", "-i", "-w", strconv.Itoa(os.Getpid())).Run()
}
