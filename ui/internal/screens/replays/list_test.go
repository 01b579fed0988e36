package replays

import (
	"os"
	"testing"
	"time"

	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestDeletingTakesAQuestionAndOnlyTheMarkedReplay(t *testing.T) {
	home, file := t.TempDir(), uitest.Recorded(2, "Car ").Encode()
	newer, older := keep(t, home, "newer", file), keep(t, home, "older", file)
	if err := os.Chtimes(older, time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	p := uitest.New(t, uitest.Options{Home: home})
	p.Show(NewList(p.Folder))
	p.Awaits("older")
	p.Press(widget.Down, widget.Delete, widget.Accept)
	if !p.Sees("older") || !p.Sees("Delete it for good?") {
		t.Fatal(p.Text())
	}
	p.Press(widget.Accept)
	p.Until("the deletion", func() bool { return !exists(older) })
	if p.Sees("older") || !exists(newer) {
		t.Error(p.Text())
	}
}
