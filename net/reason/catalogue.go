package reason

import (
	"fmt"

	"ghostline/internal/timetext"
)

// Goodbyes after which a player's game looks for the race elsewhere, or a server keeps the player's place.
var (
	HandedOver   = plain("handed_over", "the host has left")
	ShuttingDown = plain("shutting_down", "the server is shutting down")
	RoomFailed   = plain("room_failed", "a fault has ended the room")
	Moved        = plain("moved", "moved") // the player has found the game on another connection
)

// Goodbyes of the transport itself.
var (
	Backlog    = plain("backlog", "the connection could not keep up: move to a faster network, then join again")
	TooLarge   = plain("too_large", "a message was over the size limit: check that both sides run the same version")
	Stalled    = plain("stalled", "the connection stalled, as small packets arrive but larger ones do not: check the network's MTU, or try without a VPN")
	PortClosed = plain("port_closed", "the host has shut down")
)

// Other goodbyes.
var (
	Leaving     = plain("leaving", "left")
	GameClosed  = plain("game_closed", "the host closed the game")
	LastRace    = plain("last_race", "the server has run its last race")
	Full        = plain("full", "the game is full: try again when someone has left")
	Kicked      = plain("kicked", "the lobby's leader has removed you from this game")
	Banned      = plain("banned", "the lobby's leader has banned you from this game")
	Blocked     = plain("blocked", "this server's operator has banned your address")
	Replaced    = plain("replaced", "your game has joined again on another connection")
	NeverJoined = plain("never_joined", "your game never asked to join")
	Idle        = plain("idle", "nothing was asked for two minutes")
	Flood       = plain("flood", "your game sent too many requests")
	BadProof    = plain("bad_proof", "your game could not prove which player it is")
	OnlyBackup  = plain("only_backup", "that machine only stands by for a game: join the host")

	BackupUnreachable = plain("backup_unreachable", "the host has left, and your machine cannot reach the player who takes over")
	AnotherGame       = plain("another_game", "the game that you were in has ended")
	GuestReturns      = plain("guest_returns", "your guest is on the way back to your game")
)

// Why a server of many rooms lets a player into none.
var (
	NoSuchRoom     = with("no_such_room", "there is no room named %q here", name)
	RoomNotFound   = plain("room_not_found", "the server could not find the room")
	RoomNotPlaced  = plain("room_not_placed", "the fleet cannot find the room's server; try again in a moment")
	RoomNotOpened  = plain("room_not_opened", "the server could not open the room")
	NoMoreRooms    = plain("no_more_rooms", "the server can open no more rooms: join one, or try again later")
	OpenedTooMany  = plain("opened_too_many", "too many of the rooms in use were opened by you, or from your address: join one instead")
	Uninvited      = plain("uninvited", "that room is for the players of a quick match: ask for one")
	TicketForged   = plain("ticket_forged", "the ticket is not for this player, room and server")
	TicketExpired  = plain("ticket_expired", "the ticket has expired")
	TicketUsed     = plain("ticket_used", "the ticket has been used")
	TooManyTickets = plain("too_many_tickets", "the server is taking too many tickets; try again in a moment")
)

// Why a question gets no answer.
var (
	Busy                = plain("busy", "the server is busy: try again in a moment")
	OneRoom             = plain("one_room", "this game has one room, and keeps no standings: join it instead")
	UnknownQuestion     = plain("unknown_question", "this server does not know that question")
	TooManyQuestions    = plain("too_many_questions", "too many questions: wait a moment")
	TooManyDownloads    = plain("too_many_downloads", "too many downloads: wait ten seconds")
	NoStandings         = plain("no_standings", "this server keeps no standings")
	StandingsUnreadable = plain("standings_unreadable", "the server cannot read its standings")
	NoReplay            = plain("no_replay", "that replay is not kept; only the best laps of each board keep theirs")
	ReplayTooLong       = plain("replay_too_long", "that replay is too long to send")
	NoQuickMatch        = plain("no_quick_match", "this server has no quick match: join a room instead")
	Unproved            = plain("unproved", "your game has not proved which player it is")
	MatchReplaced       = plain("match_replaced", "you have asked for another quick match")
	NoMatch             = plain("no_match", "no match could be made: try again")
	QueueFull           = plain("queue_full", "too many players are waiting for a match; try again in a moment")
	FleetFull           = plain("fleet_full", "every server is full; try again in a moment")
)

// Why the host of a study refuses a request.
var (
	UnknownCode  = plain("unknown_code", "no visit to this study has that code")
	TooManyCodes = plain("too_many_codes", "too many wrong codes have been tried: wait a minute")
	PersonsVisit = plain("persons_visit", "that visit is a person's, so a simulated driver may not go on with it")
	NoVisit      = plain("no_visit", "the host has no visit of yours: it may have been withdrawn")
	BadAnswer    = plain("bad_answer", "that is no answer to a page that you have reached")
	NotSaved     = plain("not_saved", "the host could not save it; the organiser can see why")
)

