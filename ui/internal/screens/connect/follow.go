package connect

import (
	"cmp"
	"reflect"
	"time"

	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/ui/internal/chat"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/lobby"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/screens/results"
	"ghostline/ui/internal/shell"
)

// How long the news of a lost host outlasts it, and how long that of a new one stays.
const reconnectingFor, movedFor = 300 * time.Millisecond, 4 * time.Second

// Connector holds the one game that a window is in.
type Connector struct {
	Autopilot bool
	// Scenery builds a race's world. Tests share theirs.
	Scenery func(*tracks.Course, art.Weather) *scene.World
	// EnterStudy takes a game whose server runs a study, which is then none of the connector's business.
	EnterStudy func(*shell.Window, *play.Game, Plan)
	// Watch is as in results.Deps.
	Watch  func(*replay.Replay, shell.Screen) shell.Screen
	Replay play.LastReplay

	Game        *play.Game // nil between games
	mode        Mode
	cup         Cup
	rooms       RoomList     // nil unless the game is one of a dedicated server's rooms
	chat        chat.Panel   // so that a line that is half written follows the player from screen to screen
	lobbyScreen shell.Screen // the newest
	presence    presence
	told
}

// told is how much of a game the player has been shown.
type told struct {
	races      int      // that have ended
	moves      int      // changes of host
	reopened   int      // new rooms
	relayed    int      // lines of chat
	downloaded []string // the races whose replays have come
	draining   bool     // the server has said that it is shutting down
}

// New returns a connector that follows its game in each of a shell's frames.
func New(s *shell.Shell, autopilot bool) *Connector {
	c := &Connector{Autopilot: autopilot, Scenery: keepingLast(scene.NewWorldIn)}
	c.Replay.Folder = s.Folder
	s.Attach(c)
	return c
}

// keepingLast spares a rematch the cost of building its scenery. It compares tracks, because a client compiles a new
// course for each race.
func keepingLast(build func(*tracks.Course, art.Weather) *scene.World) func(*tracks.Course, art.Weather) *scene.World {
	var track tracks.Track
	var builtIn art.Weather
	var world *scene.World
	return func(course *tracks.Course, weather art.Weather) *scene.World {
		if world == nil || weather != builtIn || !reflect.DeepEqual(track, course.Track) {
			track, builtIn = course.Track, weather
			world = build(course, weather)
		}
		return world
	}
}

// Enter takes a game that has given the player a place.
func (c *Connector) Enter(win *shell.Window, g *play.Game, plan Plan) {
	win.Settings.Address = cmp.Or(plan.Addr, win.Settings.Address)
	if g.Status.Script != nil {
		c.EnterStudy(win, g, plan)
		return
	}
	c.Game, c.mode, c.cup = g, plan.Mode, plan.Cup
	c.rooms, c.told = nil, told{}
	c.chat, c.presence = chat.NewPanel(), presence{}
	g.Replay, g.Cup = &c.Replay, plan.Cup != nil
	if plan.Rooms != nil {
		c.rooms = plan.Rooms(g.Status)
	}
	g.Title, g.Dedicated = plan.Title, c.rooms != nil
	if plan.Players > 1 {
		g.Request(wire.Request{Seating: &wire.Seating{Seats: plan.Players}})
	}
	if plan.Ready || plan.RaceAtOnce {
		g.SetReady(true)
	}
	if !plan.RaceAtOnce {
		win.Show(c.lobby(win))
	}
}

// Leave says goodbye to the game, if there is one. The caller says what to show next.
func (c *Connector) Leave(win *shell.Window) {
	if c.Game != nil {
		win.Jobs.Queue(c.Game.Close)
		c.Game = nil
	}
}

// Close leaves the game when the window closes.
func (c *Connector) Close(win *shell.Window) { c.Leave(win) }

// exit returns what a Leave button does: a dedicated server's room is left for the list of them.
func (c *Connector) exit(win *shell.Window) func() {
	return func() {
		c.Leave(win)
		showOrMenu(win, cmp.Or[shell.Screen](c.cup, c.rooms))
	}
}

func (c *Connector) lobby(win *shell.Window) shell.Screen {
	if c.cup != nil {
		return c.cup
	}
	deps := c.afterRace(win)
	c.lobbyScreen = lobby.New(lobby.Deps{
		Game: c.Game, Autopilot: c.Autopilot, Leave: deps.Leave, Chat: &c.chat,
		LastRace:  func() shell.Screen { return results.Reopen(deps, win.Now) },
		Standings: func() shell.Screen { return results.NewStandings(deps, win.Now) },
	})
	return c.lobbyScreen
}

func (c *Connector) afterRace(win *shell.Window) results.Deps {
	return results.Deps{
		Game: c.Game, Autopilot: c.Autopilot, Leave: c.exit(win), Chat: &c.chat, Watch: c.Watch,
		Lobby: func() shell.Screen { return c.lobby(win) },
	}
}

// Update samples the session, and changes the screen when the game has moved on.
func (c *Connector) Update(win *shell.Window) {
	g := c.Game
	if g == nil {
		return
	}
	g.Status = g.Session.Status()
	c.followHost(win)
	c.relay(win)
	c.followRoom(win)
	c.keepReplays(win)
	win.SlimToast = g.Status.Phase == client.InRace
	win.KeepAwake = g.Hosting() && !g.Status.Lobby.Solo || g.Status.Phase == client.InRace && !g.Frame.Paused
	switch {
	case g.Status.Phase == client.Closed && !c.lingers(win):
		title, text := c.parting()
		c.Leave(win)
		win.Interrupt(&message{title, text, c.rooms})
	case g.Status.Phase == client.InRace:
		c.races = g.Status.Races
		if g.Session.Frame(&g.Frame) && g.Frame.Race != g.Race {
			g.Race, g.Restarting = g.Frame.Race, false
			c.presence.raceBegan(g)
			win.Show(c.raceScreen(win))
		}
	case g.Status.Races != c.races && !g.Restarting && !c.runsOut(win):
		c.races = g.Status.Races
		c.raceEnded(win)
	}
	if c.Game != nil && c.mode == nil && !g.Status.Lobby.Solo {
		c.presence.update(g, win.Screen() == c.lobbyScreen, win.Now)
	}
}

