package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/ui"
)

// benchDesktop returns the prefix that runs a program on a new display, in a network namespace of its own.
func benchDesktop(b *testing.B) []string {
	if _, err := exec.LookPath("Xvfb"); err != nil {
		b.Skip(err)
	}
	return newDesktop(b, benchNetwork(b)).prefix
}

// benchNetwork returns the prefix that runs a program in a new network namespace.
func benchNetwork(b *testing.B) []string {
	machine := exec.Command("unshare", "-rn", "sh", "-c", "ip link set lo up && echo && exec sleep infinity")
	up, err := machine.StdoutPipe()
	check(b, err)
	start(b, machine)
	if _, err := up.Read(make([]byte, 1)); err != nil {
		b.Skip("cannot make a network namespace")
	}
	return []string{"nsenter", "--user", "--net", "--preserve-credentials", "-t", fmt.Sprint(machine.Process.Pid)}
}

func residentMB(b *testing.B, cmd *exec.Cmd) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	check(b, err)
	_, line, _ := strings.Cut(string(status), "VmRSS:")
	var kiB float64
	_, err = fmt.Sscan(line, &kiB)
	check(b, err)
	return kiB * 1024 / 1e6
}

// BenchmarkMenuAppears times a whole process that draws the menu once and ends.
func BenchmarkMenuAppears(b *testing.B) {
	desk := benchDesktop(b)
	for b.Loop() {
		check(b, startGame(b, desk, "--exit-after", "1ms", "--screenshot", "menu.png").Wait())
	}
}

func BenchmarkWindowFrames(b *testing.B) {
	desk := benchDesktop(b)
	for _, view := range []struct{ name, command string }{
		{"race", "play"}, {"race-high", "play --quality high"}, {"race-low", "play --quality low"},
		{"night-rain", "play --time-of-day night --rain 1"}, {"64-cars", "play --bots 63"},
		{"two-players", "play --players 2 --bots 6"}, {"four-players", "play --players 4 --bots 4"},
		{"city", "city"}, {"spectator", "city --mode watch"},
	} {
		b.Run(view.name, func(b *testing.B) {
			for b.Loop() {
				game := startGame(b, desk, append(strings.Fields(view.command), "--autopilot", "--exit-after", "20s", "--json")...)
				check(b, game.Wait())
				stats := decodeLine[ui.Stats](b, game.stdout.String())
				b.ReportMetric(stats.FPS, "frames/s")
				b.ReportMetric(stats.FrameMSP99, "ms/frame-p99")
				b.ReportMetric(stats.WorkMS, "work-ms/frame")
				b.Log("quality:", stats.Quality)
			}
		})
	}
}

// BenchmarkWindowMemory runs 20 races of 8 cars in one window, which takes seven minutes.
func BenchmarkWindowMemory(b *testing.B) {
	const races = 20
	desk, program := benchDesktop(b), filepath.Join(b.TempDir(), "empty")
	check(b, exec.Command("go", "build", "-o", program, "../../ui/testdata/empty").Run())
	empty := exec.Command("env", append(desk, program)...)
	start(b, empty)
	time.Sleep(5 * time.Second)
	emptyMB := residentMB(b, empty)
	check(b, empty.Process.Kill())

	for b.Loop() {
		game := startGame(b, desk, "play", "--autopilot", "--track", sprint(b))
		var peaksMB [races]float64
		for race := range races {
			await(b, "a race to end", func() bool {
				peaksMB[race] = max(peaksMB[race], residentMB(b, game.Cmd))
				return len(game.replays()) > race
			})
		}
		check(b, game.Process.Kill())
		b.Logf("empty window: %.0f MB; the peak of each race: %.0f", emptyMB, peaksMB)
		b.ReportMetric(slices.Max(peaksMB[:])-emptyMB, "MB-beyond-empty")
		b.ReportMetric(slices.Max(peaksMB[15:])-slices.Max(peaksMB[:5]), "MB-growth")
	}
}
