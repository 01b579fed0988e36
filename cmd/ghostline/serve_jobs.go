package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/internal/bus"
	"ghostline/internal/jobs"
)

// jobPatience is how long one job may take on a worker, whose races come first.
const jobPatience = 15 * time.Minute

// openQueue reaches the fleet for a command that submits jobs.
func openQueue(f *cli.FleetFlags, out *cli.Output) (queue *jobs.Queue, leave func(), err error) {
	conn, err := bus.Connect(bus.Options{
		URL: f.Fleet, Name: f.FleetName, Credentials: f.FleetCredentials, NKey: f.FleetNkey, CA: f.FleetCA, Cert: f.FleetCert, Key: f.FleetKey,
	})
	if err != nil {
		return nil, nil, cli.Usage(err)
	}
	if err := reach(conn); err != nil {
		conn.Close()
		return nil, nil, err
	}
	return jobs.New(conn, buildName(), out.Log()), conn.Close, nil
}

// reach waits for a second attempt if the first has failed, since only that one says why.
func reach(conn *bus.Conn) error {
	for deadline := time.Now().Add(time.Second); conn.Err() != nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	return conn.Err()
}

// buildName differs between any two programs that might do a job differently.
func buildName() string {
	name := cli.Version
	if build, ok := debug.ReadBuildInfo(); ok && name == "dev" {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				name += fmt.Sprintf("-%.7s", setting.Value)
			}
		}
	}
	return fmt.Sprintf("%s (physics %d)", name, game.PhysicsVersion)
}

// job is one of these. Only a program of the same build reads it, or its output.
type job struct {
	Report *reportJob
	Record *recordJob
}

type jobOutput struct {
	Report json.RawMessage
	Rows   [][]string
	Page   []byte
	Races  [][]byte
}

func submit(ctx context.Context, queue *jobs.Queue, j job) (done jobOutput, err error) {
	data, err := json.Marshal(j)
	if err == nil {
		data, err = queue.Do(ctx, data)
	}
	if err == nil {
		err = json.Unmarshal(data, &done)
	}
	return done, err
}

// jobCommand is the child's end of runJob.
type jobCommand struct{}

func (jobCommand) Run(ctx context.Context, out *cli.Output) error {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return fmt.Errorf("the job cannot be read: %w", err)
	}
	ctx, orphaned := context.WithCancel(ctx)
	defer orphaned()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // it closes when the server dies, however that happens
		orphaned()
	}()
	var done jobOutput
	err := errors.New("the job asks for nothing that this Ghostline does")
	if j.Report != nil {
		done, err = j.Report.do(ctx)
	} else if j.Record != nil {
		done, err = j.Record.do(ctx)
	}
	if ctx.Err() != nil {
		return cli.Usage(ctx.Err()) // not the job's fault, so not the status that says so
	} else if err != nil {
		return err
	}
	return json.NewEncoder(out.Stdout).Encode(done)
}

// takeJobs works until the first signal, or until stop is called. A job that it has begun then goes to another server.
func takeJobs(ctx context.Context, queue *jobs.Queue, slots int) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() { queue.Work(ctx, slots, runJob) })
	return func() {
		cancel()
		working.Wait()
	}
}

// runJob does a job in a process of its own, on one core and at the lowest priority, so that neither its work, its
// garbage nor its crash reaches a race.
func runJob(ctx context.Context, input []byte) ([]byte, error) {
	if !json.Valid(input) { // the child would wait for the rest
		return nil, jobs.Refusal("the job cannot be read")
	}
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, jobPatience, jobs.Refusal(fmt.Sprintf("the job took more than %v; run it without --fleet", jobPatience)))
	defer cancel()
	var stdout, stderr bytes.Buffer
	child := exec.CommandContext(ctx, program, "job")
	child.Args[0], child.Env = os.Args[0], append(os.Environ(), "GOMAXPROCS=1", "GHOSTLINE_ORT=off")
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
	case child.ProcessState.ExitCode() == cli.StatusFailed && said != "":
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