func (c *Connector) raceScreen(win *shell.Window) shell.Screen {
	if c.mode != nil {
		return c.mode.Race(win, c.Game)
	}
	r := race.New(c.Game, c.Scenery(c.Game.Race.Course, art.WeatherOf(c.Game.Race)), hud.English())
	r.Leave = c.exit(win)
	return r
}

// runsOut reports whether a race that has ended is still showing the player's finish.
func (c *Connector) runsOut(win *shell.Window) bool {
	shown, racing := win.Screen().(*race.Screen)
	return racing && c.mode == nil && c.hasUnseenResult() && shown.RunOut()
}

func (c *Connector) raceEnded(win *shell.Window) {
	switch status := &c.Game.Status; {
	case c.mode != nil:
		win.Interrupt(c.mode.Ended(win, c.Game))
	case status.Last.Result != nil:
		if c.cup != nil {
			c.cup.Raced(win, c.Game)
		}
		if !c.Game.Hosting() { // or else its own server keeps it, however long it is
			c.Game.FetchReplay(status.Last.Result.StateHash)
		}
		win.Interrupt(results.New(c.afterRace(win), win.Now))
	case status.Lobby.Solo: // only the player can have aborted it
		win.Show(c.lobby(win))
	default:
		win.Interrupt(c.lobby(win))
	}
}

// followHost tells the player when the host is lost, and when another has taken over. A race's display has its own
// word for the first.
func (c *Connector) followHost(win *shell.Window) {
	g, status := c.Game, &c.Game.Status
	if status.Reconnecting && status.Phase == client.InLobby {
		news := "No word from the host. Reconnecting…"
		if c.draining {
			news = "The server has shut down. Looking for the room again…"
		} else if g.Dedicated {
			news = "No word from the server. Reconnecting…"
		}
		win.Notify(news, reconnectingFor)
	}
	if status.Moves == c.moves {
		return
	}
	c.moves = status.Moves
	if g.Server != nil { // the others have moved on without it
		win.Jobs.Queue(g.Server.Close)
	}
	g.Server, g.Addresses = nil, []string{status.Server.String()}
	news := "The host has gone, and another player has taken over."
	switch {
	case status.Hosting.IsValid():
		_, g.Addresses = play.OwnAddresses(status.Hosting, discovery.LocalAddresses)
		news = "The host has gone. You are the host now."
	case status.Returned:
		news = "The host is back, and you have rejoined their game."
	}
	win.Notify(news, movedFor)
}

// followRoom keeps up with a dedicated server's room that has been lost and has opened again, perhaps on another server.
func (c *Connector) followRoom(win *shell.Window) {
	status := &c.Game.Status
	if c.rooms == nil || status.Reopened == c.reopened {
		return
	}
	c.reopened, c.draining = status.Reopened, false
	c.rooms.MovedTo(status.Server.String()) // the one that was browsed may be gone
	news := page.Sentence(status.Why.Error())
	_, racing := win.Screen().(*race.Screen)
	if !showsResults(win) && !c.hasUnseenResult() {
		c.races = status.Races
		if racing {
			news += " The race that was under way does not count."
		}
		win.Interrupt(c.lobby(win))
	}
	win.Notify(news, shell.NoticeFor)
}

// relay shows a dedicated server's newest word to a player who cannot see the chat: that it is shutting down, or its answer to
// what a leader has asked in a race's menu.
func (c *Connector) relay(win *shell.Window) {
	status := &c.Game.Status
	unseen := client.Since(status.Chat, status.ChatCount, c.relayed)
	c.relayed = status.ChatCount
	if c.rooms == nil {
		return
	}
	shown, racing := win.Screen().(*race.Screen)
	for _, line := range unseen {
		if line.Event.IsZero() {
			continue
		}
		draining := line.Event == reason.Draining
		c.draining = c.draining || draining
		if draining || racing && shown.MenuOpen {
			win.Notify(page.Sentence(line.String()), shell.NoticeFor)
		}
	}
}

func (c *Connector) hasUnseenResult() bool {
	return c.Game.Status.Races != c.races && c.Game.Status.Last.Result != nil
}

// showsResults reports whether the results are on the screen, and will be in the next frame.
func showsResults(win *shell.Window) bool {
	_, is := win.Screen().(*results.Screen)
	return is
}

// lingers lets the player read the last results of a server that has closed as its last race ended.
func (c *Connector) lingers(win *shell.Window) bool {
	if c.rooms == nil || !c.hasUnseenResult() && !showsResults(win) {
		return false
	}
	_, text := c.parting()
	win.Notify(text, reconnectingFor)
	return true
}

// parting says why the game is over.
func (c *Connector) parting() (title, text string) {
	switch {
	case c.rooms == nil:
	case play.IsClosing(c.Game.Status.Err):
		return "Server closed", "The server has shut down. Try it again later."
	case play.IsSilence(c.Game.Status.Err):
		return "Server lost", "The server has stopped answering, and no other has taken over the room."
	}
	return "Disconnected", play.Explain(c.Game.Status.Err)
}
