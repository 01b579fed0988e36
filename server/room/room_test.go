package room

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ghostline/game/driver"
	"ghostline/net/linksim"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

type brittleBot struct{ driver.Driver }

func (brittleBot) Close() error { panic("brittle") }

func TestAPanicOnARoomsOwnGoroutineComesOutOfItsTick(t *testing.T) {
	t.Parallel()
	s := newStepper(t, nil)
	s.room.closer.close(brittleBot{})
	s.room.Close()
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "brittle") {
			t.Errorf("the tick ended with %s", cause)
		}
	}()
	s.run(time.Second)
}

func TestALoneRoomSaysThatItListsNoOthers(t *testing.T) {
	t.Parallel()
	s := newStepper(t, nil)
	l := s.net.Dial(linksim.Conditions{})
	l.Send(l.ID(), transport.Reliable, (&wire.Request{Ask: &wire.Question{ID: 7, Rooms: &wire.Page{}}}).Encode())
	s.run(time.Second)
	var n wire.Notice
	drain(l, func(e transport.Event) { n, _ = wire.DecodeNotice(e.Data) })
	if a := n.Answer; a == nil || a.ID != 7 || a.Rooms.ManyRooms || s.room.Malformed() > 0 {
		t.Errorf("the answer is %+v", a)
	}
}
