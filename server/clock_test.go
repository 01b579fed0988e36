package server

import (
	"testing"
	"time"
	"unsafe"
)

// set returns t as a machine would read it whose clock had been put forward. Package time has no way to make one: the
// seconds of the date lie above the 30 bits of nanoseconds in a time's first word.
func set(t time.Time, seconds uint64) time.Time {
	*(*uint64)(unsafe.Pointer(&t)) += seconds << 30
	return t
}

func TestTicksTakeTheirDateFromAClockThatIsSet(t *testing.T) {
	due := time.Now()
	now := set(due.Add(time.Millisecond), 3600)
	if got := redate(due, now); got.Sub(due) != 0 || got.Unix()-due.Unix() != 3600 {
		t.Errorf("%v became %v", due, got)
	}
}
