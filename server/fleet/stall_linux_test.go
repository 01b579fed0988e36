package fleet

import (
	"context"
	"syscall"
	"testing"
	"time"

	"ghostline/internal/bus"
	"ghostline/internal/natstest"
)

func TestNobodyIsTurnedAwayBecauseNATSHangs(t *testing.T) {
	t.Parallel()
	nats := natstest.Start(t)
	f := join(t, bus.Options{URL: nats.URL}, 0, Config{})
	await(t, "the fleet", func() bool { return f.Err() == nil })
	nats.Signal(syscall.SIGSTOP)
	defer nats.Stop()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second) // as long as a server waits
	defer cancel()
	if sent, err := f.Place(ctx, "club", "p"); sent != nil || err != nil {
		t.Errorf("got %v, %v", sent, err)
	}
}
