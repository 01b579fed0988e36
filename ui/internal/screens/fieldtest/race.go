package fieldtest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/lab/study"
	"ghostline/net/client"
	"ghostline/net/wire"
	serverrace "ghostline/server/race"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/visibility"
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
	game    *play.Game
	reports chan serverrace.Report
	began   time.Duration
	asked   bool // the server has been told to start

	view     *race.Screen // nil until the race appears
	entrants []game.Entrant
	seen     visibility.Log
	frameMS  []float32
}

// startRace sets the rivals' paces first if they are not set, so that no crash can fall between warm-up and paces.
func (v *visit) startRace(win *shell.Window) {
	r := &visitRace{reports: make(chan serverrace.Report, 1)}
	index := v.step().Race
	world := v.world
	var rules serverrace.Settings
	open := v.laptop.Start(win, launch.Own{
		Fixed: true, Profile: wire.Profile{Name: participantName},
		Adjust: func(s *serverrace.Settings) { *s = rules },
		OnResult: func(report serverrace.Report) {
			select {
			case r.reports <- report:
			default: // only a stranger on this machine could have begun a second race
			}
		},
	})
	v.opening = r
	win.Jobs.Start(shell.Job{Kind: shell.Blocking, Work: func(ctx context.Context) (err error) {
		if rules, err = v.RaceSettings(ctx, index); err != nil {
			return err
		}
		if world == nil {
			world = scene.NewWorld(rules.Course)
		}
		r.game, err = open(ctx)
		return err
	}, Then: func(err error) {
		v.world, v.opening = world, nil
		if err != nil {
			v.raceFailed(win, err)
			return
		}
		v.race, r.began = r, win.Now
		win.Refocus("")
	}})
}

func (v *visit) raceFailed(win *shell.Window, cause error) {
	v.endRace(win)
	v.setAside(win, &failurePage{v, v.words.RaceFailed, cause, func() { v.setAside(win, nil) }})
}

func (v *visit) endRace(win *shell.Window) {
	for _, r := range []*visitRace{v.race, v.opening} {
		if r != nil {
			win.Jobs.Queue(func() {
				if r.game != nil {
					r.game.Close()
				}
			})
		}
	}
	v.race, v.opening = nil, nil
}

func (r *visitRace) Update(win *shell.Window, v *visit) {
	g := r.game
	g.Status = g.Session.Status()
	switch {
	case len(r.reports) > 0:
		r.finish(win, v)
	case g.Status.Phase == client.Closed:
		v.raceFailed(win, errors.New(play.Explain(g.Status.Err)))
	case r.view == nil && win.Now-r.began > startsWithin:
		v.raceFailed(win, errors.New("the race did not start"))
	case g.Status.Phase == client.InLobby && !r.asked:
		r.asked = true
		g.SetReady(true)
	case g.Status.Phase == client.InRace && g.Session.Frame(&g.Frame) && r.view == nil:
		r.view = race.New(g, v.world, raceLabels(v.words))
		r.view.Blind = true
		r.entrants = namedIn(v.words, &g.Frame)
	}
	if r.view == nil || v.race == nil {
		(&pleaseWait{v.words}).Update(win)
		return
	}
	r.show(win, v)
}

func (r *visitRace) show(win *shell.Window, v *visit) {
	frame := r.game.Frame
	frame.Ghosts, frame.Entrants = nil, r.entrants
	r.view.Steer(win)
	r.view.SetScene(win, &frame)
	if r.view.MenuOpen {
		r.pauseMenu(win, v)
		return
	}
	r.seen.Observe(&frame, v.world, &r.view.Scene.Camera, win.Size)
	r.frameMS = append(r.frameMS, float32(win.Elapsed.Seconds()*1000))
	view := hud.View{Frame: &frame, Car: r.view.Followed, Pad: win.Form.OnPad(), Blind: true, Keys: hud.Keys{Rescue: win.RescueKey(0, 1)}}
	r.view.Draw(win, &view)
}

// pauseMenu offers no way to start again, which would let a participant drive until they liked the result.
func (r *visitRace) pauseMenu(win *shell.Window, v *visit) {
	f, w := &win.Form, v.words
	panel := f.Bounds.Centred(640, 400)
	f.Box(panel, page.PanelRadius, paint.Panel)
	l := &visitPage{f: f, body: panel.Inset(largeMargin, 18)}
	l.foot = l.body.CutBottom(22, 14)
	withdraw, resume := l.body.CutBottom(widget.Height, page.Gap), l.body.CutBottom(largeButton, page.Gap)
	l.lead(64, w.Paused)
	rescueKey := win.RescueKey(0, 1)
	l.text(l.body, strings.ReplaceAll(w.PausedText, "{key}", rescueKey), paint.Bright)
	if f.Button("resume", resume, w.CarryOn) {
		r.view.SetMenu(win, false)
	}
	v.withdrawButton(win, withdraw)
	l.hints(win, w)
}

// finish saves the race, with its replay, in the study's data and nowhere else.
func (r *visitRace) finish(win *shell.Window, v *visit) {
	report, index := <-r.reports, v.step().Race
	v.setAside(win, &pleaseWait{v.words})
	v.save(win, 0, func() error {
		return v.SaveRace(study.NewRaceRecord(v.Design, v.Number, index, report, r.frameMS, r.seen.OnScreen))
	}, func() {
		v.open(v.at + 1)
		win.RefocusAfterRace()
	})
	v.endRace(win)
}

// pleaseWait stands between a race and the pages on either side.
type pleaseWait struct{ words *study.Words }

func (p *pleaseWait) Update(win *shell.Window) {
	l := newVisitPage(win)
	l.text(l.body, p.words.PleaseWait, paint.Bright)
}

// namedIn returns the entrants under the study's own names for them.
func namedIn(w *study.Words, frame *client.Frame) []game.Entrant {
	entrants := slices.Clone(frame.Entrants)
	for i := range entrants {
		entrants[i].Name = fill(w.Rival, "number", i+1)
		if slices.Contains(frame.Mine, i) {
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
