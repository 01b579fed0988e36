package server_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/tracks"
)

const (
	floodDatagrams = 100_000
	floodPorts     = 8
	// floodBatch fits a socket's buffer, so that the server reads the flood and the kernel drops none of it.
	floodBatch = 100
	// floodSpan covers the countdown and most of the driving.
	floodSpan = 7 * time.Second
	// floodGrowthBytes is 10 bytes for each datagram.
	floodGrowthBytes = 1 << 20
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tap keeps the packets that a player has sent.
type tap struct {
	mu      sync.Mutex
	packets [][]byte
}

type tappedSocket struct {
	net.PacketConn
	tap *tap
}

func (s tappedSocket) WriteTo(packet []byte, to net.Addr) (int, error) {
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	n, err := s.PacketConn.WriteTo(packet, to)
	s.tap.packets = append(s.tap.packets, bytes.Clone(packet))
	return n, err
}

// junk makes one of four kinds: random, or a real packet that is cut short, has a bit flipped, or is sent again.
func (t *tap) junk(random *rand.ChaCha8, kind int) []byte {
	pick := rand.New(random).IntN
	t.mu.Lock()
	packet := bytes.Clone(t.packets[pick(len(t.packets))])
	t.mu.Unlock()
	switch kind % 4 {
	case 0:
		packet = make([]byte, pick(1500))
		_, _ = random.Read(packet)
	case 1:
		packet = packet[:pick(len(packet))]
	case 2:
		packet[pick(len(packet))] ^= 1 << pick(8)
	}
	return packet
}

// flatOut ignores what it sees, so that the result does not hang on the timing of a real clock.
type flatOut struct{}

func (flatOut) Drive(*game.State) (game.Input, error) { return game.NewInput(0, 1, 0), nil }
func (flatOut) Close() error                          { return nil }

// socketRace is a server on loopback, and one player against one bot.
type socketRace struct {
	server *server.Server
	log    bytes.Buffer
	tap    tap
	conn   *transport.Conn
	client *client.Client
}

func startSocketRace(t *testing.T) *socketRace {
	r := &socketRace{}
	config := room.Config{Settings: race.DefaultSettings(), MinPlayers: 1, Log: slog.New(slog.NewJSONHandler(&r.log, nil))}
	config.Bots = 1
	config.Course = must(tracks.Compile(tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(250)}}))
	r.server = must(server.Host("127.0.0.1:0", "", config))
	t.Cleanup(r.server.Close)
	r.conn = must(transport.Dial(t.Context(), r.server.Addr().String(), transport.DialConfig{
		Versions: wire.Versions(),
		Wrap:     func(s net.PacketConn) net.PacketConn { return tappedSocket{s, &r.tap} },
	}))
	t.Cleanup(func() { _ = r.conn.Close() })
	r.client = client.New(r.conn, r.conn.ID(), client.Config{
		Join:      wire.Join{Seats: 1},
		NewDriver: func(driver.Seat) (driver.Driver, error) { return flatOut{}, nil },
	}, time.Now())
	r.client.Request(wire.Request{Ready: new(true)})
	return r
}

func (r *socketRace) driveUntil(t *testing.T, done func(client.Status) bool) {
	for start := time.Now(); !done(r.client.Status()); time.Sleep(game.TickDuration / 2) {
		for e, ok := r.conn.Poll(); ok; e, ok = r.conn.Poll() {
			r.client.Receive(e)
		}
		r.client.Advance(time.Now())
		if err := r.client.Status().Err; err != nil || time.Since(start) > time.Minute {
			t.Errorf("the race did not go on: %v", err)
			return
		}
	}
}

func (r *socketRace) flood(t *testing.T) {
	dial := func() net.Conn {
		socket := must(net.Dial("udp", r.server.Addr().String()))
		t.Cleanup(func() { _ = socket.Close() })
		return socket
	}
	var ports [floodPorts]net.Conn
	for i := range ports {
		ports[i] = dial()
	}
	pacer, random, start := dial(), rand.NewChaCha8([32]byte{}), time.Now()
	for i := range floodDatagrams {
		must(ports[i/4%floodPorts].Write(r.tap.junk(random, i)))
		if i%floodBatch == floodBatch-1 {
			if !answersDiscovery(pacer) {
				t.Errorf("the server fell silent after %d datagrams", i)
				return
			}
			time.Sleep(time.Until(start.Add(floodSpan / floodDatagrams * time.Duration(i))))
		}
	}
}

// answersDiscovery shows that the server has read all that was sent before.
func answersDiscovery(socket net.Conn) bool {
	query, reply := append([]byte("GHST?"), make([]byte, 187)...), make([]byte, 192)
	for range 100 {
		must(socket.Write(query))
		_ = socket.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		if _, err := socket.Read(reply); err == nil {
			return true
		}
	}
	return false
}

// malformed stops the server and reads the count that it logs.
func (r *socketRace) malformed() int {
	r.server.Close()
	var line struct {
		Count int `json:"malformed_packets"`
	}
	for lines := json.NewDecoder(&r.log); lines.More(); {
		if err := lines.Decode(&line); err != nil {
			panic(err)
		}
	}
	return line.Count
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

// ranApart runs a test in a process of its own, whose memory no other test disturbs. In that process it returns false.
func ranApart(t *testing.T) bool {
	const variable = "GHOSTLINE_TEST_APART"
	if os.Getenv(variable) != "" {
		return false
	}
	t.Parallel()
	apart := exec.CommandContext(t.Context(), must(os.Executable()), "-test.v", "-test.run=^"+t.Name()+"$")
	apart.Env = append(os.Environ(), variable+"=1")
	output, err := apart.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
	return true
}

func TestAFloodOfBadDatagramsChangesNeitherTheResultNorTheMemory(t *testing.T) {
	if ranApart(t) {
		return
	}
	calm, flooded := startSocketRace(t), startSocketRace(t)
	ended := func(s client.Status) bool { return s.Races > 0 }
	var running sync.WaitGroup
	running.Go(func() { calm.driveUntil(t, ended) })
	flooded.driveUntil(t, func(s client.Status) bool { return s.Phase == client.InRace })
	running.Go(func() { flooded.driveUntil(t, ended) })
	before := liveBytes()
	flooded.flood(t)
	growth := liveBytes() - before
	running.Wait()

	want, got := calm.client.Status().Last, flooded.client.Status().Last
	if !want.Own().Finished || !reflect.DeepEqual(got.Result, want.Result) {
		t.Errorf("in the flood the result was %+v, and without it %+v", got.Result, want.Result)
	}
	// Copies, and what is mangled into another connection's packet, count as stale and not as malformed.
	malformed := flooded.malformed()
	if growth > floodGrowthBytes || malformed < floodDatagrams/3 {
		t.Errorf("memory grew by %d bytes, and %d datagrams were counted as malformed", growth, malformed)
	}
	t.Logf("memory grew by %d bytes; %d datagrams were malformed", growth, malformed)
}
