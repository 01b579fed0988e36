package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/internal/bus"
	"ghostline/internal/jobs"
	"ghostline/server/daemon"
)

// openQueue reaches the fleet for a command that submits jobs.
func openQueue(f *cli.FleetFlags, out *cli.Output) (queue *jobs.Queue, leave func(), err error) {
	conn, err := bus.Connect(bus.Options{
		URL: f.Fleet, Name: f.FleetName, Credentials: f.FleetCredentials, NKey: f.FleetNkey, CA: f.FleetCA, Cert: f.FleetCert, Key: f.FleetKey,
	})
	if err != nil {
		return nil, nil, cli.Usage(err)
	}
	if err := conn.Await(); err != nil {
		conn.Close()
		return nil, nil, err
	}
	return jobs.New(conn, buildName(), out.Log()), conn.Close, nil
}

// jobWorker lets serve do jobs, through jobCommand.
func jobWorker() *daemon.Worker { return &daemon.Worker{Build: buildName(), Command: "job"} }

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

// jobCommand is the process in which a server does a job.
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
