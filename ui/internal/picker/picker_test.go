package picker

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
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

// screen is a picker alone in a window.
type screen struct {
	*Picker
	player *uitest.Player
	choice string
}

func open(t *testing.T, start, extension string) *screen {
	p := uitest.New(t, uitest.Options{})
	s := &screen{Picker: New(p.Jobs, start, extension), player: p}
	p.Show(s)
	return s
}

func (s *screen) Update(win *shell.Window) {
	chosen, _ := s.Picker.Update(&win.Form, win.Form.Bounds)
	s.choice += chosen
}

// work presses keys, waiting for the disk after each, and returns what was chosen.
func work(t *testing.T, s *screen, keys ...widget.Keys) string {
	t.Helper()
	for _, key := range append(keys, 0) {
		s.player.Until("the folder", func() bool { return !s.loading.Pending() })
		s.player.Press(key)
	}
	return s.choice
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
	if got := work(t, open(t, filepath.Join(root, "gone", "old.toml"), ".toml"), down, down, down, enter, down, enter); got != filepath.Join(root, "más", "inner.toml") {
		t.Errorf("chose the file %q", got)
	}
	if got := work(t, open(t, root, ""), down, enter, widget.Right, enter); got != filepath.Join(root, "más") {
		t.Errorf("chose the folder %q", got)
	}
}

func TestATypedPathIsFollowedOrExplained(t *testing.T) {
	root := tree(t)
	p := open(t, root, ".toml")
	work(t, p)
	if p.Go("missing.toml"); work(t, p) != "" || !strings.Contains(p.view.problem, "missing.toml") || p.view.folder != root {
		t.Errorf("a missing file gives %+v", p.view)
	}
	if p.Go(` "más/inner.toml" `); work(t, p) != filepath.Join(root, "más", "inner.toml") {
		t.Errorf("a quoted path gives %+v", p.view)
	}
}
