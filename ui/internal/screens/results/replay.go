package results

import (
	"context"
	"fmt"
	"slices"

	"ghostline/net/client"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const watchID, replayHeight = "watch", 42

// replayButtons is the way from the results to the race's replay.
type replayButtons struct {
	wanted  bool // the player has asked to watch it, perhaps before it had come
	opening *shell.Job
	delete  widget.Confirm
}

func (r *Screen) showReplay(win *shell.Window, area paint.Rect) {
	const deleteWidth, roomForWords = 96, 270
	f, g, b := &win.Form, r.Game, &r.replay
	race := r.outcome.Result.StateHash
	recorded, deleted := g.Replay.Of(race)
	var download client.Download
	if i := slices.IndexFunc(g.Status.Downloads, func(d client.Download) bool { return d.Race == race }); i >= 0 {
		download = g.Status.Downloads[i]
	}
	words := "Watch the replay"
	if area.W < roomForWords {
		words = "Replay"
	}
	switch {
	case deleted:
		f.Text(area, "The replay is deleted.", paint.Small, paint.Muted, paint.Centre)
		return
	case b.opening.Pending():
		words = "Opening"
	case recorded != nil:
	case !download.Refusal.IsZero():
		f.Paragraph(area, page.Sentence(download.Refusal.Error()), paint.Small, paint.Muted, paint.Centre)
		return
	case download.Race != "":
		words = fmt.Sprintf("Fetching the replay: %d%%", 100*len(download.Data)/max(download.Size, 1))
	}
	var remove paint.Rect
	if recorded != nil {
		remove = area.CutRight(deleteWidth, page.RowGap)
	}
	if f.Button(watchID, area, words) {
		b.wanted = true
		g.FetchReplay(race)
	}
	if recorded == nil {
		return
	}
	if f.Confirm(&b.delete, "delete", remove, "Delete", "Sure?") {
		g.Replay.Delete(race)
		f.Focus("")
	}
	if b.wanted && !b.opening.Pending() {
		b.wanted = false
		open := func(context.Context) (shell.Screen, error) { return r.Watch(recorded, r), nil }
		b.opening = shell.Compute(win.Jobs, shell.Concurrent, open, func(viewer shell.Screen, _ error) { win.Show(viewer) })
	}
}

// Close keeps a replay that is still opening from covering the screen that follows, which may be a race.
func (r *Screen) Close(*shell.Window) { r.replay.opening.Cancel() }
