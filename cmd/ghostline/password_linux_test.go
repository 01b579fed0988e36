package main

import (
	"errors"
	"net/netip"
	"testing"

	"ghostline/net/client"
	"ghostline/net/identity"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
)

// keepGuessing tries wrong passwords until the test ends. It returns once the server judges no more of them.
func keepGuessing(t *testing.T, addr netip.AddrPort) {
	guess := func() error {
		_, err := transport.Dial(t.Context(), addr.String(), transport.DialConfig{Versions: wire.Versions(), Password: "wrong"})
		return err
	}
	await(t, "the limit on guesses", func() bool { return errors.Is(guess(), transport.ErrGuesses) })
	go func() {
		for t.Context().Err() == nil {
			_ = guess()
		}
	}()
}

func TestStrangersGuessesKeepNobodyFromRejoiningOrFollowingTheGame(t *testing.T) {
	t.Parallel()
	config := room.Config{Settings: race.DefaultSettings(), Policy: room.Hosted(), HostKey: "a"}
	hosted, err := server.Host("127.0.0.1:0", lanPassword, config)
	check(t, err)
	defer hosted.Close()
	backups := make(chan netip.AddrPort, 8)
	standBy := func(local bool) (session.Standby, error) {
		standby, err := server.StandBy(lanPassword, config)(local)
		if err == nil {
			backups <- standby.Addr()
		}
		return standby, err
	}
	join := func(name string) *session.Session {
		t.Helper()
		player, err := session.Connect(t.Context(), hosted.Addr().String(), lanPassword, session.Config{
			Join: wire.Join{Key: name}, Signer: identity.Secret{}.Signer(name), StandBy: standBy,
		})
		check(t, err)
		t.Cleanup(player.Close)
		await(t, "the lobby", func() bool { return player.Status().Phase != client.Joining })
		return player
	}
	host, backup := join("a"), join("b")
	join("c").Close()
	keepGuessing(t, hosted.Addr())
	restarted := join("c")

	await(t, "a backup", func() bool { s := host.Status(); return len(s.Lobby.Players) == 3 && s.Backup != 0 })
	keepGuessing(t, <-backups)
	hosted.Close()
	for _, player := range []*session.Session{host, backup, restarted} {
		await(t, "the hand-over", func() bool { s := player.Status(); return s.Moves > 0 || s.Err != nil })
		check(t, player.Status().Err)
	}
}
