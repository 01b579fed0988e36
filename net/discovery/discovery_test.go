package discovery

import (
	"bytes"
	"fmt"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"ghostline/internal/printable"
	"ghostline/net/transport"
)

func example() Info {
	return Info{
		ServerID: 0x1122334455667788, Name: "Attic", Track: "Oval", Players: 3, MaxPlayers: 16, Rooms: 5,
		Password: true, Versions: transport.Versions{Protocol: 1, Physics: 2},
	}
}

func host(id uint64, port uint16) Host {
	return Host{Info: Info{ServerID: id}, Addr: netip.AddrPortFrom(netip.IPv6Loopback(), port)}
}

func TestAReplyCarriesItsInfoAndMayGrow(t *testing.T) {
	info := example()
	for range 2 {
		token, got, ok := parseReply(append(Answer(encodeQuery(9), info), "a later field"...))
		if !ok || token != 9 || got != info {
			t.Errorf("got %d, %+v, %v", token, got, ok)
		}
		info.Racing, info.Password = true, false
	}
}

func TestTheDocumentShowsRealPackets(t *testing.T) {
	doc, err := os.ReadFile("../../docs/internals/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	query := encodeQuery(0x0102030405060708)
	for _, want := range []string{
		fmt.Sprintf("query%x(%dzeros)", query[:tokenEnd], len(query)-tokenEnd),
		fmt.Sprintf("reply%x", Answer(query, example())),
	} {
		if !strings.Contains(strings.Join(strings.Fields(string(doc)), ""), want) {
			t.Errorf("docs/internals/protocol.md lacks %s", want)
		}
	}
}

func TestOnlyRepliesToARecentQueryAreListed(t *testing.T) {
	b := &Browser{querier: querier{start: time.Now(), tokenOffset: 1 << 63}}
	from, reply := host(0, 1).Addr, Answer(encodeQuery(b.tokenOffset), example())
	b.receive(Answer(encodeQuery(1<<62), example()), from, b.start)
	b.receive(reply, from, b.start.Add(time.Minute))
	for n := range reply {
		b.receive(reply[:n], from, b.start)
	}
	if len(b.list) != 0 {
		t.Fatalf("listed %+v", b.list)
	}
	b.receive(reply, from, b.start.Add(30*time.Millisecond))
	if got := b.list.hosts(b.start); len(got) != 1 || got[0] != (Host{example(), from, 30 * time.Millisecond}) {
		t.Errorf("listed %+v", got)
	}
}

func TestTheListMergesKeepsItsOrderAndExpires(t *testing.T) {
	var l hostList
	start := time.Now()
	for _, step := range []struct {
		why    string
		second time.Duration
		add    Host
		want   string
	}{
		{"a first host", 0, host(9, 1), "9@1 "},
		{"a second", 0, host(5, 2), "9@1 5@2 "},
		{"the first at another address", 1, host(9, 3), "9@1 5@2 "},
		{"its first address has gone quiet", 3, host(9, 3), "9@3 5@2 "},
		{"the second has restarted", 3, host(6, 2), "9@3 6@2 "},
		{"the second goes on", 6, host(6, 2), "9@3 6@2 "},
		{"the first has gone", 8, host(6, 2), "6@2 "},
	} {
		now, got := start.Add(step.second*time.Second), ""
		l.add(step.add, now)
		for _, h := range l.hosts(now) {
			got += fmt.Sprintf("%d@%d ", h.ServerID, h.Addr.Port())
		}
		if got != step.want {
			t.Fatalf("%s: got %q, want %q", step.why, got, step.want)
		}
	}
	for i := range uint16(1000) {
		l.add(host(uint64(i), i), start)
	}
	if len(l) != maxHosts {
		t.Errorf("%d hosts are listed, want %d", len(l), maxHosts)
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(encodeQuery(1), strings.Repeat("long ", 100))
	f.Add(encodeQuery(1)[:tokenEnd], "")
	f.Fuzz(func(t *testing.T, packet []byte, text string) {
		reply := Answer(packet, Info{Name: text, Track: text})
		if _, _, ok := parseReply(reply); len(reply) > len(packet) || ok != (reply != nil) {
			t.Errorf("%x answered %x", reply, packet)
		}
	})
}

func FuzzReply(f *testing.F) {
	f.Add(bytes.Replace(Answer(encodeQuery(1), example()), []byte("Attic"), []byte("\x1b[2J\n"), 1))
	f.Fuzz(func(t *testing.T, packet []byte) {
		_, info, _ := parseReply(packet)
		for _, text := range []string{info.Name, info.Track} {
			if text != printable.Line(text, maxTextBytes) {
				t.Errorf("%q is not safe to show", text)
			}
		}
	})
}

// FuzzBrowser gives one Browser a run of replies. Each record is an address, a wait, and a reply with its length.
func FuzzBrowser(f *testing.F) {
	reply := Answer(encodeQuery(0), Info{ServerID: 1, Name: "Attic"})
	record := append([]byte{1, 10, byte(len(reply))}, reply...)
	f.Add(append(record, record...))
	f.Fuzz(func(t *testing.T, script []byte) {
		now := time.Now()
		b := &Browser{querier: querier{start: now}}
		for len(script) >= 3 {
			end := min(len(script), 3+int(script[2]))
			now = now.Add(time.Duration(script[1]) * 10 * time.Millisecond)
			b.receive(script[3:end], netip.AddrPortFrom(netip.IPv6Loopback(), uint16(script[0])), now)
			script = script[end:]
		}
		for i, h := range b.list.hosts(now) {
			if i >= maxHosts || h.Ping < 0 || h.Ping > hostLife {
				t.Errorf("host %d is %+v", i, h)
			}
		}
	})
}
