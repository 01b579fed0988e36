package transport

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"time"
)

// cookieLife outlasts a Dial's wait for an offer.
const cookieLife = Timeout + dialPeriod

// cookieSigner makes and checks cookies. A cookie proves that its bearer receives at its address, and costs the listener no memory.
type cookieSigner struct {
	secret [32]byte
	epoch  time.Time
}

func newCookieSigner(now time.Time) cookieSigner {
	signer := cookieSigner{epoch: now}
	rand.Read(signer.secret[:])
	return signer
}

func (s *cookieSigner) issue(addr netip.AddrPort, n nonce, now time.Time) []byte {
	return s.sign(uint32(now.Sub(s.epoch)/time.Second), addr, n)
}

func (s *cookieSigner) valid(cookie []byte, addr netip.AddrPort, n nonce, now time.Time) bool {
	second := binary.BigEndian.Uint32(cookie)
	age := now.Sub(s.epoch) - time.Duration(second)*time.Second
	return age <= cookieLife && hmac.Equal(cookie, s.sign(second, addr, n))
}

func (s *cookieSigner) sign(second uint32, addr netip.AddrPort, n nonce) []byte {
	stamp := binary.BigEndian.AppendUint32(nil, second)
	return append(stamp, mac(s.secret[:], stamp, n[:], []byte(addr.String()))...)
}

func mac(key []byte, parts ...[]byte) []byte {
	h := hmac.New(sha256.New, key)
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)[:macBytes]
}
