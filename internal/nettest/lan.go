package nettest

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// OwnIP is the test's own address on a LAN.
const OwnIP = "10.9.0.1"

// LAN is a switch in an isolated test's namespace, with a veth cable to each machine. The kernel's defaults stay.
type LAN struct {
	t        *testing.T
	machines int
}

// Machine is a network namespace on a LAN.
type Machine struct {
	IP string
	// Prefix, ahead of a command, runs it on this machine.
	Prefix []string

	t     *testing.T
	pid   string // of the process that holds the namespace
	cable string
}

// NewLAN is for the run of a test for which Isolate has returned true.
func NewLAN(t *testing.T) *LAN {
	t.Helper()
	must(t, IP("link set lo up", "link add switch address 02:00:00:00:00:01 type bridge", "addr add "+OwnIP+"/24 dev switch", "link set switch up"))
	// A bridge without ports has no carrier, which would give a Cut away.
	must(t, IP("link add spare type veth peer name unused", "link set spare master switch up", "link set unused up"))
	return &LAN{t: t}
}

// Add plugs in a new machine, which lasts until the test ends.
func (l *LAN) Add() *Machine {
	t := l.t
	t.Helper()
	holder := exec.Command("unshare", "-n", "sh", "-c", "echo; read line")
	stay, err := holder.StdinPipe()
	must(t, err)
	ready, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	t.Cleanup(func() {
		_ = stay.Close()
		_ = holder.Wait()
	})
	_, err = ready.Read(make([]byte, 1))
	must(t, err)

	l.machines++
	pid := fmt.Sprint(holder.Process.Pid)
	m := &Machine{
		IP:     fmt.Sprint("10.9.0.", 1+l.machines),
		Prefix: []string{"nsenter", "-t", pid, "-n"},
		t:      t,
		pid:    pid,
		cable:  fmt.Sprint("cable", l.machines),
	}
	must(t, IP("link add "+m.cable+" type veth peer name eth0 netns "+pid, "link set "+m.cable+" master switch up"))
	m.Run("link set lo up\naddr add "+m.IP+"/24 dev eth0\nlink set eth0 up\n", "ip", "-batch", "-")
	return m
}

// Run runs a command on the machine, with this input.
func (m *Machine) Run(input string, command ...string) {
	m.t.Helper()
	cmd := exec.Command(m.Prefix[0], slices.Concat(m.Prefix[1:], command)...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("%v: %v: %s", command, err, out)
	}
}

// Firewall makes the machine drop all but the answers to what it has sent, as Windows does. It needs nft.
func (m *Machine) Firewall() {
	m.t.Helper()
	m.Run(`table inet firewall {
		chain input {
			type filter hook input priority 0; policy drop
			iif lo accept
			ct state established,related accept
		}
	}
	`, "nft", "-f", "-")
}

// Cut loses every packet to and from the machine, with no sign at either end, until Mend.
func (m *Machine) Cut() { must(m.t, IP("link set "+m.cable+" nomaster")) }

// Mend ends a Cut.
func (m *Machine) Mend() { must(m.t, IP("link set "+m.cable+" master switch")) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
