package ui

import (
	"cmp"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/identity"
	"ghostline/server/race"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/screens/browser"
	cityui "ghostline/ui/internal/screens/city"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/screens/cups"
	"ghostline/ui/internal/screens/fieldtest"
	"ghostline/ui/internal/screens/ghostlab"
	"ghostline/ui/internal/screens/hosting"
	"ghostline/ui/internal/screens/menu"
	"ghostline/ui/internal/screens/replays"
	"ghostline/ui/internal/screens/studio"
	"ghostline/ui/internal/screens/studyguest"
	"ghostline/ui/internal/screens/timetrial"
	"ghostline/ui/internal/shell"
)

const (
	// championshipRounds is what the menu's championship begins with.
	championshipRounds = 3
	// streetLaps take about as long as a quick race's three.
	streetLaps = 2
)

// features is the parts of the window that outlive a screen. Only this file sees them all.
type features struct {
	shell     *shell.Shell
	win       *shell.Window
	launcher  *launch.Launcher
	browser   *browser.Browser
	fieldTest *fieldtest.Laptop
}

// open returns a window that is on its first screen.
func open(options Options) (*features, error) {
	s, err := shell.New(shell.Options{
		Home: options.Home, Name: options.Name, NoAudio: options.NoAudio, Quality: options.Quality, Unattended: options.Autopilot,
	})
	if err != nil {
		return nil, err
	}
	if options.Race.Course == nil {
		options.Race = race.DefaultSettings()
	}
	options.Race.Car = cmp.Or(options.Race.Car, game.MenuClass.Name) // the race flags name one, and nothing else does
	secret, unread := identity.Load(options.Home)
	s.Folder.Report(unread)

	s.Backdrop.Course = options.Race.Course
	f := &features{shell: s, win: &s.Window}
	f.launcher = &launch.Launcher{
		Connector: connect.New(s, options.Autopilot),
		Race:      options.Race, Guest: options.Guest, Autopilot: options.Autopilot, NoLending: options.NoLending,
		Secret: secret, KeyName: "window " + options.Name, Folder: s.Folder, Library: editor.Library(options.Home),
	}
	f.launcher.Connector.Watch = func(r *replay.Replay, from shell.Screen) shell.Screen { return replays.NewViewer(r, from) }
	f.browser = browser.New(s, f.launcher)
	f.fieldTest = fieldtest.New(s, f.launcher, studyguest.New(s, f.launcher.Connector))
	f.fieldTest.StudyFile, f.fieldTest.Participant = options.StudyFile, options.Participant
	s.Menu = func() shell.Screen { return f.menu() }

	first, err := f.firstScreen(options)
	if err != nil {
		return nil, cmp.Or(err, s.Close())
	}
	s.Show(first)
	return f, nil
}

func (f *features) firstScreen(options Options) (shell.Screen, error) {
	switch options.Start {
	case Play:
		return f.launcher.Play(f.win, launch.Own{Series: true}, connect.Plan{RaceAtOnce: true, Players: options.Players}), nil
	case Host:
		own := launch.Own{Hosted: true, Addr: options.Addr, Password: options.Password, Series: true}
		return f.launcher.Play(f.win, own, connect.Plan{}), nil
	case Join:
		remote := launch.Remote{Addr: options.Addr, Password: options.Password, Room: options.Guest.Room}
		return f.launcher.Connector.Connect(f.browser.Plan(f.win, remote)), nil
	case Visit:
		return f.fieldTest.Organiser(true), nil
	case HostStudy:
		return f.fieldTest.Host(options.Addr, options.Password), nil
	case Watch:
		return replays.NewViewer(options.Replay, f.replays()), nil
	case Edit:
		return studio.Open(f.launcher, options.Track)
	case City:
		return cityui.Open(options.City, options.CityMode, options.Autopilot)
	}
	return f.menu(), nil
}

func (f *features) menu() *menu.Screen { return menu.New(f.win, f.entries()) }

func (f *features) entries() menu.Entries {
	return menu.Entries{
		QuickRace:     f.solo(connect.Plan{}, nil),
		Championship:  f.solo(connect.Plan{}, func(s *race.Settings) { s.Rounds = championshipRounds }),
		StreetCircuit: f.solo(connect.Plan{}, onFreshTrack(lookup.Street)),
		RallyStage:    f.solo(connect.Plan{}, onFreshTrack(lookup.Rally)),
		SplitScreen:   f.solo(connect.Plan{Players: 2}, nil),
		TimeTrial:     func() shell.Screen { return timetrial.New(f.launcher) },
		Cups:          func() shell.Screen { return cups.New(f.win, f.launcher) },
		City:          cityui.New,
		GhostLab:      func() shell.Screen { return ghostlab.New(f.launcher.Race.Course) },
		Studio:        func() shell.Screen { return studio.New(f.launcher) },
		Import:        func(path string) shell.Screen { return studio.Import(f.launcher, path) },
		Host:          func() shell.Screen { return hosting.New(f.win, f.launcher) },
		Join:          func() shell.Screen { return f.browser.Joining(f.win) },
		Replays:       f.replays,
		FieldTest:     func() shell.Screen { return f.fieldTest.Organiser(false) },
	}
}

func (f *features) replays() shell.Screen { return replays.NewList(f.shell.Folder) }

// solo returns the menu's way into a solo lobby, whose race adjust may change.
func (f *features) solo(plan connect.Plan, adjust func(*race.Settings)) func() shell.Screen {
	return func() shell.Screen {
		plan.From = f.menu()
		return f.launcher.Play(f.win, launch.Own{Adjust: adjust}, plan)
	}
}

func onFreshTrack(kind lookup.Kind) func(*race.Settings) {
	return func(s *race.Settings) {
		s.Course, _ = catalogue.Course(kind.Name(catalogue.FreshNumber())) // each compiles, and the server refuses a race without a track
		s.Laps, s.Damage = streetLaps, false
		if kind == lookup.Rally {
			s.Car = game.Rally.Name
		}
	}
}
