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
)

// serverCost is what a dedicated server takes in a race of 8 client processes. The bytes are UDP payload for each client.
type serverCost struct {
	DownBytesS float64 `json:"down_bytes_s"`
	UpBytesS   float64 `json:"up_bytes_s"`
	CPU        float64 `json:"server_cpu"` // in cores
	MemoryMiB  float64 `json:"server_rss_mib"`
}

const countPayload = `table ip cost {
	counter down {}; counter up {}
	chain output {
		type filter hook output priority 0
		udp sport 7777 counter name down
		udp dport 7777 counter name up
	}
}`

// ownCost runs ghostline-server and 8 bot processes in a network namespace, and measures 20 s of their race from outside them.
func ownCost(b *testing.B) serverCost {
	const clients, window, headerBytes, clockTicksPerSecond = 8, 20 * time.Second, 28, 100
	program, prefix := filepath.Join(b.TempDir(), "ghostline"), benchNetwork(b)
	check(b, exec.Command("go", "build", "-o", program, ".").Run())
	build := exec.Command("go", "build", "-o", program+"-server", "../ghostline-server")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as in the archives
	check(b, build.Run())
	inside := func(args ...string) *exec.Cmd {
		cmd := exec.Command("env", slices.Concat(prefix, args)...)
		cmd.Env = append(os.Environ(), "GHOSTLINE_HOME="+b.TempDir())
		return cmd
	}
	check(b, inside("nft", countPayload).Run())
	log, err := os.Create(filepath.Join(b.TempDir(), "log"))
	check(b, err)
	logged := func(text string) {
		await(b, text, func() bool {
			data, _ := os.ReadFile(log.Name())
			return strings.Contains(string(data), text)
		})
	}
	server := inside(program+"-server", "--listen", "127.0.0.1:7777", "--min-players", fmt.Sprint(clients))
	server.Stderr = log
	start(b, server)
	check(b, log.Close())
	logged("listening")
	for range clients {
		start(b, inside(program, "bot", "127.0.0.1:7777", "--driver", "human-like"))
	}
	logged("race started")
	time.Sleep(5 * time.Second) // the countdown

	payload := func(counter string) float64 {
		out, err := inside("nft", "list", "counter", "ip", "cost", counter).Output()
		check(b, err)
		_, counts, _ := strings.Cut(string(out), "packets")
		var packets, bytes float64
		_, err = fmt.Sscanf(counts, "%f bytes %f", &packets, &bytes)
		check(b, err)
		return (bytes - headerBytes*packets) / clients
	}
	cpuS := func() float64 {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", server.Process.Pid))
		check(b, err)
		var user, system float64
		_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
		check(b, err)
		return (user + system) / clockTicksPerSecond
	}
	began, down, up, cpu := time.Now(), payload("down"), payload("up"), cpuS()
	time.Sleep(window)
	seconds := time.Since(began).Seconds()
	return serverCost{(payload("down") - down) / seconds, (payload("up") - up) / seconds, (cpuS() - cpu) / seconds, residentMB(b, server) * 1e6 / (1 << 20)}
}

// BenchmarkBesidePeer compares a server's cost with another game's. GHOSTLINE_PEER names a program that measures that
// game in the same way, and prints a serverCost.
func BenchmarkBesidePeer(b *testing.B) {
	if _, err := exec.LookPath("nft"); err != nil || os.Getenv("GHOSTLINE_PEER") == "" {
		b.Skip("needs nft, and a program in GHOSTLINE_PEER")
	}
	measure := exec.Command(os.Getenv("GHOSTLINE_PEER"))
	measure.Stderr = os.Stderr
	line, err := measure.Output()
	check(b, err)
	peer, own := decodeLine[serverCost](b, string(line)), ownCost(b)
	b.Logf("peer %+.4f\nown %+.4f", peer, own)
	b.ReportMetric(own.DownBytesS/peer.DownBytesS, "download-share")
	b.ReportMetric(own.CPU/peer.CPU, "CPU-share")
	b.ReportMetric(own.MemoryMiB/peer.MemoryMiB, "memory-share")
	b.ReportMetric(own.UpBytesS, "B/s-up")
}
