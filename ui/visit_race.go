package ui

import (
	"errors"
	"slices"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/lab/study"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/sighting"
	"ghostline/ui/internal/widget"
)

const (
	// participantName is in the stored results in place of the name that this laptop remembers.
	participantName = "Participant"
	// startsWithin is how long a race may take to appear before it counts as failed.
	startsWithin = time.Minute
)

// visitRace is a solo game that shows the race and nothing of the network beneath it.
type visitRace struct {
	party   *party
	reports chan server.Report
	began   time.Duration
	asked   bool // the server has been told to start

	view     *racing // nil until the race appears
	entrants []game.Entrant
	seen     sighting.Log
	frameMS  []float32
}

// startRace sets the rivals' paces first if they are not set, so that no crash can fall between warm-up and paces.
func (v *visit) startRace(a *app) {
	r, index, world := &visitRace{reports: make(chan server.Report, 1)}, v.step().Race, v.world
	open := a.opener(plan{kind: solo, profile: wire.Profile{Name: participantName}, onResult: func(report server.Report) {
		select {
		case r.reports <- report:
		default: // only a stranger on this machine could have begun a second race
		}
	}})
	v.opening = r
	a.work(task{job: func() error {
		settings, err := v.RaceSettings(a.life, index)
		if err != nil {
			return err
		}
		if world == nil {
			world = render.NewWorld(settings.Course)
		}
		r.party, err = open(a.life, settings)
		return err
	}, then: func(err error) {
		if v.world, v.opening = world, nil; err != nil {
			v.raceFailed(a, err)
			return
		}
		v.race, r.began = r, a.now
		a.refocus("")
	}})
}

func (v *visit) raceFailed(a *app, cause error) {
	v.endRace(a)
	v.setAside(a, &setback{v, v.words.RaceFailed, cause, func() { v.setAside(a, nil) }})
}

func (v *visit) endRace(a *app) {
	for _, r := range []*visitRace{v.race, v.opening} {
		if r != nil {
			a.later(func() {
				if r.party != nil {
					r.party.close()
				}
			})
		}
	}
	v.race, v.opening = nil, nil
}

func (r *visitRace) update(a *app, v *visit) {
	g := r.party
	g.status = g.Status()
	switch {
	case len(r.reports) > 0:
		r.finish(a, v)
	case g.status.Phase == client.Closed:
		v.raceFailed(a, errors.New(farewell(g.status.Err)))
	case r.view == nil && a.now-r.began > startsWithin:
		v.raceFailed(a, errors.New("the race did not start"))
	case g.status.Phase == client.InLobby && !r.asked:
		r.asked = true
		g.setReady(true)
	case g.status.Phase == client.InRace && g.Frame(&g.frame) && r.view == nil:
		r.view = newRacing(&g.frame, v.world, raceLabels(v.words))
		r.view.blind = true
		r.entrants = namedIn(v.words, &g.frame)
	}
	if r.view == nil || v.race == nil {
		(&patience{v.words}).update(a)
		return
	}
	r.show(a, v)
}

func (r *visitRace) show(a *app, v *visit) {
	frame := r.party.frame
	frame.Ghosts, frame.Entrants = nil, r.entrants
	r.view.steer(a, r.party)
	r.view.dress(a, &frame)
	if r.view.menuOpen {
		r.pauseMenu(a, v)
		return
	}
	r.seen.Observe(&frame, v.world, &r.view.stage.camera, a.size)
	r.frameMS = append(r.frameMS, float32(a.dt.Seconds()*1000))
	view := hud.View{Frame: &frame, Car: r.view.followed, Pad: a.form.OnPad(), Blind: true, Keys: hud.Keys{Rescue: a.rescueKey(0, 1)}}
	r.view.hud.Draw(a.form.Sheet, a.form.Bounds, &view, a.locate)
}

// pauseMenu offers no way to start again, which would let a participant drive until they liked the result.
func (r *visitRace) pauseMenu(a *app, v *visit) {
	f, w := &a.form, v.words
	panel := f.Bounds.Centred(640, 400)
	f.Box(panel, panelRadius, paint.Panel)
	l := &leaf{f: f, body: panel.Inset(largeMargin, 18)}
	l.foot = l.body.CutBottom(22, 14)
	withdraw, resume := l.body.CutBottom(widget.Height, gap), l.body.CutBottom(largeButton, gap)
	l.lead(64, w.Paused)
	rescueKey := a.rescueKey(0, 1)
	l.text(l.body, strings.ReplaceAll(w.PausedText, "{key}", rescueKey), paint.Bright)
	if f.ButtonAs("resume", resume, w.CarryOn) {
		r.view.setMenu(a, r.party, false)
	}
	v.withdrawButton(a, withdraw)
	l.hints(a, w)
}

// finish saves the race, with its replay, in the study's data and nowhere else.
func (r *visitRace) finish(a *app, v *visit) {
	report, index := <-r.reports, v.step().Race
	v.setAside(a, &patience{v.words})
	v.save(a, 0, func() error {
		return v.SaveRace(study.NewRaceRecord(v.Design, v.Number, index, report, r.frameMS, r.seen.OnScreen))
	}, func() {
		v.turn(a, 1)()
		a.nextDeaf = afterRaceDeaf
	})
	v.endRace(a)
}

// patience stands between a race and the pages on either side.
type patience struct{ words *study.Words }

func (p *patience) update(a *app) {
	l := newLeaf(a)
	l.text(l.body, p.words.PleaseWait, paint.Bright)
}

// namedIn returns the entrants under the study's own names for them.
func namedIn(w *study.Words, frame *client.Frame) []game.Entrant {
	entrants := slices.Clone(frame.Entrants)
	for i := range entrants {
		if entrants[i].Name = fill(w.Rival, "number", i+1); slices.Contains(frame.Mine, i) {
			entrants[i].Name = w.You
		}
	}
	return entrants
}

func raceLabels(w *study.Words) hud.Labels {
	return hud.Labels{
		Position: w.Position, Lap: w.Lap, Race: w.Time, Last: w.LastLap, Best: w.BestLap, Speed: w.SpeedUnit,
		GetReady: w.GetReady, Go: w.Go, WrongWay: w.WrongWay, FinalLap: w.FinalLap,
		DriveKeys: "← ↑ ↓ →", Drive: w.Drive, Rescue: w.Rescue, BackOnRoad: w.Rescue, Pause: w.Pause,
		Finished: func(int) string { return w.Finished },
		EndsIn:   func(seconds int) string { return fill(w.EndsIn, "seconds", seconds) },
	}
}
