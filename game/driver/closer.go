package driver

import "sync"

// Closer closes drivers away from the tick, since an outside program may take a moment to leave.
type Closer struct{ closing sync.WaitGroup }

// Close begins to close a driver. Its race is over, so nothing that it might report matters.
func (c *Closer) Close(d Driver) { c.closing.Go(func() { _ = d.Close() }) }

// Wait returns once every driver has been closed.
func (c *Closer) Wait() { c.closing.Wait() }
