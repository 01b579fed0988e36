package session

import (
	"errors"
	"testing"

	"ghostline/net/identity"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

func TestARestartedGameGetsPastStrangersWrongPasswords(t *testing.T) {
	addr := newMockServer(t, "right", func(*mockServer, transport.ConnID, wire.Request) {}).Addr().String()
	connect := func(who, password string) error {
		s, err := Connect(t.Context(), addr, password, Config{Signer: identity.Secret{}.Signer(who)})
		if err == nil {
			s.Close()
		}
		return err
	}
	if err := connect("Ann", "right"); err != nil {
		t.Fatal(err)
	}
	err := transport.ErrWrongPassword
	for guesses := 0; errors.Is(err, transport.ErrWrongPassword) && guesses < 100; guesses++ {
		err = connect("stranger", "wrong")
	}
	if !errors.Is(err, transport.ErrGuesses) {
		t.Fatalf("the stranger's last guess gave %v", err)
	}
	if err := connect("Ann", "right"); err != nil {
		t.Error(err)
	}
}
