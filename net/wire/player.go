package wire

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"

	"ghostline/net/transport"
)

const (
	// proofContext keeps a proof from standing for anything else that the key might sign.
	proofContext = "ghostline player proof 1\n"
	tagLength    = 6
)

// PlayerKey is a player's Ed25519 public key, in base64url without padding. It is the same at every server, and
// no secret. The empty key stands for someone who has proved nothing.
type PlayerKey string

// KeyOf returns the player whose proofs this key signs.
func KeyOf(private ed25519.PrivateKey) PlayerKey {
	return PlayerKey(base64.RawURLEncoding.EncodeToString(private[ed25519.SeedSize:]))
}

// Tag returns the start of the key, which tells namesakes apart at a glance. It proves nothing.
func (k PlayerKey) Tag() string { return string(k[:min(len(k), tagLength)]) }

// Proof shows whose connection this is. It is good for one connection, so the server that gets it cannot pass as
// the player at another.
type Proof struct {
	Key       PlayerKey `json:"key"`
	Signature []byte    `json:"signature"`
}

// Prove signs the Handshake of a connection's Opened event.
func Prove(private ed25519.PrivateKey, handshake transport.HandshakeHash) *Proof {
	return &Proof{KeyOf(private), ed25519.Sign(private, append([]byte(proofContext), handshake[:]...))}
}

// Verify reports whether the holder of Key made the proof for this connection. It is as slow as a key exchange, so
// a server should check one proof for each connection.
func (p *Proof) Verify(handshake transport.HandshakeHash) bool {
	public, ok := p.Key.public()
	return ok && handshake != transport.HandshakeHash{} &&
		ed25519.Verify(public, append([]byte(proofContext), handshake[:]...), p.Signature)
}

// public accepts one spelling of each key, so that one player cannot be several.
func (k PlayerKey) public() (ed25519.PublicKey, bool) {
	public, err := base64.RawURLEncoding.DecodeString(string(k))
	return public, err == nil && len(public) == ed25519.PublicKeySize && base64.RawURLEncoding.EncodeToString(public) == string(k)
}

func (p *Proof) check() error {
	if _, ok := p.Key.public(); !ok || len(p.Signature) != ed25519.SignatureSize {
		return errors.New("the proof is not an Ed25519 key and signature")
	}
	return nil
}
