package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/screens/replays"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// onResults puts the player on the results of a crowded race, as the lobby's leader.
func onResults(p *player) *uitest.Stub {
	s := p.InRace()
	s.Says.Lobby.Tracks = nil
	for _, track := range tracks.Builtins() {
		s.Says.Lobby.Tracks = append(s.Says.Lobby.Tracks, track.Name)
	}
	s.EndRace()
	s.Says.Last.Result.StateHash = "the race"
	s.Tally()
	p.Wait(shell.IgnoreAfterRace + 2*uitest.FrameTime)
	return s
}

func TestTheEveningsScreensClipNothing(t *testing.T) {
	p := newPlayer(t, Options{})
	s := onResults(p)
	p.CheckLayout("results with the room", "Parkland Race, 3 laps")
	s.Says.Lobby.Ballot = []string{"aerodrome", "speedway", "headland"}
	s.Says.Lobby.Players[0].Vote = 2
	for i := 10; i < wire.MaxPlayers; i++ {
		s.Says.Lobby.Players[i].Vote = 1
	}
	p.CheckLayout("results with a vote", "70 votes")
	s.Championship(1)
	p.Press(widget.Back)
	p.CheckLayout("standings with a vote", "70 votes")
	s.Says.Lobby.Championship = nil
	p.CheckLayout("a lobby with a tally and a vote", "2488")
	p.Click("Championship or vote ›")
	p.CheckLayout("the page of tracks, with a vote", "by lot")
	s.Says.Lobby.Ballot, s.Says.Lobby.Choice.Rounds = nil, wire.MaxRounds
	p.CheckLayout("the page of tracks", "Race 6")
	p.Press(widget.Back)
	for i := range wire.MaxSeats - 1 {
		s.Says.Lobby.Players[0].Others[i].Name = uitest.LongName
	}
	p.Wait(uitest.FrameTime)
	p.Click("Split screen: 4 players")
	p.CheckLayout("split screen", "P4’s car")
	p.Press(widget.Back)
	s.Says.Lobby.Solo = true
	p.CheckLayout("a full solo lobby", "Arrow keys")
}

func TestAGuestIsToldHowTheModeIsWon(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.Crowd()
	s.Says.Lobby.You++
	for mode, words := range map[game.RaceMode]string{game.Elimination: "drops out", game.HotLap: "best lap wins", game.Teams: "Red against blue"} {
		s.Says.Lobby.Choice.Mode = mode
		p.CheckLayout("a guest's lobby", words)
	}
}

func TestTheRoomFollowsAPlayerOntoTheResults(t *testing.T) {
	p := newPlayer(t, Options{})
	s := onResults(p)
	s.Say(wire.ChatLine{Player: 2, From: wire.Profile{Name: "Bo"}, Text: "one more?"})
	s.Says.Lobby.Choice.Track = "canyon"
	if p.Wait(uitest.FrameTime); !p.Sees("one more?") || !p.Sees("Canyon") || !s.OnResults {
		t.Fatalf("after asking %s, the results read: %s", s.Asked(), p.Text())
	}
	s.Says.Lobby.Ballot = []string{"summit", "speedway"}
	p.Wait(uitest.FrameTime)
	if p.Click("Speedway"); p.Form.Focused() != "race again" {
		t.Errorf("after a vote, Enter would press %q", p.Form.Focused())
	}
	p.Click("Say something")
	p.Write("yes")
	p.Click("Lobby")
	p.Click("yes")
	p.Press(widget.Accept)
	if s.Asked() != `[{"vote":"speedway"} {"chat":"yes"}]` || s.OnResults {
		t.Errorf("asked %s", s.Asked())
	}
}

func TestAPlayerWhoHasWalkedAwayIsNotEnteredForEver(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.Crowd()
	for race, drives := range []bool{false, true, false, false} {
		s.StartRace(p.Launcher.Race.Course)
		if drives {
			s.Shows.Cars[s.Shows.Mine[0]].Input.Throttle = game.FullPedal
		}
		p.Wait(2 * uitest.FrameTime)
		s.EndRace()
		p.Wait(2 * uitest.FrameTime)
		if s.OnResults != (race < 3) || p.Sees("sat out two races") == s.OnResults {
			t.Errorf("after race %d, entered: %t, reading: %s", race+1, s.OnResults, p.Text())
		}
	}
}

func TestAGuestWatchesAndDeletesTheReplayFromTheResults(t *testing.T) {
	home := t.TempDir()
	saved := func() int {
		files, _ := filepath.Glob(filepath.Join(home, "replays", "*.replay"))
		return len(files)
	}
	p := newPlayer(t, Options{Home: home})
	s := onResults(p)
	if fmt.Sprint(s.Fetched) != "[the race]" {
		t.Fatalf("it fetched %q", s.Fetched)
	}
	file := uitest.Recorded(3, "Car ").Encode()
	s.Says.Downloads = []client.Download{{Race: "the race", Size: 2 * len(file), Data: file}}
	p.Wait(uitest.FrameTime)
	p.Click("Fetching the replay: 50%")
	s.Says.Downloads[0].Size = len(file)
	p.Until("the replay", func() bool { _, watching := p.Screen().(*replays.Viewer); return watching && saved() == 1 })
	if !s.OnResults {
		t.Error("watching the replay would cost the next race")
	}
	p.Wait(uitest.FrameTime)
	p.Press(widget.Back)
	p.Click("Delete")
	if p.Wait(time.Second); saved() != 1 {
		t.Fatal("one press deleted it")
	}
	p.Press(widget.Accept)
	p.Until("the deletion", func() bool { return saved() == 0 && p.Sees("The replay is deleted.") })
}