// What a room tells everyone in its chat.
var (
	PlayerJoined          = with("player_joined", "%s joined", name)
	PlayerBack            = with("player_back", "%s is back", name)
	PlayerLeft            = with("player_left", "%s left", name)
	PlayerLost            = with("player_lost", "%s lost the connection", name)
	PlayerRenamed         = withTwo("player_renamed", "%s is now called %s", by, name)
	TallyCleared          = with("tally_cleared", "%s cleared the tally", by)
	PlayerKicked          = withTwo("player_kicked", "%s removed %s", by, name)
	PlayerBanned          = withTwo("player_banned", "%s banned %s", by, name)
	PlayerUnbanned        = with("player_unbanned", "%s may join again", name)
	PlayerBlocked         = with("player_blocked", "%s was banned by the server's operator", name)
	RunsBots              = with("runs_bots", "%s's machine runs bots for the host", name)
	RaceAborted           = with("race_aborted", "%s aborted the race", by)
	RaceIdle              = with("race_idle", "The race ends in %d s unless a player drives on. Stuck? Use the rescue", count)
	RaceCalledOff         = plain("race_called_off", "The race is called off: nobody has been driving")
	ChampionshipAbandoned = with("championship_abandoned", "%s abandoned the championship", by)
	Champion              = withTwo("champion", "%s is the champion, with %d points", name, count)
	TookOver              = with("took_over", "%s has taken over as the host", name)
	DriverReplaced        = with("driver_replaced", "The bots' driver left with the host: they are %s now", name)
	TracksReplaced        = plain("tracks_replaced", "Some of the championship's tracks left with the host: others take their place")
	Draining              = plain("draining", "The server is shutting down after this race")
	ResultDelayed         = plain("result_delayed", "The server cannot save the result: it is trying again")
	ResultNotSaved        = plain("result_not_saved", "The server could not save the result: it may not count")
)

// What a player's own game says in the chat, when it has found a lost room's name on a new room.
var (
	ReopenedAfterLoss     = plain("reopened_after_loss", "The server was lost, so the room has opened afresh")
	ReopenedAfterShutdown = plain("reopened_after_shutdown", "The server shut down, so the room has opened afresh")
	ReopenedAfterFault    = plain("reopened_after_fault", "A fault ended the room, so it has opened afresh")
)

// Failures, whose cause a room tells its host alone.
var (
	RaceNotStarted  = plain("race_not_started", "Cannot start the race")
	RaceNotResumed  = plain("race_not_resumed", "The race could not go on as it was")
	TrackNotChanged = plain("track_not_changed", "Cannot change the track")
	BotStopped      = plain("bot_stopped", "A bot has stopped")
	GhostFailed     = plain("ghost_failed", "The ghost's model failed")
)

// What a room tells a player who does not get what they asked for.
var (
	ChatTooFast     = plain("chat_too_fast", "Not sent: wait a second between messages")
	GridFull        = plain("grid_full", "The grid is full: you watch this race")
	ReplayGone      = plain("replay_gone", "the host does not have that replay")
	TooManyLent     = with("too_many_lent", "One machine runs at most %d bots", limit)
	TooFewReady     = with("too_few_ready", "This server needs %d players to be ready", limit)
	TooManyBans     = with("too_many_bans", "There are %d bans already: lift one first", limit)
	AlreadyLeft     = plain("already_left", "That player has left already")
	SettingsLocked  = plain("settings_locked", "The settings are locked until the championship ends or is abandoned")
	RatedRace       = plain("rated_race", "This race is rated: you cannot end it for a player who is ahead of you")
	RacesFixed      = plain("races_fixed", "This room's races are set by its server")
	NoRemoving      = plain("no_removing", "Nobody can be sent away from this room")
	NoRemovingRacer = plain("no_removing_racer", "In this room, nobody can be sent away while they race")
	OthersRacing    = plain("others_racing", "In this room, you cannot end what others are racing for")
	OverRoomLimits  = withTwo("over_room_limits", "This room allows up to %d bots and %d laps", count, limit)
	OverRoomMinutes = with("over_room_minutes", "This room allows rounds of up to %d minutes", limit)
	JoinedRound     = with("joined_round", "%s has joined the round", name)
	NotOffered      = plain("not_offered", "this server does not offer that track or driver")
	BadLaps         = withTwo("bad_laps", "a race has 1 to %d laps, not %d", limit, count)
	BadBots         = withTwo("bad_bots", "a race cannot have %d bots; it holds up to %d cars", count, limit)
	BadRounds       = withTwo("bad_rounds", "a championship has 2 to %d rounds, not %d", limit, count)
	NoDamage        = plain("no_damage", "cannot race with damage")
	NoReverse       = plain("no_reverse", "cannot race this track in reverse")
	NoPitLane       = plain("no_pit_lane", "cannot race with damage: a street circuit or rally stage has no pit lane")

	failed = plain("failed", "the server could not do that")
)

// findings are the words of each check of fair play, by the name that package fair gives it.
var findings = map[string]string{
	"malformed": "sent %d unreadable or out-of-range inputs",
	"foreign":   "sent %d inputs for another player's car",
	"withheld":  "left out inputs %d times on a working link",
	"reactions": "steered faster than hands can for %d s",
	"clock":     "had a clock that ran fast for %d s",
	"one-way":   "fell silent %d times for equally long, while still hearing the server",
	"rewind":    "sent %d%% of inputs late and gained by it near rivals",
	"regular":   "left the ghost nearly all the time it may have, in %d evenly spaced gaps",
	"bends":     "dropped out in bends %d times, too often for chance",
	"rivals":    "dropped out beside rivals %d times, too often for chance",
}

// Finding returns what a player did to fail a check of fair play.
func Finding(check string, count int) string {
	if findings[check] == "" {
		return "failed a check"
	}
	return fmt.Sprintf(findings[check], count)
}

var flagged = define("flagged", func(r Reason) string {
	return fmt.Sprintf("Only you see this: %s %s. See the replay from %s.", r.Name, Finding(r.Check, r.Count), timetext.Seconds(r.Seconds))
})

// Flagged tells a host that a player has failed a check of fair play, so many seconds into the race.
func Flagged(player, check string, count, seconds int) Reason {
	return Reason{Code: flagged, Name: player, Check: check, Count: count, Seconds: seconds}
}
