package daemon

import (
	"bufio"
	"encoding/json"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
)

func TestALogThatNobodyReadsHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, pipe := io.Pipe()
		queue := newLogQueue(pipe)
		newLog(queue).Info("first")
		synctest.Wait()
		for range maxQueuedLines + 7 {
			newLog(queue).Info("more")
		}
		queue.close()
		lines := bufio.NewScanner(unread)
		for _, want := range []string{"first", "lines=7", "more"} {
			if lines.Scan(); !strings.HasSuffix(lines.Text(), want) {
				t.Errorf("the log has %q, not %q", lines.Text(), want)
			}
		}
		_ = unread.Close() // frees the writer
	})
}

func TestServeFailsRatherThanWaitForWhatIsStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, pipe := io.Pipe()
		var d daemon
		d.closers = append(d.closers, func() {
			d.printer.print(slog.New(slog.DiscardHandler), func() error { return json.NewEncoder(pipe).Encode("a result") })
		})
		if closing, printing := d.close(), d.printer.err(); closing == nil || printing == nil {
			t.Errorf("closing gave %v, and printing %v", closing, printing)
		}
		_ = unread.Close() // frees the writer
	})
}
