package room

import (
	"strings"
	"testing"

	"ghostline/server/race"
	"ghostline/tracks"
)

func TestAFieldTooBigForItsTrackIsRefusedWithTheNumberThatFits(t *testing.T) {
	road := tracks.StraightTile(400)
	road.WidthM, road.EndWidthM = tracks.MinWidthM, tracks.MinWidthM
	course, err := tracks.Compile(tracks.Track{Name: "Lane", Segments: []tracks.Segment{road}})
	if err != nil {
		t.Fatal(err)
	}
	s := race.DefaultSettings()
	s.Course, s.Laps, s.Bots = course, 1, 28
	if _, err := race.New(s, race.Options{}); err == nil || !strings.Contains(err.Error(), "holds 27 cars") {
		t.Errorf("28 bots on a narrow road: %v", err)
	}
	room := newStepper(t, func(c *Config) { c.Settings = s }).room
	if grid, _ := room.lineUp(make([]entry, 2), 1); len(grid) != 27 {
		t.Errorf("a room lines up %d cars, so its bots did not give way to its players", len(grid))
	}
}
