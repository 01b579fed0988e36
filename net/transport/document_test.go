package transport

import (
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"ghostline/net/reason"
)

// document is docs/internals/protocol.md without the spaces and commas that are there for the eye.
func document() string {
	return strings.NewReplacer(" ", "", ",", "", "\r", "").Replace(string(must(os.ReadFile("../../docs/internals/protocol.md"))))
}

func TestTheDocumentShowsRealPackets(t *testing.T) {
	var first sync.Map // the first packet of each type, in hexadecimal
	cfg := DialConfig{Versions: Versions{1, 2}}
	l := listen(t, ListenConfig{Versions: cfg.Versions})
	addr := relay(t, l, func(packet []byte) int {
		first.LoadOrStore(packetType(packet[0]), hex.EncodeToString(packet))
		return 1
	})
	c := join(t, l, addr, cfg)
	c.Send(c.ID(), Datagram, []byte("hi"))
	c.Send(c.ID(), Reliable, []byte("hi"))
	eventually(t, "a heartbeat", func() bool { _, ok := first.Load(typeHeartbeat); return ok })
	c.Disconnect(c.ID(), reason.Moved)
	eventually(t, "a goodbye", func() bool { _, ok := first.Load(typeGoodbye); return ok })
	wantError(t, dialError(t, addr, DialConfig{}, testTimeout), ErrVersion)

	doc := regexp.MustCompile(`\((\d+)(zeros|bytes)\)`).ReplaceAllStringFunc(document(), func(run string) string {
		var count int
		must(fmt.Sscanf(run, "(%d", &count))
		if strings.Contains(run, "zeros") {
			return strings.Repeat("00", count)
		}
		return strings.Repeat("..", count)
	})
	for name, kind := range map[string]packetType{
		"hello": typeHello, "refuse": typeRefuse, "challenge": typeChallenge, "join": typeJoin, "offer": typeOffer,
		"proof": typeProof, "accept": typeAccept,
		"heartbeat": typeHeartbeat, "datagram": typeDatagram, "reliable": typeReliable, "goodbye": typeGoodbye,
	} {
		example := regexp.MustCompile(`(?m)^` + name + `([0-9a-f.]+)$`).FindStringSubmatch(doc)
		seen, _ := first.Load(kind)
		if example == nil || !regexp.MustCompile("^"+example[1]+"$").MatchString(fmt.Sprint(seen)) {
			t.Errorf("a real %s is %v, but the document shows %v", name, seen, example)
		}
	}
}

func TestTheDocumentStatesTheLimits(t *testing.T) {
	doc := document()
	for rowEnd, limit := range map[string]int{
		"payload bytes": MaxPacketBytes, "Datagram message bytes": MaxDatagramBytes, "host bytes": MaxReliableBytes,
		"from a client bytes": MaxClientBytes, "to one peer": MaxBacklogBytes, "largest messages": unpolledSlackBytes,
		"KCP segments": WindowSegments, "each connection": maxUnpolledDatagrams, "Packets a second from a client": clientPacketsPerSecond,
		"from the host":                hostPacketsPerSecond,
		"Bytes a second from a client": clientBytesPerSecond, "one address by default": defaultMaxConnsPerAddress,
		"unverified addresses": repliesPerSecond, "one unverified address": addressRepliesPerSecond,
		"Handshakes a second": handshakesPerSecond, "after 64 at once": addressHandshakesPerSecond,
		"Wrong passwords a minute": guessesPerMinute, "a minute from one address": addressGuessesPerMinute,
		"for the socket": outboxPackets, "Replay window packets": replayWindowPackets,
		"Connections by default": defaultMaxConns, "goodbye bytes": MaxReasonBytes,
		"are remembered": maxRejoinKeys, "a second with one rejoin key": knownHandshakesPerSecond, "acknowledges nothing": int(StallTimeout.Seconds()),
		"Timeout seconds": int(Timeout.Seconds()), "sent ms": int(HeartbeatInterval.Milliseconds()),
	} {
		if !strings.Contains(doc, fmt.Sprintf("%s|%d|", strings.ReplaceAll(rowEnd, " ", ""), limit)) {
			t.Errorf("the document does not give %d for %q", limit, rowEnd)
		}
	}
}
