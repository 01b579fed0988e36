package load

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	startWithin = 30 * time.Second
	// spareRooms allows for the configured room, which stays empty.
	spareRooms = 1
)

// child is a server in a process of its own, with a folder of its own.
type child struct {
	addr, http string
	pinned     bool

	program *exec.Cmd
	folder  string
	release func()
	ended   chan struct{} // its log has
	lastLog string        // to be read once it has ended
}

// startChild starts a server as an operator would, with its database and its HTTP side, but on one core.
func startChild(ctx context.Context, o *Options) (*child, error) {
	folder, err := os.MkdirTemp("", "ghostline-load-")
	if err != nil {
		return nil, err
	}
	c := &child{folder: folder, release: func() {}, ended: make(chan struct{})}
	if err := c.start(ctx, o); err != nil {
		_ = c.stop() // the first error is the one to explain
		return nil, fmt.Errorf("cannot start the server: %w", err)
	}
	return c, nil
}

func (c *child) start(ctx context.Context, o *Options) error {
	config := filepath.Join(c.folder, "load.toml")
	limits := fmt.Sprintf("[limits]\nrooms = %d\nplayers = %d\n", o.Rooms+spareRooms, o.Rooms*o.Players)
	if err := os.WriteFile(config, []byte(limits), 0o600); err != nil {
		return err
	}
	c.program = exec.Command(o.Program, "serve", "--config", config, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0",
		"--database", filepath.Join(c.folder, "standings.db"), "--track="+o.Track, "--laps", fmt.Sprint(o.Laps))
	// What the user has set for their own server is not for this one.
	c.program.Env = append(os.Environ(), "GOMAXPROCS=1", "GHOSTLINE_HOME="+c.folder, "GHOSTLINE_FLEET=", "GHOSTLINE_PASSWORD=")
	log, err := c.program.StderrPipe()
	if err != nil {
		return err
	}
	if c.pinned, c.release, err = startApart(c.program); err != nil {
		return err
	}
	listening := make(chan struct{})
	go c.readLog(log, listening)
	select {
	case <-listening:
		return nil
	case <-c.ended:
		return errors.New(strings.TrimPrefix(c.lastLog, "ghostline: "))
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(startWithin):
		return fmt.Errorf("it was not listening after %v", startWithin)
	}
}

// readLog finds the two addresses, and then keeps the server from waiting on its log.
func (c *child) readLog(log io.Reader, listening chan<- struct{}) {
	defer close(c.ended)
	udp, web := regexp.MustCompile(`msg=listening addr=(\S+)`), regexp.MustCompile(`http://(127\.0\.0\.1:\d+)`)
	for lines := bufio.NewScanner(log); (c.addr == "" || c.http == "") && lines.Scan(); {
		c.lastLog = lines.Text()
		if found := udp.FindStringSubmatch(c.lastLog); found != nil {
			c.addr = found[1]
		}
		if found := web.FindStringSubmatch(c.lastLog); found != nil {
			c.http = found[1]
		}
	}
	if c.addr != "" && c.http != "" {
		close(listening)
	}
	_, _ = io.Copy(io.Discard, log) // it ends with the server
}

// stop ends the server at once, since nobody wants its results.
func (c *child) stop() error {
	if c.program != nil && c.program.Process != nil {
		_ = c.program.Process.Kill() // it may have ended already
		<-c.ended
		_ = c.program.Wait() // it says that it was killed
	}
	c.release()
	return os.RemoveAll(c.folder)
}
