package discovery

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"ghostline/internal/nettest"
	"ghostline/net/transport"
)

// machine is a host in a namespace of its own.
type machine struct {
	listener *transport.Listener
	queries  atomic.Int64
}

func (m *machine) listen(addr string, id uint64) (err error) {
	m.listener, err = transport.Listen(addr, transport.ListenConfig{Answer: func(packet []byte) []byte {
		m.queries.Add(1)
		return Answer(packet, Info{ServerID: id})
	}})
	return err
}

// boot gives the calling thread a new namespace, with a cable to the test's own for each network 10.N.0.0/23.
func (m *machine) boot(networks []int) error {
	runtime.LockOSThread() // never unlocked, so that the thread ends with its goroutine
	if err := syscall.Unshare(syscall.CLONE_NEWNET); err != nil {
		return err
	}
	for _, n := range networks {
		if err := nettest.IP(
			fmt.Sprintf("link add name far%d type veth peer name near%d netns %d", n, n, os.Getpid()),
			fmt.Sprintf("addr add 10.%d.0.2/23 dev far%d", n, n), fmt.Sprintf("link set far%d up", n),
		); err != nil {
			return err
		}
	}
	return nil
}

func startMachine(t *testing.T, id uint64, addr string, networks ...int) *machine {
	m, done := new(machine), make(chan error)
	go func() { done <- errors.Join(m.boot(networks), m.listen(addr, id)) }()
	check(t, <-done)
	t.Cleanup(func() { _ = m.listener.Close() })
	for _, n := range networks {
		check(t, nettest.IP(fmt.Sprintf("addr add 10.%d.0.1/23 dev near%d", n, n), fmt.Sprintf("link set near%d up", n)))
	}
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryNetworkIsAskedAndEachHostListedOnce(t *testing.T) {
	if !nettest.Isolate(t) {
		return
	}
	check(t, nettest.IP("link set lo up"))
	if _, err := transport.Dial(t.Context(), "10.1.0.2", transport.DialConfig{}); !errors.Is(err, transport.ErrNoRoute) {
		t.Errorf("with no network, Dial gave %v", err)
	}
	twoCables := startMachine(t, 1, "", 1, 2)
	startMachine(t, 2, ":7780", 3)
	var local machine
	check(t, local.listen("127.0.0.1:7778", 3))
	defer func() { _ = local.listener.Close() }()
	if got := fmt.Sprint(slices.SortedFunc(slices.Values(LocalAddresses()), netip.Addr.Compare)); got != "[10.1.0.1 10.2.0.1 10.3.0.1]" {
		t.Errorf("local addresses are %s", got)
	}

	b, err := Browse()
	check(t, err)
	// More queries than rounds means that both cables carried some.
	for start := time.Now(); len(b.Hosts()) < 3 || local.queries.Load() < 2 || twoCables.queries.Load() <= local.queries.Load(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			t.Fatalf("found only %+v", b.Hosts())
		}
	}
	hosts := b.Hosts()
	check(t, b.Close())
	if len(hosts) != 3 {
		t.Errorf("listed %+v, want three hosts", hosts)
	}
	for _, h := range hosts {
		c, err := transport.Dial(t.Context(), h.Addr.String(), transport.DialConfig{})
		check(t, err)
		check(t, c.Close())
	}
	asked := local.queries.Load()
	time.Sleep(askInterval * 6 / 5)
	if local.queries.Load() != asked {
		t.Error("a closed browser went on asking")
	}
}

func TestTheDefaultRoutesAddressComesFirstAndAnIdleBridgeLast(t *testing.T) {
	if !nettest.Isolate(t) {
		return
	}
	check(t, nettest.IP("link add docker0 type veth peer name container", "addr add 172.17.0.1/16 dev docker0", "link set docker0 up"))
	m := nettest.NewLAN(t).Add()
	await := func(want string) {
		t.Helper()
		for start := time.Now(); fmt.Sprint(LocalAddresses()) != want; time.Sleep(10 * time.Millisecond) {
			if time.Since(start) > 20*time.Second { // the kernel may take a second to notice a cable
				t.Fatalf("local addresses are %v, want %s", LocalAddresses(), want)
			}
		}
	}
	await("[" + nettest.OwnIP + " 172.17.0.1]")
	check(t, nettest.IP("link set container up"))
	await("[172.17.0.1 " + nettest.OwnIP + "]")
	check(t, nettest.IP("route add default via "+m.IP))
	await("[" + nettest.OwnIP + " 172.17.0.1]")
	check(t, nettest.IP("addr add 198.18.0.1/24 dev switch", "route replace default via 198.18.0.2"))
	await("[198.18.0.1 172.17.0.1 " + nettest.OwnIP + "]")
}

func TestABrowserSaysWhenThisComputerRefusesItsQueries(t *testing.T) {
	if _, err := exec.LookPath("nft"); err != nil {
		t.Skip("needs nft")
	}
	if !nettest.Isolate(t) {
		return
	}
	nettest.NewLAN(t).Add()
	check(t, exec.Command("nft", "table inet t { chain c { type filter hook output priority 0; oif switch drop; }; }").Run())
	b, err := Browse()
	check(t, err)
	defer func() { check(t, b.Close()) }()
	await := func(want error) {
		t.Helper()
		for start := time.Now(); !errors.Is(b.Err(), want); time.Sleep(10 * time.Millisecond) {
			if time.Since(start) > 20*time.Second {
				t.Fatalf("got %v, want %v", b.Err(), want)
			}
		}
	}
	await(transport.ErrSendRefused)
	check(t, exec.Command("nft", "flush ruleset").Run())
	await(nil)
}
