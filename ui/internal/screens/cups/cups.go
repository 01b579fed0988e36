// Package cups is the screen on which a player chooses a solo cup, and sees their trophies. The races, results and
// standings are those of any championship.
package cups

import (
	"context"
	"fmt"
	"slices"

	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/cup"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// Screen lists the cups. While one is under way, it stands in for the lobby.
type Screen struct {
	launcher *launch.Launcher
	store    cup.Store
	cups     []cup.Cup
	tracks   catalogue.Catalogue

	trophies   cup.Trophies
	list       widget.List
	chosen     *cup.Cup
	difficulty cup.Difficulty
	problem    string
}

// New returns the screen, and begins to read the trophies.
func New(win *shell.Window, launcher *launch.Launcher) *Screen {
	s := &Screen{
		launcher: launcher, store: cup.Store{Folder: launcher.Folder.Path(), Notify: launcher.Folder.Report},
		cups: cup.All(), tracks: catalogue.Catalogue{}, list: widget.List{ID: "cups", Pickable: true},
	}
	s.chosen = &s.cups[0]
	var stored cup.Trophies
	win.Jobs.Start(shell.Job{Kind: shell.Queued, Work: func(context.Context) (err error) {
		stored, err = s.store.Load()
		return err
	}, Then: func(err error) {
		s.trophies = s.trophies.With(stored...)
		if err != nil {
			s.Failed(err)
		}
	}})
	return s
}

// Failed says why a cup could not be started, or the trophies not be read.
func (s *Screen) Failed(err error) { s.problem = page.Sentence(err.Error()) }

// underWay returns the game of a cup that has rounds left, or nil. It leaves one that is over.
func (s *Screen) underWay(win *shell.Window) *play.Game {
	connector := s.launcher.Connector
	if g := connector.Game; g != nil && g.Status.Lobby.Championship.Running() {
		return g
	}
	connector.Leave(win)
	return nil
}

func (s *Screen) start(win *shell.Window) {
	chosen, difficulty := s.chosen, s.difficulty
	own := launch.Own{Later: chosen.Later(), Adjust: func(settings *race.Settings) { *settings = chosen.Settings(difficulty) }}
	win.Show(s.launcher.Play(win, own, connect.Plan{From: s, Cup: s, RaceAtOnce: true}))
}

// Raced gives the player their trophy, if that was the last round and they have won one.
func (s *Screen) Raced(win *shell.Window, g *play.Game) {
	room := &g.Status.Lobby
	if room.Championship == nil || room.Championship.Running() {
		return
	}
	standings := room.Championship.Standings
	mine := slices.IndexFunc(standings, func(who wire.Standing) bool { return who.Player == room.You })
	if mine < 0 || mine >= cup.Places || s.launcher.Autopilot {
		return
	}
	won := cup.Trophy{Cup: s.chosen.ID, Difficulty: s.difficulty.String(), Place: mine + 1, Points: standings[mine].Points}
	s.trophies = s.trophies.With(won)
	win.Notify(fmt.Sprintf("You have won %s in the %s, on %v.", metalOf(won.Place), s.chosen.Name, s.difficulty), shell.NoticeFor)
	all := s.trophies // with any that could not be saved before
	win.Jobs.Queue(func() {
		if err := s.store.Save(all); err != nil {
			s.launcher.Folder.Report(fmt.Errorf("could not save the trophy: %w", err))
		}
	})
}

func metalOf(place int) string { return [cup.Places]string{"gold", "silver", "bronze"}[place-1] }
