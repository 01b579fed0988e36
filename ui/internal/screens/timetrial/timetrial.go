package timetrial

import (
	"context"
	"fmt"
	"time"

	"ghostline/game"
	"ghostline/internal/timetext"
	serverrace "ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/shell"
)

// keptResults is how many laps a summary lists. Its bests are of all laps.
const keptResults = 1000

// timeTrial is the mode of one player on one track, through any number of restarts.
type timeTrial struct {
	list  *trackList
	row   *trackRow
	world *scene.World
	timer *laptime.Timer // of the present race
	// standings, if any, are where the trial was started from, in place of the list of tracks.
	standings connect.Origin

	best    laptime.Boards // of these laps alone
	laps    int
	results []lapResult // oldest first
}

// lapResult is a lap, and how it compared with what stood before it.
type lapResult struct {
	laptime.Lap                // without its trace
	rival       *laptime.Lap   // nil if there was nothing to chase
	against     string         // whose lap the rival is; empty for the player's own record
	bestBefore  laptime.Splits // before it
	record      bool           // it set one
	at          time.Duration  // when it ended
}

// back returns the screen that the trial leads back to, and what a button calls it.
func (t *timeTrial) back() (connect.Origin, string) {
	if t.standings != nil {
		return t.standings, "Standings"
	}
	return t.list, "Tracks"
}

func (t *timeTrial) start(win *shell.Window) {
	course, class := t.row.Course, t.row.class
	t.list.fresh = false
	from, _ := t.back()
	own := launch.Own{Fixed: true, Adjust: func(s *serverrace.Settings) {
		// Outages and ghost modes from the command line would spoil every lap.
		s.Course = course
		s.Laps = game.MaxLaps
		s.Bots = 0
		s.Level = serverrace.L1
		s.Options = game.Options{Car: class.Name}
		s.Ghosts = spg.Config{Mode: spg.RealCase, Predictor: spg.DefaultPredictor}
		if t.world == nil { // this is away from the frame, which next reads it in Race
			t.world = scene.NewWorld(course)
		}
	}}
	win.Show(t.list.Play(win, own, connect.Plan{From: from, Mode: t, RaceAtOnce: true}))
}

func (t *timeTrial) Race(_ *shell.Window, g *play.Game) shell.Screen {
	var spoil laptime.Fault
	if t.list.Autopilot {
		spoil = laptime.Autopilot
	}
	t.timer = laptime.NewTimer(g.Frame.Race, spoil)
	labels := hud.English()
	labels.Race, labels.Finished = "TOTAL", func(int) string { return "FINISH" }
	return &raceScreen{timeTrial: t, game: g, view: race.New(g, t.world, labels), earlierLaps: t.laps}
}

func (t *timeTrial) Ended(win *shell.Window, g *play.Game) shell.Screen {
	if result := g.Status.Last.Result; result != nil && t.timer != nil {
		t.enter(win, t.timer.Finish(&result.Cars[0]))
	}
	t.list.Connector.Leave(win)
	return newSummary(t)
}

// mainStart returns the kind of lap that the session's best is taken from: flying, once one has counted.
func (t *timeTrial) mainStart() laptime.Start {
	if t.best[laptime.Flying].Record == nil {
		return laptime.Standing
	}
	return laptime.Flying
}

// rival returns the lap to chase: a downloaded record's, the player's own, or else the bronze target. It may be nil.
func (t *timeTrial) rival(start laptime.Start) *laptime.Lap {
	if c := t.row.challenge; c != nil && c.rival.Laps[start] != nil {
		return c.rival.Laps[start]
	}
	record, targets := t.row.boards[start].Record, t.row.targets.Load()
	if record == nil && targets != nil {
		return targets[start][laptime.Bronze]
	}
	return record
}

// judge compares a lap, complete or not, with the records as they stand.
func (t *timeTrial) judge(lap *laptime.Lap) lapResult {
	v := lapResult{Lap: *lap, rival: t.rival(lap.Start), bestBefore: t.row.boards[lap.Start].BestSectors}
	v.Trace = nil
	if v.rival != t.row.boards[lap.Start].Record {
		v.against = "bronze"
		if c := t.row.challenge; c != nil && v.rival == c.rival.Laps[lap.Start] {
			v.against = c.name
		}
	}
	return v
}

// enter takes a lap that has just ended, if one has, and saves whatever it has improved.
func (t *timeTrial) enter(win *shell.Window, lap *laptime.Lap) {
	if lap == nil {
		return
	}
	lap.Name, lap.Set = win.Profile().Name, time.Now()
	v, board := t.judge(lap), &t.row.boards[lap.Start]
	improved := board.Add(lap)
	v.record, v.at = board.Record == lap, win.Now
	t.best[lap.Start].Add(lap)
	t.laps, t.results = t.laps+1, append(t.results[max(len(t.results)+1-keptResults, 0):], v)
	if !improved || t.list.store == nil {
		return
	}
	win.Jobs.Start(shell.Job{Kind: shell.Queued, Work: func(context.Context) error {
		err := t.list.store.Save(t.row.key, lap)
		if err != nil {
			err = fmt.Errorf("could not save the lap of %s: %w", timetext.Millis(lap.MS()), err)
			t.list.Folder.Report(err)
		}
		return err
	}})
}

// bestSector reports whether a sector was the player's quickest so far.
func (l *lapResult) bestSector(i int) bool {
	return l.Fault == "" && l.Splits[i] > 0 && l.Splits[i] < l.bestBefore[i]
}
