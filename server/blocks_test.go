package server

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

func TestAnOperatorsBansAreReadWithCommentsAndAnyLineEnds(t *testing.T) {
	networks, err := ParseBlocks("\ufeff# bans\r\n 198.18.0.0/24 # the attic\r\n\r\n::ffff:198.18.2.2")
	if err != nil || fmt.Sprint(networks) != "[198.18.0.0/24 198.18.2.2/32]" {
		t.Errorf("got %v, %v", networks, err)
	}
	if _, err := ParseBlocks("198.18.0.1\nsomeone"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Error(err)
	}
}

func FuzzParseBlocks(f *testing.F) {
	f.Add("198.18.0.0/24 # x\nfe80::1%eth0\n")
	f.Fuzz(func(t *testing.T, text string) {
		if networks, _ := ParseBlocks(text); slices.ContainsFunc(networks, func(p netip.Prefix) bool { return !p.IsValid() }) {
			t.Error(networks)
		}
	})
}
