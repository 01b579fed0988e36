// Package natstest runs a real NATS server, with JetStream, for the length of a test.
package natstest

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

const startTimeout = 30 * time.Second

// Server is one nats-server on loopback. It is for one goroutine at a time.
type Server struct {
	// URL is nats://127.0.0.1:PORT. It stays the same across Stop and Start.
	URL string

	t       testing.TB
	program string
	args    []string
	port    string
	process *exec.Cmd
}

// Start runs a server on a free port, with a store of its own, until the test ends. The arguments go to nats-server,
// such as "--user", "u", "--pass", "p". Without the program the test is skipped, or fails if CI is true.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	program, err := exec.LookPath("nats-server")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nats-server")
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("nats-server is missing")
	} else if err != nil {
		t.Skip("nats-server is missing (Debian: apt-get install nats-server)")
	}
	s := &Server{t: t, program: program, args: slices.Concat([]string{"-js", "-a", "127.0.0.1", "-sd", t.TempDir()}, args)}
	t.Cleanup(s.Stop)
	s.Start()
	return s
}

// Start runs a stopped server again, on the same port and with what it had stored. It returns when clients can connect.
func (s *Server) Start() {
	s.t.Helper()
	if s.process != nil {
		return
	}
	process := exec.Command(s.program, slices.Concat(s.args, []string{"-p", cmp.Or(s.port, "-1")})...) //nolint:noctx // Stop ends it
	dieWithParent(process)
	log, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.process = process
	timer := time.AfterFunc(startTimeout, func() { _ = process.Process.Kill() })
	defer timer.Stop()
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said = append(said, lines.Text())
		if _, port, ok := strings.Cut(lines.Text(), "Listening for client connections on 127.0.0.1:"); ok {
			s.port, s.URL = port, "nats://127.0.0.1:"+port
		} else if strings.HasSuffix(lines.Text(), "Server is ready") {
			go func() { _, _ = io.Copy(io.Discard, log) }() // a full pipe would stall the server
			return
		}
	}
	s.t.Fatalf("nats-server did not start:\n%s", strings.Join(said, "\n"))
}

// Signal sends the running server a signal, such as SIGSTOP, after which it is silent but closes no connection.
func (s *Server) Signal(signal os.Signal) {
	s.t.Helper()
	if err := s.process.Process.Signal(signal); err != nil {
		s.t.Fatal(err)
	}
}

// Stop kills the server, as a crash would, and waits until it has gone.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}
