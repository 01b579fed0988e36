package daemon

import (
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"time"

	"ghostline/internal/safefile"
	"ghostline/server"
)

const (
	banFileEvery    = time.Second
	maxBanFileBytes = 1 << 20
)

func readBans(path string) ([]netip.Prefix, error) {
	if path == "" {
		return nil, nil
	}
	data, err := safefile.Read(path, maxBanFileBytes)
	if err != nil {
		return nil, err
	}
	networks, err := server.ParseBlocks(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", safefile.Shown(path), err)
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
