package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"ghostline/internal/jobs"
)

const (
	// jobTimeout is how long one job may take on a server, whose races come first.
	jobTimeout = 15 * time.Minute
	// statusRefused is the exit status of a job that would only fail again.
	statusRefused = 1
)

// Worker is a program's means of doing a fleet's jobs.
type Worker struct {
	// Build names the program. It takes only the jobs that a program of the same name has submitted.
	Build string
	// Command makes the running program do one job: JSON from standard input to standard output, or else one line on
	// standard error. Standard input closes early only if the server has died.
	Command string
}

// takeJobs works until the first signal, or until the server closes. A job that it has begun then goes to another.
func (d *daemon) takeJobs(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() { jobs.New(d.conn, d.Worker.Build, d.log).Work(ctx, d.File.Fleet.Jobs, d.Worker.Do) })
	d.closers = append(d.closers, func() {
		cancel()
		working.Wait()
	})
}

// Do does a job in a process of its own, on one core and at the lowest priority, so that neither its work, its
// garbage nor its crash reaches a race.
func (w *Worker) Do(ctx context.Context, input []byte) ([]byte, error) {
	if !json.Valid(input) { // the child would wait for the rest
		return nil, jobs.Refusal("the job cannot be read")
	}
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, jobTimeout, jobs.Refusal(fmt.Sprintf("the job took more than %v; run it without --fleet", jobTimeout)))
	defer cancel()
	var stdout, stderr bytes.Buffer
	child := exec.CommandContext(ctx, program, w.Command)
	child.Args[0] = os.Args[0]
	child.Env = append(os.Environ(), "GOMAXPROCS=1", "GHOSTLINE_ORT=off")
	child.Stdout, child.Stderr = &stdout, &stderr
	stdin, err := child.StdinPipe()
	if err == nil {
		err = startIdle(child)
	}
	if err != nil {
		return nil, err
	}
	_, _ = stdin.Write(append(input, '\n')) // if the child has gone, Wait says why
	err = child.Wait()
	said, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "ghostline: "), "\n")
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case child.ProcessState.ExitCode() == statusRefused && said != "":
		return nil, jobs.Refusal(said)
	}
	return nil, fmt.Errorf("%w: %s", err, said)
}

// ownProgram names the program that is running, and on Linux does so even after an upgrade has replaced its file.
func ownProgram() (string, error) {
	const running = "/proc/self/exe"
	if _, err := os.Stat(running); err == nil {
		return running, nil
	}
	return os.Executable()
}
