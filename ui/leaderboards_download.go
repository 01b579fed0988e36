package ui

import (
	"context"
	"fmt"

	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/trial"
)

// fetch downloads a record, to race against or to watch. Nothing of it is kept or shown unless it verifies here.
func (l *leaderboards) fetch(a *app, row wire.BoardRow, toRace bool) {
	if l.problem = ""; row.Record == 0 {
		l.problem = "This server has no replay of that lap."
		return
	}
	lapMS, player := hud.MS(row.TimeS), a.profile().Name
	get := over(a.lineTo(l.from.hall), func(f foyer, ctx context.Context) (*wire.Record, error) { return f.Record(ctx, row.Record) })
	l.download.ask(a, func(ctx context.Context) (download, error) {
		record, err := get(ctx)
		if err != nil {
			return download{}, fmt.Errorf("cannot fetch the record: %w", err)
		}
		r, err := replay.Decode(record.Replay)
		var rival *trial.Rival
		if err == nil {
			rival, err = trial.RivalFrom(ctx, r, record.Car, lapMS)
		}
		if err != nil {
			return download{}, fmt.Errorf("the record was refused, and not saved: %w", err)
		}
		d := download{Record: record, replay: r, lapMS: lapMS}
		if toRace {
			d.trial = newChallenge(a, player, r.Race.Course, rival, l)
		} else {
			d.viewer = newViewer(r, l)
			if d.viewer.follow(record.Car); rival.Record.Start == trial.Flying {
				d.viewer.seek(float64(rival.Began))
			}
		}
		return d, nil
	})
}

// download is a verified record, with either a trial against it or a viewer of it.
type download struct {
	wire.Record
	replay *replay.Replay
	lapMS  int
	trial  *timeTrial
	viewer *viewer
}

func (l *leaderboards) followDownload(a *app) {
	if !l.download.arrived() {
		return
	}
	d, err := l.download.value, l.download.err
	if l.download = (query[download]{}); err != nil {
		l.failed(err)
		return
	}
	if d.viewer != nil {
		a.show(d.viewer)
		return
	}
	a.folder.SaveDownload(d.Replay, d.Car, d.lapMS, d.replay.Save)
	d.trial.start(a)
}
