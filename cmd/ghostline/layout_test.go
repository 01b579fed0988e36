package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestFoldersImportOnlyThoseAboveThem(t *testing.T) {
	folders := []string{"internal", "assets", "tracks", "game", "net", "server", "lab", "ui", "cmd"}
	rank := func(path string) int { return slices.Index(folders, strings.Split(path, "/")[1]) }
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "ghostline/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		own := rank(paths[0])
		for _, path := range paths[1:] {
			if own < 0 || strings.HasPrefix(path, "ghostline/") && rank(path) > own ||
				strings.Contains(path, "hajimehoshi/ebiten") && folders[own] != "ui" {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
