package transport

import (
	"crypto/cipher"
	"encoding/binary"

	"github.com/flynn/noise"
	"golang.org/x/crypto/chacha20poly1305"
)

const replayWindowPackets = 1024

// packetCipher seals and opens the packets of one connection. They are Noise transport messages whose nonce is the packet's
// counter and whose associated data is its header. It calls the cipher itself, since the library's wrapper allocates.
type packetCipher struct {
	sealer, opener cipher.AEAD
	sent           uint64 // the counter of the last packet; 0 belongs to the accept
	replay         replayWindow
	handshake      HandshakeHash
	scratch        [chacha20poly1305.NonceSize]byte
}

func newPacketCipher(exchange *noise.HandshakeState, send, receive *noise.CipherState) packetCipher {
	sendKey, receiveKey := send.UnsafeKey(), receive.UnsafeKey()
	var s packetCipher
	s.sealer, _ = chacha20poly1305.New(sendKey[:]) // only a key of the wrong length fails
	s.opener, _ = chacha20poly1305.New(receiveKey[:])
	copy(s.handshake[:], exchange.ChannelBinding())
	s.replay.mark(0)
	return s
}

func (s *packetCipher) nonce(counter uint64) []byte {
	binary.LittleEndian.PutUint64(s.scratch[4:], counter)
	return s.scratch[:]
}

// seal appends the next packet to out.
func (s *packetCipher) seal(out []byte, kind packetType, conn ConnID, body []byte) []byte {
	s.sent++
	out = envelope{kind: kind, conn: conn, counter: uint16(s.sent)}.appendHeader(out)
	return s.sealer.Seal(out, s.nonce(s.sent), body, out[len(out)-headerBytes:])
}

// open decrypts a packet into buf, and says whether the peer sealed it with this counter.
func (s *packetCipher) open(buf, packet []byte, counter uint64) ([]byte, bool) {
	body, err := s.opener.Open(buf[:0], s.nonce(counter), packet[headerBytes:], packet[:headerBytes])
	return body, err == nil
}

// replayWindow remembers which of the latest counters have been seen.
type replayWindow struct {
	newest uint64
	seen   [replayWindowPackets / 64]uint64 // a ring of bits
}

// expand returns the counter nearest to the newest that has these low bits. A wrong guess fails to decrypt.
func (w *replayWindow) expand(low uint16) uint64 {
	return uint64(max(0, int64(w.newest)+int64(int16(low-uint16(w.newest)))))
}

func (w *replayWindow) bit(counter uint64) (word *uint64, mask uint64) {
	return &w.seen[counter%replayWindowPackets/64], 1 << (counter % 64)
}

func (w *replayWindow) fresh(counter uint64) bool {
	word, mask := w.bit(counter)
	return counter > w.newest || w.newest-counter < replayWindowPackets && *word&mask == 0
}

// mark records the fresh counter of an authentic packet.
func (w *replayWindow) mark(counter uint64) {
	for skipped := counter; skipped > w.newest && counter-skipped < replayWindowPackets; skipped-- {
		word, mask := w.bit(skipped)
		*word &^= mask
	}
	word, mask := w.bit(counter)
	*word |= mask
	w.newest = max(w.newest, counter)
}
