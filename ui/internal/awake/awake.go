// Package awake keeps the display on, and the machine from sleeping, while a game needs them. Desktops do not count a
// gamepad as activity. A system that refuses sleeps as it always did, and the game plays on.
package awake

import "context"

// Display is the game's hold on the display. Its zero value has none. A hold never outlives the process.
type Display struct {
	release context.CancelFunc
}

// Keep takes the hold or lets it go. It never waits, so it may be called in every frame.
func (d *Display) Keep(awake bool) {
	switch {
	case awake && d.release == nil:
		var ctx context.Context
		ctx, d.release = context.WithCancel(context.Background())
		go hold(ctx)
	case !awake && d.release != nil:
		d.release()
		d.release = nil
	}
}
