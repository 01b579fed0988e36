package cli

import (
	"context"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"ghostline/internal/safefile"
)

// stopWait is how long a command has to stop by itself, so that Ctrl-C ends it within a second.
const stopWait = 700 * time.Millisecond

// runCommand gives up on a command that has not returned soon after ctx ends, as when it reads a pipe or is deep in a
// library, and removes its unfinished files. The program is about to exit, which ends the work.
func runCommand(ctx context.Context, command *kong.Context, out *Output) error {
	if stopsItself(command) {
		return command.Run(out)
	}
	done := make(chan error, 1)
	go func() { done <- command.Run(out) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(stopWait):
		safefile.DiscardDrafts()
		return ctx.Err()
	}
}

// stopsItself reports whether a command must be left to end in its own time. A server has players to see off and
// results to keep. So may a window, which also needs the main thread.
func stopsItself(command *kong.Context) bool {
	isServer := command.Selected() == nil || command.Selected().Name == "serve"
	return isServer || slices.ContainsFunc(command.Flags(), func(f *kong.Flag) bool { return f.Name == "screenshot" })
}
