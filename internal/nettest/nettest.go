// Package nettest gives a test a network of its own, so that no broadcast reaches a real one. Only tests import it.
package nettest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const insideNamespace = "GHOSTLINE_TEST_INSIDE_NAMESPACE"

// Isolate runs the test again in a fresh network namespace, and says whether this is that run. It skips the test
// where no namespace can be made.
func Isolate(t *testing.T) bool {
	if os.Getenv(insideNamespace) != "" {
		up := func(in net.Interface) bool { return in.Flags&net.FlagUp != 0 }
		if interfaces, err := net.Interfaces(); err != nil || slices.ContainsFunc(interfaces, up) {
			t.Fatalf("%s is set outside a fresh namespace: unset it", insideNamespace)
		}
		return true
	}
	if out, err := exec.Command("unshare", "-rn", "ip", "link", "add", "type", "veth").CombinedOutput(); err != nil {
		t.Skipf("needs unshare, ip and leave to make network namespaces: %v %s", err, out)
	}
	cmd := exec.Command("unshare", "-rn", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), insideNamespace+"=1")
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err)
	}
	return false
}

// IP runs ip once for each command.
func IP(commands ...string) error {
	for _, command := range commands {
		if out, err := exec.Command("ip", strings.Fields(command)...).CombinedOutput(); err != nil {
			return fmt.Errorf("ip %s: %w: %s", command, err, out)
		}
	}
	return nil
}
