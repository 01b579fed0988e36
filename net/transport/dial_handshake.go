package transport

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
)

// clientHandshake is the client's side of the handshake, apart from sockets and time.
type clientHandshake struct {
	config    DialConfig
	rejoinKey rejoinKey
	request   handshake // what to send until the host replies
	keys      packetCipher
	accepted  bool
	id        ConnID
}

func newClientHandshake(cfg DialConfig, n nonce, host netip.AddrPort) *clientHandshake {
	h := &clientHandshake{config: cfg, request: handshake{typeHello, cfg.Versions, n, padded(nil)}}
	if cfg.Password != "" { // an open host has no need to know its players again
		h.rejoinKey = newRejoinKey(cfg.Secret, host)
	}
	return h
}

// receive takes a reply, and ignores one that is late or does not check out. An error ends the attempt.
func (h *clientHandshake) receive(reply handshake) error {
	switch {
	case reply.kind == typeRefuse:
		return explainRefusal(reply, h.config.Versions)
	case reply.kind == typeChallenge && h.request.kind != typeProof:
		h.request.kind, h.request.body = typeJoin, padded(slices.Concat(reply.body, h.rejoinKey.claim(reply.body)))
	case reply.kind == typeOffer && h.request.kind == typeJoin:
		keys, proof, err := answerOffer(reply.body, h.config, h.request.nonce, h.rejoinKey)
		if errors.Is(err, errUnreadableOffer) {
			return nil
		}
		h.keys, h.request.kind, h.request.body = keys, typeProof, proof
		return err
	case reply.kind == typeAccept && h.request.kind == typeProof:
		h.id, h.accepted = h.keys.openAccept(reply.body)
	}
	return nil
}

func explainRefusal(refusal handshake, ours Versions) error {
	switch refusal.body[0] {
	case refuseWrongPassword:
		return ErrWrongPassword
	case refuseFull:
		return ErrFull
	case refuseGuesses:
		return ErrGuesses
	case refuseCrowded:
		return ErrCrowded
	}
	// A reason that this version does not know can only come from another version.
	theirs := refusal.versions
	return fmt.Errorf("%w (protocol %d, physics %d; yours has protocol %d, physics %d): install the same version on both",
		ErrVersion, theirs.Protocol, theirs.Physics, ours.Protocol, ours.Physics)
}
