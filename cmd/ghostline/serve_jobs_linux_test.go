package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/jobs"
	"ghostline/internal/natstest"
)

func sameFiles(t *testing.T, a, b string) {
	t.Helper()
	files, err := os.ReadDir(a)
	check(t, err)
	for _, file := range files {
		want, _ := os.ReadFile(filepath.Join(a, file.Name()))
		if got, err := os.ReadFile(filepath.Join(b, file.Name())); !bytes.Equal(got, want) || len(want) == 0 {
			t.Errorf("%s has %d bytes from the fleet, and differs from the %d made here: %v", file.Name(), len(got), len(want), err)
		}
	}
}

func TestAFleetGivesWhatThisMachineDoesEvenIfItsWorkerIsKilled(t *testing.T) {
	t.Parallel()
	nats := natstest.Start(t, "--user", "club", "--pass", "secret")
	url, track := strings.Replace(nats.URL, "//", "//club:secret@", 1), sprint(t)
	for to, want := range map[string]string{url: "no server of the fleet takes jobs", nats.URL: "cannot reach NATS"} {
		if status, _, said := call(t, "track", "report", track, "--fleet", to); status != cli.StatusFailed || !strings.Contains(said, want) {
			t.Errorf("status %d: %s", status, said)
		}
	}
	both := func(command string) {
		var printed [2]string
		folders := [2]string{t.TempDir(), t.TempDir()}
		for i, where := range []string{"", " --fleet " + url} {
			status, stdout, said := call(t, strings.Fields(strings.ReplaceAll(command, "OUT", folders[i])+where)...)
			if printed[i] = stdout; status != cli.StatusDone {
				t.Errorf("%s: status %d: %s", command, status, said)
			}
		}
		if sameFiles(t, folders[0], folders[1]); printed[0] != printed[1] {
			t.Errorf("%s printed\n%s\nand on the fleet\n%s", command, printed[0], printed[1])
		}
	}
	doomed := startServe(t, t.TempDir(), "--fleet", url)
	doomed.logged("taking jobs")
	recorded := make(chan struct{})
	go func() {
		defer close(recorded)
		both("lab record --out OUT --races 2 --seed 3")
	}()
	defer func() { <-recorded }()
	id := doomed.logged(`job begun" id=(\S+)`)
	doomed.kill()
	successor := startServe(t, t.TempDir(), "--fleet", url)
	successor.logged("taking jobs")
	both("track report " + track + " --segments --html OUT/report.html")
	both("track report " + track + " --json")
	if <-recorded; !strings.Contains(successor.log.String(), id+" attempt=2") || strings.Contains(successor.log.String(), "secret") {
		t.Error(successor.log.String())
	}
}

func TestAJobCannotNameAWorkersFilesOrPrograms(t *testing.T) {
	t.Setenv(asGame, "1")
	folder := t.TempDir()
	touched := filepath.Join(folder, "touched")
	for want, j := range map[string]job{
		"built-in drivers, which \"exec": {Record: &recordJob{Drivers: []string{"exec:touch " + touched}, Races: []int{0}}},
		"built-in drivers, which \"onnx": {Record: &recordJob{Drivers: []string{"onnx:" + touched}, Races: []int{0}}},
		"up to 8":                        {Record: &recordJob{Races: make([]int, 1000)}},
		"line 1":                         {Report: &reportJob{Track: []byte(sprint(t))}},
		"asks for nothing":               {},
	} {
		input, err := json.Marshal(j)
		check(t, err)
		if _, err := jobWorker().Do(t.Context(), input); !errors.As(err, new(jobs.Refusal)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		t.Error("a job ran a program")
	}
}
