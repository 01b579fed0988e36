package main

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/natstest"
)

func call(ctx context.Context, t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	if status := run(ctx, args, &out, &log); status != cli.StatusDone {
		t.Fatalf("%v: status %d: %s", args, status, &log)
	}
	return out.String(), log.String()
}

func TestTheServerLinksNoWindowFontsOrLab(t *testing.T) {
	for _, system := range []string{"linux", "windows", "darwin"} {
		t.Setenv("GOOS", system)
		listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.ImportPath}} {{.EmbedFiles}}", ".").Output()
		if err != nil || !strings.Contains(string(listing), "ghostline/server/daemon ") {
			t.Fatalf("%v: %s", err, listing)
		}
		for line := range strings.Lines(string(listing)) {
			for _, banned := range []string{"ghostline/ui", "ghostline/lab", "ebiten", "font", ".ttf", ".otf", "x/image", "gonum.org/v1/plot"} {
				if strings.Contains(line, banned) {
					t.Errorf("on %s it links %s", system, line)
				}
			}
		}
	}
}

func TestItTakesServesFlagsWithoutACommand(t *testing.T) {
	if help, _ := call(t.Context(), t, "--help"); !strings.Contains(help, "--listen") || !strings.Contains(help, "backup") {
		t.Error(help)
	}
	if rooms, _ := call(t.Context(), t, "--config", "../../deploy/serve.toml", "--check", "--json"); !json.Valid([]byte(rooms)) {
		t.Error(rooms)
	}
}

func TestItBacksUpItsOwnDatabase(t *testing.T) {
	t.Setenv("GHOSTLINE_HOME", t.TempDir())
	stopped, stop := context.WithCancel(t.Context())
	stop()
	database := filepath.Join(t.TempDir(), "club.db")
	call(stopped, t, "--listen", "127.0.0.1:0", "--database", database)
	if said, _ := call(t.Context(), t, "backup", database+".copy", "--database", database); !strings.HasPrefix(said, "Copied") {
		t.Error(said)
	}
}

func TestInAFleetItSaysThatItTakesNoJobs(t *testing.T) {
	url := natstest.Start(t).URL
	for jobs, warned := range map[string]bool{"1": true, "0": false} {
		if _, log := call(t.Context(), t, "--check", "--fleet", url, "--jobs", jobs); strings.Contains(log, "none of the fleet's jobs") != warned {
			t.Errorf("with --jobs %s: %s", jobs, log)
		}
	}
}
