package transport

import (
	"errors"
	"net/netip"
	"testing"
	"time"
)

func credentials(secret string) DialConfig {
	return DialConfig{Password: "right", Secret: []byte(secret)}
}

func (r *offlineListener) mustDial(t *testing.T, from netip.AddrPort, cfg DialConfig) {
	t.Helper()
	if p, err := r.dialWith(from, cfg); err != nil || !p.accepted {
		t.Fatalf("%s was kept out: %v", cfg.Secret, err)
	}
}

func TestStrangersGuessesDoNotKeepOutAPlayerWhoRejoins(t *testing.T) {
	home := machine(1)
	for name, stranger := range map[string]func(int) netip.AddrPort{
		"at the player's address": func(int) netip.AddrPort { return home },
		"at many addresses":       func(i int) netip.AddrPort { return machine(100 + i) },
	} {
		r := newOfflineListener(ListenConfig{Password: "right"})
		r.mustDial(t, home, credentials("ann"))
		checked := 0
		for i := range 2 * handshakesPerSecond { // which uses up the handshakes too
			if errors.Is(r.guess(stranger(i)), ErrWrongPassword) {
				checked++
			}
		}
		if _, err := r.dialWith(home, credentials("bob")); err == nil || checked > guessesPerMinute {
			t.Errorf("with strangers %s, %d guesses were checked, and a newcomer's gave %v", name, checked, err)
		}
		r.mustDial(t, home, credentials("ann"))
		r.mustDial(t, machine(2), credentials("ann"))
	}
}

func TestStrangersElsewhereDoNotKeepOutTheHostsOwnMachine(t *testing.T) {
	r := newOfflineListener(ListenConfig{Password: "right"})
	for i := range guessesPerMinute + 20 {
		_ = r.guess(machine(i))
	}
	own := netip.AddrPortFrom(loopback4(), 1)
	r.mustDial(t, own, credentials("ann"))
	for range addressGuessesPerMinute {
		wantError(t, r.guess(own), ErrWrongPassword)
	}
	wantError(t, r.guess(own), ErrGuesses)
}

func TestAKnownPlayersGuessesAreLimitedToo(t *testing.T) {
	r := newOfflineListener(ListenConfig{Password: "right"})
	r.mustDial(t, machine(1), credentials("ann"))
	wrong := DialConfig{Password: "wrong", Secret: []byte("ann")}
	for i := range addressGuessesPerMinute {
		_, err := r.dialWith(machine(i), wrong)
		wantError(t, err, ErrWrongPassword)
	}
	_, err := r.dialWith(machine(99), wrong)
	wantError(t, err, ErrGuesses)
}

func TestOnlyTheRightPasswordMakesAPlayerKnownAndNoClaimCanBeCopied(t *testing.T) {
	r := newOfflineListener(ListenConfig{Password: "right"})
	_, _ = r.dialWith(machine(1), DialConfig{Password: "wrong", Secret: []byte("eve")})
	r.mustDial(t, machine(1), credentials("ann"))
	key := newRejoinKey([]byte("ann"), machine(0))
	claim := key.claim([]byte("one cookie"))
	known := r.admission.known
	if len(known) != 1 || known.find(claim, []byte("one cookie")) == nil || known.find(claim, []byte("another")) != nil {
		t.Errorf("%d players are known, or a claim is not tied to its cookie", len(known))
	}
	if key == newRejoinKey([]byte("ann"), machine(5)) {
		t.Error("two hosts are given the same key")
	}
}

func TestTheLongestAbsentPlayerMakesWay(t *testing.T) {
	known, now := knownPlayers{}, time.Now()
	key := func(i int) rejoinKey { return rejoinKey{1, byte(i), byte(i >> 8)} }
	for i := range maxRejoinKeys {
		known.remember(key(i), now.Add(time.Duration(i)))
	}
	known.remember(key(0), now.Add(time.Hour))
	known.remember(key(maxRejoinKeys), now.Add(time.Hour))
	if len(known) != maxRejoinKeys || known[key(0).id()] == nil || known[key(1).id()] != nil {
		t.Errorf("%d players are known, or the wrong one went", len(known))
	}
}
