package driver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"ghostline/game"
)

const (
	firstAnswerWait = 30 * time.Second // a program may have a runtime or a model to load
	answerWait      = 5 * time.Second
	liveWait        = time.Millisecond
	exitWait        = 300 * time.Millisecond // from the end of its input until it is killed
)

// program is a driver in another process. It has at most one question open, so a slow one never builds a backlog.
type program struct {
	seat Seat
	line *Line
	name string
	cmd  *exec.Cmd
	// started starts the process if nobody has, and tells how that went.
	started func() error

	stdin, stdout *os.File
	questions     chan []byte
	answers       chan answer
	exited        chan struct{}
	talking       sync.WaitGroup
	closing       sync.Once

	askedAt time.Time     // zero while no question is open
	timeout time.Duration // for the open question
	prompt  bool          // its last answer came within liveWait, so the next is worth waiting for
	newest  game.Input
	err     error
}

type answer struct {
	input game.Input
	at    time.Time
	err   error
}

// findProgram splits a command into words, and checks that the first can be run.
func findProgram(command string) ([]string, error) {
	words := strings.Fields(command)
	if len(words) == 0 {
		return nil, errors.New("the driver exec: names no program; add one, as in 'exec:python3 driver.py'")
	}
	_, err := exec.LookPath(words[0])
	switch {
	case err == nil:
		return words, nil
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrDot):
		return nil, fmt.Errorf("cannot find the driver program %q; install it, or give its path, as in exec:./driver", words[0])
	}
	return nil, fmt.Errorf("cannot run the driver program %q; make it executable, or put its interpreter first", words[0])
}

func startProgram(words []string, seat Seat) (Driver, error) {
	p := &program{
		seat: seat, line: LineOf(seat.Race.Course, seat.Race.Class), name: strings.Join(words, " "), cmd: exec.Command(words[0], words[1:]...),
		questions: make(chan []byte, 1), answers: make(chan answer, 1), exited: make(chan struct{}),
		timeout: firstAnswerWait, prompt: true,
	}
	// A live race does not wait for a process to start: if that fails, its first answer says so.
	if p.started = sync.OnceValue(p.start); !seat.Live && p.started() != nil {
		return nil, fmt.Errorf("cannot start the driver %q: %w; check that it runs by itself", p.name, p.started())
	}
	p.talking.Go(p.talk)
	return p, nil
}

// start makes its own pipes, since Cmd's would be closed at the program's exit, with its last answer unread.
func (p *program) start() error {
	theirIn, ourIn, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeAll(theirIn)
	ourOut, theirOut, err := os.Pipe()
	if err != nil {
		closeAll(ourIn)
		return err
	}
	defer closeAll(theirOut)
	p.stdin, p.stdout = ourIn, ourOut
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirIn, theirOut, os.Stderr
	ownGroup(p.cmd)
	if err = p.cmd.Start(); err != nil {
		closeAll(ourIn, ourOut)
		return err
	}
	go func() {
		_ = p.cmd.Wait() // how it ended is in ProcessState
		close(p.exited)
	}()
	return nil
}

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close() // a pipe holds nothing that could be lost
	}
}

// talk does all that can block, away from the tick.
func (p *program) talk() {
	if err := p.started(); err != nil {
		p.answers <- answer{err: fmt.Errorf("cannot be started: %w; check that it runs by itself", err)}
		return
	}
	lines := bufio.NewScanner(p.stdout)
	lines.Buffer(nil, maxAnswerBytes)
	for question := range p.questions {
		_, _ = p.stdin.Write(question) // if the program has gone, reading says so, after its last words
		input, err := p.read(lines)
		p.answers <- answer{input, time.Now(), err}
	}
}

func (p *program) read(lines *bufio.Scanner) (_ game.Input, err error) {
	defer func() { // nothing above this goroutine could keep a fault from ending every race in the process
		if cause := recover(); cause != nil {
			err = fmt.Errorf("caused a fault with its answer: %v", cause)
		}
	}()
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			return parseAnswer(line)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return game.Input{}, fmt.Errorf("sent a line of over %d bytes; answer with one short line, like %s", maxAnswerBytes, answerExample)
	}
	how := "closed its output"
	select {
	case <-p.exited:
		how = fmt.Sprintf("ended (%v)", p.cmd.ProcessState)
	case <-time.After(exitWait):
	}
	return game.Input{}, fmt.Errorf("%s during the race; it must answer every line until its input ends", how)
}

func (p *program) Drive(s *game.State) (game.Input, error) {
	if p.err == nil && s.Tick >= game.StartTick && !s.Cars[p.seat.Car].Finished() {
		if err := p.exchange(s); err != nil {
			p.newest, p.err = game.Input{}, fmt.Errorf("the driver %q %w", p.name, err)
		}
	}
	return p.newest, p.err
}

func (p *program) exchange(s *game.State) error {
	if !p.askedAt.IsZero() {
		if err := p.await(0); err != nil || !p.askedAt.IsZero() {
			return err
		}
	}
	question, err := ask(p.seat, p.line, s)
	if err != nil {
		return fmt.Errorf("cannot be told the state: %w", err)
	}
	p.askedAt = time.Now()
	p.questions <- question
	switch {
	case !p.seat.Live:
		return p.await(p.timeout)
	case p.prompt:
		return p.await(liveWait)
	}
	return nil
}

// await takes the answer to the open question, if it comes within a time.
func (p *program) await(wait time.Duration) error {
	if len(p.answers) == 0 && wait == 0 {
		return p.overdue()
	}
	select {
	case a := <-p.answers:
		p.prompt = a.at.Sub(p.askedAt) <= liveWait
		p.newest, p.askedAt, p.timeout = a.input, time.Time{}, answerWait
		return a.err
	case <-p.seat.Cancel:
		return fmt.Errorf("was cut short: %w", context.Canceled)
	case <-time.After(max(wait, liveWait)):
		return p.overdue()
	}
}

func (p *program) overdue() error {
	if time.Since(p.askedAt) < p.timeout {
		return nil
	}
	return fmt.Errorf("gave no answer within %v; answer each line with one line, and flush the output after it", p.timeout)
}

// Close ends the program's input, gives it a moment to leave, and then kills it and whatever it started.
func (p *program) Close() error {
	p.closing.Do(func() {
		p.newest, p.err = game.Input{}, fmt.Errorf("the driver %q has been closed", p.name)
		if close(p.questions); p.started() != nil {
			return
		}
		closeAll(p.stdin)
		select {
		case <-p.exited:
		case <-time.After(exitWait):
		}
		killGroup(p.cmd.Process)
		<-p.exited
		closeAll(p.stdout)
		p.talking.Wait()
	})
	return nil
}
