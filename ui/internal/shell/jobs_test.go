package shell_test

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// held returns work that ends only once release is called.
func held(err error) (work func(context.Context) error, release func()) {
	released := make(chan struct{})
	return func(context.Context) error { <-released; return err }, func() { close(released) }
}

// counter is a screen that counts the presses that reach it, and may own a job.
type counter struct {
	presses int
	job     *shell.Job
}

func (c *counter) Close(*shell.Window) { c.job.Cancel() }

func (c *counter) Update(win *shell.Window) {
	if win.Form.Take(widget.Accept) {
		c.presses++
	}
}

func TestQueuedJobsKeepTheirOrderAndConcurrentOnesPassThem(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	var order []int
	slow, release := held(nil)
	p.Jobs.Start(shell.Job{Kind: shell.Queued, Work: slow})
	for i := range 5 {
		p.Jobs.Queue(func() { order = append(order, i) })
	}
	quick := p.Jobs.Start(shell.Job{Work: func(context.Context) error { return nil }})
	p.Until("the concurrent job's end", func() bool { return !quick.Pending() })
	if len(order) > 0 {
		t.Errorf("%v ran before the job ahead of them", order)
	}
	release()
	p.Close()
	if !slices.Equal(order, []int{0, 1, 2, 3, 4}) {
		t.Errorf("the window closed after %v", order)
	}
}

func TestOnlyABlockingJobKeepsInputFromTheScreen(t *testing.T) {
	for kind, want := range map[shell.Kind]int{shell.Concurrent: 1, shell.Queued: 1, shell.Blocking: 0, shell.Loading: 0} {
		p, screen := uitest.New(t, uitest.Options{}), &counter{}
		p.Show(screen)
		p.Wait(uitest.FrameTime)
		work, release := held(nil)
		job := p.Jobs.Start(shell.Job{Kind: kind, Work: work})
		p.Press(widget.Accept)
		release()
		p.Until("the job's end", func() bool { return !job.Pending() })
		p.Press(widget.Accept)
		if screen.presses != want+1 {
			t.Errorf("kind %d: %d of a press during it and one after it arrived", kind, screen.presses)
		}
	}
}

func TestAScreenThatHasBeenLeftHearsNoMoreOfItsJob(t *testing.T) {
	p, screen := uitest.New(t, uitest.Options{}), &counter{}
	p.Show(screen)
	p.Wait(uitest.FrameTime)
	screen.job = p.Jobs.Start(shell.Job{
		Kind: shell.Queued,
		Work: func(context.Context) error { return errors.New("too late") },
		Then: func(error) { t.Error("its outcome was delivered") },
	})
	p.Jobs.Wait()
	p.ShowMenu()
	p.Frame(device.State{})
	p.Close()
	if p.Failure != nil {
		t.Errorf("the window failed with: %v", p.Failure)
	}
}

func TestAQueuedJobsErrorThatNoScreenHeardIsTheWindows(t *testing.T) {
	full := errors.New("the disk is full")
	for name, c := range map[string]struct {
		job       shell.Job
		err, want error
		frames    bool
	}{
		"nobody listens":          {shell.Job{Kind: shell.Queued}, full, full, true},
		"the screen is told":      {shell.Job{Kind: shell.Blocking, Then: func(error) {}}, full, nil, true},
		"the window closes first": {shell.Job{Kind: shell.Blocking, Then: func(error) {}}, full, full, false},
		"closing cut it short":    {shell.Job{Kind: shell.Blocking}, context.Canceled, nil, false},
		"it only reads":           {shell.Job{Kind: shell.Loading, Then: func(error) {}}, full, nil, false},
		"it is concurrent":        {shell.Job{}, full, nil, true},
	} {
		p := uitest.New(t, uitest.Options{})
		c.job.Work = func(context.Context) error { return c.err }
		job := p.Jobs.Start(c.job)
		if c.frames {
			p.Until("the job's end", func() bool { return !job.Pending() })
		}
		p.Close()
		if !errors.Is(p.Failure, c.want) {
			t.Errorf("%s: the window ends with %v", name, p.Failure)
		}
	}
}

func TestAJobWaitsForTheOneItIsAfterEvenIfThatIsCancelled(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	work, release := held(nil)
	first := p.Jobs.Start(shell.Job{Work: work})
	first.Cancel()
	var waited bool
	second := p.Jobs.Start(shell.Job{After: first, Work: func(context.Context) error { waited = first.Ended(); return nil }})
	passer := p.Jobs.Start(shell.Job{Work: func(context.Context) error { return nil }})
	p.Until("a later job's end", passer.Ended)
	release()
	p.Until("the second job's end", second.Ended)
	if !waited {
		t.Error("it ran beside the first")
	}
}

func TestNoScreenStartsAGoroutineOfItsOwn(t *testing.T) {
	paths, err := filepath.Glob("../screens/*/*.go")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files: %v", len(paths), err)
	}
	files := token.NewFileSet()
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if _, bare := node.(*ast.GoStmt); bare {
				t.Errorf("%s: use a shell.Job", files.Position(node.Pos()))
			}
		}
	}
}