func TestAReplayThatIsRefusedOrDamagedIsExplained(t *testing.T) {
	home := t.TempDir()
	p := newPlayer(t, Options{Home: home})
	s := onResults(p)
	s.Says.Downloads = []client.Download{{Race: "the race", Refusal: reason.ReplayTooLong}, {Race: "another", Size: 4, Data: []byte("junk")}}
	p.Awaits("too long to send")
	p.Awaits("not a Ghostline replay")
	if _, err := os.Stat(filepath.Join(home, "replays")); err == nil {
		t.Error("something was saved")
	}
}

func TestALatecomerReadsTheLastResultFromTheLobby(t *testing.T) {
	p := newPlayer(t, Options{})
	s := onResults(p)
	p.Click("Lobby")
	s.Says.Last = client.Outcome{}
	s.Says.Tally.Last.People[2].Player = s.Says.Lobby.You
	p.Click("Last: Parkland")
	if !p.Sees("You finished 3rd") {
		t.Error(p.Text())
	}
}

func TestANewNameIsSentOnceAndRemembered(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.Crowd()
	s.Says.Lobby.Players[0].Name = "Ad"
	p.Wait(uitest.FrameTime)
	p.Form.Focus("name 0")
	p.Press(widget.End)
	for _, letter := range "a L" {
		p.Write(string(letter))
		p.Wait(time.Second / 4)
	}
	p.Press(widget.Accept)
	if s.Asked() != `[{"profile":{"name":"Ada L","colour":0}}]` || p.Settings.Name != "Ada L" {
		t.Errorf("asked %s, and remembers %q", s.Asked(), p.Settings.Name)
	}
}

func TestANewcomerJustTypesTheirNameAndThenTheirChat(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.Crowd()
	s.Says.Lobby.Players[0].Name = "Player 3"
	p.Wait(2 * uitest.FrameTime)
	p.Write("Cy")
	p.Click("I’m ready")
	s.Says.Lobby.Players[0].Name = "Cy"
	p.Write("hello")
	p.Press(widget.Accept)
	if s.Asked() != `[{"profile":{"name":"Cy","colour":0}} {"ready":true} {"chat":"hello"}]` {
		t.Errorf("asked %s", s.Asked())
	}
}

func TestShufflingGivesEveryRoundAnotherTrack(t *testing.T) {
	p := newPlayer(t, Options{})
	s := onResults(p)
	s.Says.Lobby.Choice.Rounds = wire.MaxRounds
	p.Click("Lobby")
	p.Click("Championship or vote ›")
	p.Click("Shuffle")
	p.Press(widget.Back)
	rounds := []string{s.Says.Lobby.Choice.Track}
	for _, r := range s.Requests {
		if r.Choose != nil {
			rounds[0] = r.Choose.Track
		} else if r.Later != nil {
			rounds = append(rounds[:1], r.Later[:]...)
		}
	}
	slices.Sort(rounds)
	if len(slices.Compact(rounds)) != wire.MaxRounds || rounds[0] == "" {
		t.Errorf("asked %s", s.Asked())
	}
}

func TestHornsAndMessagesReachARaceUnlessTheirPlayerIsMuted(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.InRace()
	s.Says.Lobby.Players[1].Name = "Bo"
	speak := func(text string) (horns []int) {
		s.Say(wire.ChatLine{Player: 2, From: wire.Profile{Name: "Bo"}, Text: text})
		s.Says.Horns, s.Says.HornCount = []wire.Horn{{Player: 2, Car: 7}}, s.Says.HornCount+1
		p.Wait(uitest.FrameTime)
		return p.Heard().Horns
	}
	if horns := speak("Sorry!"); fmt.Sprint(horns) != "[7]" || !p.Sees("Bo: Sorry!") {
		t.Errorf("heard %v, and read: %s", horns, p.Text())
	}
	p.Hold(device.State{Horn: true}, time.Second)
	p.Frame(device.State{Input: widget.Input{Digit: 3}})
	if s.Asked() != `[{"horn":0} {"horn":0} {"chat":"Coming through!"}]` {
		t.Errorf("asked %s", s.Asked())
	}
	p.Press(widget.Back)
	p.Click("Mute, kick or ban")
	p.Click("Bo")
	p.Click("Mute")
	p.Click("Back")
	p.Click("Resume")
	if horns := speak("Again"); len(horns) > 0 || p.Sees("Again") {
		t.Errorf("heard %v, and read: %s", horns, p.Text())
	}
}

func TestOneKeySkipsTheWaitOrEntersAWatcherInTheNextRace(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.InRace()
	p.Press(widget.Accept)
	s.Says.Lobby.Wait = wire.WaitingForBots
	p.Press(widget.Accept) // it may have been meant for the car
	if len(s.Requests) > 0 {
		t.Fatalf("asked %s", s.Asked())
	}
	p.Wait(shell.IgnoreAfterRace)
	p.Press(widget.Accept)
	s.Says.Lobby.Wait = wire.NoWait
	s.StartRace(p.Launcher.Race.Course)
	s.Shows.Mine = nil
	p.Awaits("This race began without you")
	p.Press(widget.Accept)
	if s.Asked() != `[{"skip":true} {"ready":true}]` {
		t.Errorf("asked %s", s.Asked())
	}
}
