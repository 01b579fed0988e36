package run

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// linesPerJob is how many lines a bar prints where it cannot redraw itself, as in a log file.
const linesPerJob = 20

// Bar shows how far a job has got. It may be used from many goroutines.
type Bar struct {
	mu          sync.Mutex
	out         io.Writer
	bar         *progressbar.ProgressBar // on a terminal
	name, note  string
	done, total int
}

// NewBar returns a bar for a job of so many units. With no writer it shows nothing.
func NewBar(out io.Writer, name string, total int) *Bar {
	b := &Bar{out: out, name: name, total: max(total, 1)}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		b.bar = progressbar.NewOptions(b.total,
			progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(name), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetPredictTime(true),
			progressbar.OptionOnCompletion(func() { _, _ = fmt.Fprintln(out) }))
	}
	return b
}

// Add counts units as done. A nil bar does nothing.
func (b *Bar) Add(units int) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.done
	b.done = min(b.done+units, b.total)
	// A bar that cannot be shown is no reason to stop its job.
	if b.bar != nil {
		b.bar.Describe(b.name + b.note)
		_ = b.bar.Set(b.done)
	} else if b.out != nil && b.done*linesPerJob/b.total > before*linesPerJob/b.total {
		_, _ = fmt.Fprintf(b.out, "%s %3d%%%s\n", b.name, 100*b.done/b.total, b.note)
	}
}

// setNote sets the words beside the bar.
func (b *Bar) setNote(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.note = "  " + text
}
