package main

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestOnlyCommandsWithAWindowGoWithoutAConsole(t *testing.T) {
	for line, want := range map[string]bool{
		"": true, "--json --size 640x480": true, "play": true, "host": true, "join a": true, "city": true,
		"replay watch a": true, "track edit": true, "study run": true,
		"serve": false, "race": false, "doctor": false, "city run": false, "replay verify a": false,
		"--help": false, "play -h": false, "serve --nonsense": false, "nonsense": false,
	} {
		if got := opensWindow(strings.Fields(line)); got != want {
			t.Errorf("%q: opensWindow is %t", line, got)
		}
	}
}

func TestAScreenshotReplacesOnlyAnEarlierOne(t *testing.T) {
	t.Chdir(t.TempDir())
	picture := image.NewRGBA(image.Rect(0, 0, 4, 3))
	var photo bytes.Buffer
	if err := errors.Join(png.Encode(&photo, picture), os.WriteFile("photo.png", photo.Bytes(), 0o600), saveScreenshot("shot.png", picture)); err != nil {
		t.Fatal(err)
	}
	shot, _ := os.ReadFile("shot.png")
	if read, err := png.Decode(bytes.NewReader(shot)); err != nil || read.Bounds() != picture.Bounds() {
		t.Errorf("the screenshot does not open: %v", err)
	}
	if runtime.GOOS != "linux" {
		t.Skip("a window would open")
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	const allowed = "no display"
	for flags, want := range map[string]string{
		"new.png": allowed, "shot.png": allowed, "photo.png --force": allowed, "photo.png": "--force", "missing/new.png": "cannot write",
	} {
		if _, _, stderr := call(t, strings.Fields("--screenshot "+flags)...); !strings.Contains(stderr, want) {
			t.Errorf("%s: %q", flags, stderr)
		}
	}
}
