package daemon

import (
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"time"

	"ghostline/internal/safefile"
	"ghostline/internal/textfile"
	"ghostline/server"
)

const (
	banFileEvery    = time.Second
	maxBanFileBytes = 1 << 20
	maxBans         = 10_000 // addresses or networks
)

func readBans(path string) ([]netip.Prefix, error) {
	if path == "" {
		return nil, nil
	}
	data, err := safefile.Read(path, maxBanFileBytes)
	if err != nil {
		return nil, err
	}
	networks, err := parseBans(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", safefile.Shown(path), err)
	}
	return networks, nil
}

// parseBans reads an operator's bans: an address or a network on each line, and comments after #.
func parseBans(text string) ([]netip.Prefix, error) {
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
		if len(networks) > maxBans {
			return nil, fmt.Errorf("it holds more than %d bans", maxBans)
		}
	}
	return networks, nil
}

// watchBanFile gives a server each change to its ban file, until it stops. A faulty edit leaves the bans as they were.
func watchBanFile(s *server.Server, path string, bans []netip.Prefix, log *slog.Logger) {
	ticker := time.NewTicker(banFileEvery)
	defer ticker.Stop()
	for lastFault := ""; ; {
		select {
		case <-s.Done():
			return
		case <-ticker.C:
		}
		switch next, err := readBans(path); {
		case err != nil && err.Error() != lastFault:
			lastFault = err.Error()
			log.Warn("the bans stay as they were", "err", err)
		case err == nil && !slices.Equal(next, bans):
			lastFault, bans = "", next
			s.Block(bans)
			log.Info("bans read", "count", len(bans))
		case err == nil:
			lastFault = "" // the same fault is news again
		}
	}
}
