package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/internal/natstest"
)

func fetch(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	page, err := io.ReadAll(response.Body)
	check(t, errors.Join(err, response.Body.Close()))
	return string(page)
}

func TestTwoConfiguredServersShareARoomAndItsResult(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	config := filepath.Join(home, "serve.toml")
	check(t, os.WriteFile(config, fmt.Appendf(nil, "fleet = {url = %q, jobs = 0}\nhttp.listen = '0'\n[[room]]\nname = 'Dash'\ntracks = [%q]\nmin_players = 2",
		natstest.Start(t).URL, dash(t)), 0o600))
	servers := []*served{startServe(t, home, "--config", config), startServe(t, home, "--config", config)}
	var racers []racer
	for _, s := range servers {
		url := s.logged(`standings" url=(\S+)`)
		await(t, "the other server", func() bool { return strings.Contains(fetch(t, url+"/metrics"), "fleet_servers 2") })
	}
	for _, s := range servers {
		r := s.join("dash")
		await(t, "a room", func() bool { return r.Status().Lobby.Room == "Dash" })
		racers = append(racers, r)
	}
	if a, b := <-racers[0].results, <-racers[1].results; len(a.Cars) != 2 || a.StateHash != b.StateHash {
		t.Fatalf("they did not race each other: %+v and %+v", a, b)
	}
	for _, s := range servers {
		path := s.logged(`database=(\S+)`)
		await(t, "the result in "+path, func() bool {
			backup := filepath.Join(t.TempDir(), "backup.db")
			callJSON[struct{}](t, "backup", backup, "--database", path)
			return len(keptRaces(t, backup)) == 1
		})
	}
	if printed := servers[0].out.String() + servers[1].out.String(); decodeLine[struct{ Room string }](t, printed).Room != "Dash" {
		t.Error(printed)
	}
}
