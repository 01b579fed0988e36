package picker

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

func tree(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range []string{"b.toml", "A.TOML", "notes.txt", ".hidden.toml", "más/inner.toml"} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// work presses keys, waiting for the disk after each, and returns what was chosen.
func work(t *testing.T, p *Picker, keys ...widget.Keys) (chosen string) {
	t.Helper()
	sheet, err := paint.NewSheet()
	if err != nil {
		t.Fatal(err)
	}
	f := &widget.Form{Sheet: sheet}
	for _, key := range append(keys, 0) {
		if p.loading != nil {
			p.loading <- <-p.loading
		}
		f.Reset(paint.MinWidth, paint.MinHeight)
		f.Begin(widget.Input{Pressed: key})
		chosen += p.Update(f, paint.Rect{W: 800, H: 500}, paint.Rect{Y: 600, W: 200, H: widget.Height})
		f.End()
	}
	return chosen
}

func TestOnlyFoldersAndFilesOfTheKindAreListed(t *testing.T) {
	var names []string
	for _, e := range look(tree(t), "", ".toml").entries[1:] {
		names = append(names, e.name)
	}
	if got := strings.Join(names, " "); got != "A.TOML b.toml más" {
		t.Errorf("listed %s", got)
	}
}

func TestKeysAloneReachAFileOrAFolder(t *testing.T) {
	const down, enter = widget.Down, widget.Accept
	root := tree(t)
	if got := work(t, New(filepath.Join(root, "gone", "old.toml"), ".toml"), down, down, down, enter, down, enter); got != filepath.Join(root, "más", "inner.toml") {
		t.Errorf("chose the file %q", got)
	}
	if got := work(t, New(root, ""), down, enter, widget.Right, enter); got != filepath.Join(root, "más") {
		t.Errorf("chose the folder %q", got)
	}
}

func TestATypedPathIsFollowedOrExplained(t *testing.T) {
	root := tree(t)
	p := New(root, ".toml")
	work(t, p)
	if p.Go("missing.toml"); work(t, p) != "" || !strings.Contains(p.view.problem, "missing.toml") || p.view.folder != root {
		t.Errorf("a missing file gives %+v", p.view)
	}
	if p.Go(` "más/inner.toml" `); work(t, p) != filepath.Join(root, "más", "inner.toml") {
		t.Errorf("a quoted path gives %+v", p.view)
	}
}
