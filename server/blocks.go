package server

import (
	"fmt"
	"net/netip"
	"strings"

	"ghostline/internal/textfile"
)

// maxBlocked is how many addresses or networks an operator may ban.
const maxBlocked = 10_000

// ParseBlocks reads an operator's bans: an address or a network on each line, and comments after #.
func ParseBlocks(text string) ([]netip.Prefix, error) {
	var networks []netip.Prefix
	lines, _ := textfile.Decode([]byte(text)) // a comment may be in any encoding
	for i, line := range strings.Split(string(lines), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		network, err := netip.ParsePrefix(line)
		if addr, addrErr := netip.ParseAddr(line); addrErr == nil {
			network, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("line %d, %.60q, is neither an address like 192.168.1.20 nor a network like 192.168.1.0/24", i+1, line)
		}
		networks = append(networks, network)
		if len(networks) > maxBlocked {
			return nil, fmt.Errorf("it holds more than %d bans", maxBlocked)
		}
	}
	return networks, nil
}
