package ui

import (
	"runtime"
	"testing"
	"time"

	"ghostline/server"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
)

func liveHeapKB() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc >> 10)
}

func TestRaceAfterRaceLeavesNothingBehind(t *testing.T) {
	// The shaper keeps about 10 kB of new lap times from each race, because only a real window ages its cache.
	const warmUp, races, allowedKB = 3, 8, 40
	course, err := tracks.Compile(tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(250)}})
	if err != nil {
		t.Fatal(err)
	}
	v := newPlayer(t, Options{}).race(virtualRace{autopilot: true, adjust: func(s *server.Settings) { s.Course, s.Laps, s.Bots = course, 1, 3 }})
	var heapKB, goroutines int
	for race := range warmUp + races {
		if race == warmUp {
			heapKB, goroutines = liveHeapKB(), runtime.NumGoroutine()
		}
		for deadline := v.clock + 2*time.Minute; v.party.status.Races == race; v.draw(500*time.Millisecond, device.State{}) {
			if v.clock > deadline {
				t.Fatalf("race %d never ended: %s", race, v.text())
			}
		}
		v.party.setReady(true)
	}
	if grown := (liveHeapKB() - heapKB) / races; grown > allowedKB {
		t.Errorf("each race leaves %d kB", grown)
	}
	if now := runtime.NumGoroutine(); now > goroutines {
		t.Errorf("%d goroutines have become %d", goroutines, now)
	}
	runtime.KeepAlive(v)
}
