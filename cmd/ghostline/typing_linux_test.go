package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestANameIsTypedThroughAJapaneseInputMethod(t *testing.T) {
	for _, program := range []string{"uim-xim", "localedef", "xprop"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	if !isolateDesktop(t) {
		return
	}
	const locale = "en_US.UTF-8" // the input method does not serve C.UTF-8
	dir := t.TempDir()
	if output, err := exec.Command("localedef", "-i", "en_US", "-f", "UTF-8", filepath.Join(dir, locale)).CombinedOutput(); err != nil {
		t.Skipf("%v: %s", err, output)
	}
	d := newDesktop(t, []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "LOCPATH=" + dir, "LC_ALL=" + locale, "XMODIFIERS=@im=uim"})
	start(t, d.command("uim-xim", "--engine=anthy-utf8"))
	await(t, "the input method", func() bool {
		servers, _ := d.command("xprop", "-root", "XIM_SERVERS").Output()
		return strings.Contains(string(servers), "uim")
	})

	window := d.open()
	d.press("Up", "Up", "x", "y", "ctrl+a")
	// Esc and Enter each end a composition. If the menu took them too, what follows would miss the field.
	d.press("shift+space", "k", "a", "Escape", "y", "a", "m", "a", "Return", "shift+space", "z")
	check(t, window.Process.Signal(syscall.SIGTERM))
	check(t, window.Wait())
	settings, err := os.ReadFile(filepath.Join(window.home, "settings.json"))
	if !strings.Contains(string(settings), `"name": "やまz"`) {
		t.Errorf("the settings are %s (%v)", settings, err)
	}
}
