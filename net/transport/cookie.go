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

func (j *cookieSigner) issue(addr netip.AddrPort, n nonce, now time.Time) []byte {
	return j.sign(uint32(now.Sub(j.epoch)/time.Second), addr, n)
}

func (j *cookieSigner) valid(cookie []byte, addr netip.AddrPort, n nonce, now time.Time) bool {
	second := binary.BigEndian.Uint32(cookie)
	age := now.Sub(j.epoch) - time.Duration(second)*time.Second
	return age <= cookieLife && hmac.Equal(cookie, j.sign(second, addr, n))
}

func (j *cookieSigner) sign(second uint32, addr netip.AddrPort, n nonce) []byte {
	stamp := binary.BigEndian.AppendUint32(nil, second)
	return append(stamp, mac(j.secret[:], stamp, n[:], []byte(addr.String()))...)
}

func mac(key []byte, parts ...[]byte) []byte {
	h := hmac.New(sha256.New, key)
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)[:macBytes]
}
