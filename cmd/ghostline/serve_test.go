package main

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"

	"github.com/alecthomas/kong"
)

func TestFlagsWinOverTheEnvironmentAndThatOverTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "serve.toml")
	if err := os.WriteFile(path, []byte("server = {password = 'file', listen = ':1'}\nhttp.listen = '2'\ndefaults.laps = 5"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ environment, flags, want string }{
		{"", "", "file :1 2 5"},
		{"env", "--http --laps 3", "env :1 7780 3"}, // 3 is the flag's default, and still wins
		{"env", "--password flag --listen :7777 --http off", "flag :7777 off 5"},
		{"env", "--password= --http=:9", " :1 :9 5"},
	} {
		t.Setenv("GHOSTLINE_PASSWORD", c.environment)
		var command serveCommand
		line, err := kong.Must(&command, cli.FlagDefaults()).Parse(append(strings.Fields(c.flags), "--config", path))
		if err != nil {
			t.Fatal(err)
		}
		file, config, err := command.configure(line)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s %s %s %d", config.Password, file.Server.Listen, file.HTTP.Listen, config.Rooms[0].Laps); got != c.want {
			t.Errorf("%s: got %q, want %q", c.flags, got, c.want)
		}
	}
}

func TestAnAdvertisedAddressTakesTheListeningPortUnlessItHasOne(t *testing.T) {
	for given, want := range map[string]string{
		"": "127.0.0.2:7800", "127.0.0.3": "127.0.0.3:7800", "127.0.0.3:9": "127.0.0.3:9", "::1": "[::1]:7800", "[::1]": "[::1]:7800",
		":9": "invalid AddrPort", "7777": "invalid AddrPort", "127.0.0.3:99999": "invalid AddrPort",
	} {
		got, err := advertised(t.Context(), given, netip.MustParseAddrPort("127.0.0.2:7800"), "nats://127.0.0.1:4222")
		if got.String() != want || got.IsValid() != (err == nil) {
			t.Errorf("%q gave %v: %v", given, got, err)
		}
	}
}
