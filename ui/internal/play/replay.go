package play

import (
	"sync"
	"time"

	"ghostline/game/replay"
	"ghostline/ui/internal/datafolder"
)

// LastReplay is the replay of a window's newest race, whether its own server recorded it or another's sent it. Its
// methods may be called from any goroutine.
type LastReplay struct {
	Folder *datafolder.Folder

	mu     sync.Mutex
	race   string         // as in wire.Fetch
	replay *replay.Replay // nil once it has been deleted
	path   string
}

// Keep saves the replay of a race that has just ended.
func (l *LastReplay) Keep(race string, r *replay.Replay) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.race, l.replay = race, r
	l.path = l.Folder.SaveReplay(time.Now(), r.Save)
}

// Of returns a race's replay, or nil if it has yet to come or has been deleted.
func (l *LastReplay) Of(race string) (r *replay.Replay, deleted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.race != race || l.path == "" {
		return nil, false
	}
	return l.replay, l.replay == nil
}

// Delete removes a race's replay from the data folder.
func (l *LastReplay) Delete(race string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.race == race {
		l.replay = nil
		l.Folder.DeleteReplay(l.path)
	}
}
