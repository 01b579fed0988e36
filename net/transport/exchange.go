package transport

import (
	"crypto/rand"
	"encoding/binary"
	"errors"

	"github.com/flynn/noise"
	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// The key exchange is Noise_NNpsk2_25519_ChaChaPoly_SHA256, with the host as the initiator:
//
//	offer   host to client   e             payload: locked(1) salt(16)
//	proof   client to host   e, ee, psk    payload: rejoin key(16)
//	accept  host to client   transport message 0: connection(4)
//
// In that order the first thing to depend on the password also depends on the Diffie-Hellman secret, and the client
// sends it. So neither an eavesdropper nor a would-be player gets anything to test guesses against. Static keys would
// be another pattern here, under another protocol version; the envelope would not change.
const (
	keyBytes  = 32
	saltBytes = 16

	offerBytes  = keyBytes + 1 + saltBytes + tagBytes
	proofBytes  = keyBytes + rejoinKeyBytes + tagBytes
	acceptBytes = 4 + tagBytes

	// Argon2id's costs. A host pays them once, and a client at each join.
	stretchPasses, stretchKiB = 2, 19 << 10
)

var errUnreadableOffer = errors.New("the offer cannot be read")

// stretch turns a password into the pre-shared key. Without a password, that is all zeros. Keyboards and files
// spell an accented letter in either of two ways, and every password passes through here, so here they become one.
func stretch(password string, salt []byte) []byte {
	if password == "" {
		return make([]byte, keyBytes)
	}
	return argon2.IDKey(norm.NFC.Bytes([]byte(password)), salt, stretchPasses, stretchKiB, 1, keyBytes)
}

// newExchange binds the keys to the versions and the nonce, which travel in the clear.
func newExchange(v Versions, n nonce, host bool, key []byte) (*noise.HandshakeState, error) {
	return noise.NewHandshakeState(noise.Config{
		CipherSuite:           noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256),
		Pattern:               noise.HandshakeNN,
		Initiator:             host,
		Prologue:              handshake{typeHello, v, n, nil}.encode(),
		PresharedKey:          key,
		PresharedKeyPlacement: 2,
	})
}

// passwordKey is the host's side of the exchange.
type passwordKey struct {
	locked bool
	salt   [saltBytes]byte
	key    []byte
}

func newPasswordKey(password string) passwordKey {
	k := passwordKey{locked: password != ""}
	rand.Read(k.salt[:])
	k.key = stretch(password, k.salt[:])
	return k
}

func (k *passwordKey) offer(v Versions, n nonce) (*noise.HandshakeState, []byte, error) {
	exchange, err := newExchange(v, n, true, k.key)
	if err != nil {
		return nil, nil, err
	}
	payload := append([]byte{0}, k.salt[:]...)
	if k.locked {
		payload[0] = 1
	}
	offer, _, _, err := exchange.WriteMessage(nil, payload)
	return exchange, offer, err
}

// provenClient is what the host has once a proof has checked out.
type provenClient struct {
	keys      packetCipher
	rejoinKey rejoinKey
	accept    []byte // which names the connection
}

// checkProof finishes the host's exchange.
func checkProof(exchange *noise.HandshakeState, proof []byte, id ConnID) (provenClient, error) {
	payload, down, up, err := exchange.ReadMessage(nil, proof)
	if err != nil {
		return provenClient{}, err
	}
	accept, err := down.Encrypt(nil, nil, binary.BigEndian.AppendUint32(nil, uint32(id)))
	return provenClient{newPacketCipher(exchange, down, up), rejoinKey(payload), accept}, err
}

// answerOffer is the client's side of the exchange. It returns the keys that an accept will confirm, and the proof.
func answerOffer(offer []byte, cfg DialConfig, n nonce, rejoin rejoinKey) (packetCipher, []byte, error) {
	exchange, err := newExchange(cfg.Versions, n, false, nil)
	if err != nil {
		return packetCipher{}, nil, err
	}
	payload, _, _, err := exchange.ReadMessage(nil, offer)
	switch {
	case err != nil || len(payload) != 1+saltBytes:
		return packetCipher{}, nil, errUnreadableOffer
	case payload[0] == 0 && cfg.Password != "":
		return packetCipher{}, nil, ErrUnlocked
	case payload[0] != 0 && cfg.Password == "":
		return packetCipher{}, nil, ErrNeedPassword
	}
	if err := exchange.SetPresharedKey(stretch(cfg.Password, payload[1:])); err != nil {
		return packetCipher{}, nil, err
	}
	proof, down, up, err := exchange.WriteMessage(nil, rejoin[:])
	if err != nil { // the host's key is not a usable point
		return packetCipher{}, nil, errUnreadableOffer
	}
	return newPacketCipher(exchange, up, down), proof, nil
}

// openAccept shows that the host has the same keys, and so the same password.
func (s *packetCipher) openAccept(accept []byte) (ConnID, bool) {
	id, err := s.opener.Open(nil, s.nonce(0), accept, nil)
	if err != nil || len(id) != 4 {
		return 0, false
	}
	return ConnID(binary.BigEndian.Uint32(id)), true
}
