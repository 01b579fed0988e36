package room

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"ghostline/game/driver"
)

// closer closes a room's drivers away from the tick. It brings a panic there back to the next tick, where it can end
// that room alone.
type closer struct {
	drivers driver.Closer
	fault   atomic.Pointer[string]
}

func (c *closer) close(d driver.Driver) { c.drivers.Close(guardedDriver{d, c}) }

func (c *closer) rethrow() {
	if fault := c.fault.Load(); fault != nil {
		panic(*fault)
	}
}

type guardedDriver struct {
	driver.Driver
	closer *closer
}

func (d guardedDriver) Close() error {
	defer func() {
		if cause := recover(); cause != nil {
			d.closer.fault.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
	}()
	return d.Driver.Close()
}
