package main

import (
	"bufio"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"

	"ghostline/cmd/internal/cli"
	"ghostline/server"
)

func TestALogThatNobodyReadsHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, pipe := io.Pipe()
		queue := newLogQueue(pipe)
		queue.log().Info("first")
		synctest.Wait()
		for range maxQueuedLines + 7 {
			queue.log().Info("more")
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
		results := printer{out: &cli.Output{Stdout: pipe}, log: slog.New(slog.DiscardHandler)}
		s := service{closers: []func(){func() { results.print("", &server.Report{}) }}}
		if closing, printing := s.close(), results.err(); closing == nil || printing == nil {
			t.Errorf("closing gave %v, and printing %v", closing, printing)
		}
		_ = unread.Close() // frees the writer
	})
}

func TestAResultThatWasNotKeptIsMarked(t *testing.T) {
	for mark, json := range map[string]bool{`"unkept":true`: true, "(not kept)": false} {
		for _, unkept := range []bool{false, true} {
			var text strings.Builder
			err := printResult(&cli.Output{Stdout: &text, JSON: json}, "", &server.Report{Unkept: unkept})
			if err != nil || strings.Contains(text.String(), mark) != unkept {
				t.Errorf("unkept is %t, and it printed %s: %v", unkept, &text, err)
			}
		}
	}
}
