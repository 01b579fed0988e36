package web

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"golang.org/x/net/html"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/racetest"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/server/store"
)

// part stands in for a server and for a fleet.
type part struct {
	stats server.Stats
	rooms []wire.RoomInfo
	fault error
	asked atomic.Int64
}

func (p *part) Stats() server.Stats    { p.asked.Add(1); return p.stats }
func (p *part) Rooms() []wire.RoomInfo { return slices.Clone(p.rooms) }
func (p *part) Healthy() error         { return p.fault }
func (p *part) Err() error             { return p.fault }
func (p *part) Servers() int           { return 3 }

func openStore(t *testing.T, races ...store.Race) *store.Store {
	t.Helper()
	s, err := store.Open(filepath.Join(t.TempDir(), "standings.db"), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	for _, race := range races {
		if _, err := s.Save(race); err != nil {
			t.Fatal(err)
		}
	}
	racetest.Settle(t, s)
	return s
}

func ask(t *testing.T, h http.Handler, method, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), method, path, nil))
	return w
}

// want gets a path, checks its status and some of its contents, and returns them all.
func want(t *testing.T, h http.Handler, path string, status int, parts ...string) string {
	t.Helper()
	w := ask(t, h, http.MethodGet, path)
	if w.Code != status || w.Header().Get("Content-Security-Policy") != policy {
		t.Fatalf("%s: status %d, headers %v", path, w.Code, w.Header())
	}
	for _, part := range parts {
		if !strings.Contains(w.Body.String(), part) {
			t.Errorf("%s lacks %q:\n%s", path, part, w.Body)
		}
	}
	return w.Body.String()
}

func TestLinksLeadFromTheHomePageToAReplayThatVerifies(t *testing.T) {
	race := racetest.Plan{Names: []string{"one", "two"}, Meddle: func(s *game.State, c []game.Control) {
		c[0].Ghost = s.Cars[0].LastLapMS > 0 && s.Cars[0].GhostTicks < 15
	}}.Run(t, "an id/with odd?parts")
	h := newHandler(Config{Server: new(part), Store: openStore(t, race)})
	follow := func(page, prefix string) string {
		return "/" + regexp.MustCompile(`href="(?:\.\./)?(` + prefix + `/[^"]+)"`).FindStringSubmatch(page)[1]
	}
	home := want(t, h, "/", http.StatusOK, "1532", "1468", clock(race.Result.Cars[0].RaceTimeS))
	board := want(t, h, follow(home, "tracks"), http.StatusOK, "ghost 0.30 s", clock(race.Result.Cars[0].BestLapS))
	r, err := replay.Decode([]byte(want(t, h, follow(board, "replays"), http.StatusOK)))
	if err == nil {
		_, err = r.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestARealServersRoomsAreListed(t *testing.T) {
	rooms, err := server.Start("127.0.0.1:0", server.Config{Rooms: []room.Config{{Name: "paddock", Settings: race.DefaultSettings()}}})
	if err != nil {
		t.Fatal(err)
	}
	defer rooms.Close()
	want(t, newHandler(Config{Server: rooms}), "/", http.StatusOK, "<bdi>paddock</bdi>", "<bdi>parkland</bdi>")
	rooms.Close()
	want(t, newHandler(Config{Server: rooms}), "/healthz", http.StatusServiceUnavailable)
	if listed := rooms.Rooms(); listed != nil {
		t.Error("a closed server lists", listed)
	}
}

func TestARoomIsListedWithItsOptions(t *testing.T) {
	listed := wire.RoomInfo{Name: "laps", Laps: 3, Options: game.Options{Car: "formula", Mode: game.HotLap}}
	page := want(t, newHandler(Config{Server: &part{rooms: []wire.RoomInfo{listed}}}), "/", http.StatusOK)
	if !strings.Contains(page, "formula") || !strings.Contains(page, "5-minute hot lap") || strings.Contains(page, "3 laps") {
		t.Error(page)
	}
}

func TestNamesStayText(t *testing.T) {
	const markup, turned = `<script>alert("x")</script><img src=x onerror='y'>&amp;`, "\u202eשלום\u2069\n"
	race := racetest.Plan{Names: []string{markup, turned}, Track: racetest.Oval(markup, 60)}.Run(t, markup)
	race.Room = markup
	h := newHandler(Config{Name: markup, Server: &part{rooms: []wire.RoomInfo{{Name: markup, Track: turned}}}, Store: openStore(t, race)})
	for _, path := range []string{"/", "/tracks", "/tracks/" + race.Track.Board()} {
		page := want(t, h, path, http.StatusOK)
		tree, err := html.Parse(strings.NewReader(page))
		if err != nil || strings.ContainsAny(page, "\u202e\u2069") {
			t.Fatalf("%s can be turned round, or does not parse: %v", path, err)
		}
		var names []string
		for node := range tree.Descendants() {
			if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img") {
				t.Errorf("%s has a %s element", path, node.Data)
			} else if node.Type == html.TextNode && node.Parent.Data == "bdi" {
				names = append(names, node.Data)
			}
		}
		if !slices.Contains(names, markup) || !slices.Contains(names, "\ufffdשלום\ufffd\ufffd") {
			t.Errorf("%s shows the names %q", path, names)
		}
	}
}

func TestEmptyAndMissingPagesSayWhy(t *testing.T) {
	for text, s := range map[string]*store.Store{"No records yet": openStore(t), "keeps no results": nil} {
		h := newHandler(Config{Server: new(part), Store: s})
		want(t, h, "/", http.StatusOK, text, "No room is open")
		want(t, h, "/tracks", http.StatusOK, text)
		for _, path := range []string{"/tracks/none", "/replays/none.replay", "/replays/..%2fstandings.db", "/debug/pprof"} {
			want(t, h, path, http.StatusNotFound, `href="./../style.css"`)
		}
	}
}

func TestAStoreThatCannotBeReadKeepsItsPathToItself(t *testing.T) {
	s := openStore(t)
	_ = s.Close()
	if page := want(t, newHandler(Config{Server: new(part), Store: s}), "/", http.StatusInternalServerError); strings.Contains(page, ".db") {
		t.Error(page)
	}
}

func TestHealthFailsWithTheServerOrTheStoreButNotTheFleet(t *testing.T) {
	rooms, fleet, s := new(part), &part{fault: errors.New("NATS is away")}, openStore(t)
	h := newHandler(Config{Server: rooms, Store: s, Fleet: fleet})
	want(t, h, "/healthz", http.StatusOK, "ok\nrooms: ok\nstore: ok\nfleet: NATS is away\n")
	rooms.fault = errors.New("draining")
	want(t, h, "/healthz", http.StatusServiceUnavailable, "unhealthy\nrooms: draining\n")
	rooms.fault = nil
	if _ = s.Close(); s.MarkPublished("any") == nil {
		t.Fatal("a closed store could write")
	}
	want(t, h, "/healthz", http.StatusServiceUnavailable, "rooms: ok\nstore: ", "closed")
	want(t, h, "/metrics", http.StatusOK, "ghostline_healthy 0\n", "ghostline_store_writable 0\n", "ghostline_fleet_up 0\n")
}

func TestMetricsAreWellFormedAndDocumented(t *testing.T) {
	rooms := &part{stats: server.Stats{Rooms: 7, RacesEnded: 9}}
	rooms.stats.Ticks.Counts[0], rooms.stats.Ticks.Counts[8], rooms.stats.Ticks.Counts[16] = 5, 2, 1
	text := want(t, newHandler(Config{Server: rooms, Store: openStore(t), Fleet: rooms}), "/metrics", http.StatusOK,
		"ghostline_rooms 7\n", "ghostline_races_total 9\n", "ghostline_fleet_servers 3\n", "ghostline_healthy 1\n", "go_goroutines ",
		`_bucket{le="0.004"} 5`, `_bucket{le="0.005"} 7`, `_bucket{le="+Inf"} 8`)
	if problems, err := promlint.New(strings.NewReader(text)).Lint(); err != nil || len(problems) > 0 {
		t.Error(problems, err)
	}
	manual, err := os.ReadFile("../../docs/host/standings.md")
	for _, name := range regexp.MustCompile(`# TYPE ghostline_(\w+)`).FindAllStringSubmatch(text, -1) {
		if !strings.Contains(string(manual), "`"+name[1]+"`") {
			t.Errorf("the manual lacks %s (%v)", name[1], err)
		}
	}
}

func TestACrowdIsRationedAndLeavesTheHealthCheckFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rooms := new(part)
		h, began := newHandler(Config{Server: rooms}), time.Now()
		var crowd sync.WaitGroup
		var served, refused atomic.Int64
		for range 1000 {
			crowd.Go(func() {
				if ask(t, h, http.MethodGet, "/").Code == http.StatusOK {
					served.Add(1)
				} else {
					refused.Add(1)
				}
			})
		}
		synctest.Wait()
		if want(t, h, "/healthz", http.StatusOK); time.Since(began) > 0 {
			t.Error("the health check waited")
		}
		crowd.Wait()
		if served.Load() < 600 || served.Load() > 620 || refused.Load() == 0 || rooms.asked.Load() != 2 {
			t.Errorf("in 3 s, %d were served from %d pages, and %d refused", served.Load(), rooms.asked.Load(), refused.Load())
		}
	})
}

func TestTheServerOnlyReadsAndLimitsHeaders(t *testing.T) {
	s, err := Start("127.0.0.1:0", Config{Server: new(part), HeadingFont: "OTTO"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := Start(s.Addr().String(), Config{Server: new(part)}); err == nil {
		t.Error("a second server took the same address")
	}
	for _, c := range []struct {
		method, path string
		status       int
	}{
		{"GET", "/style.css", 200}, {"GET", "/icon.svg", 200}, {"GET", "/display.otf", 200}, {"HEAD", "/", 200},
		{"POST", "/", 405}, {"DELETE", "/metrics", 405}, {"GET", "/" + strings.Repeat("a", 2*maxHeaderBytes), 431},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, "http://"+s.Addr().String()+c.path, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); response.StatusCode != c.status || (len(body) == 0) != (c.method == "HEAD") {
			t.Errorf("%s %.20s: status %d and %d bytes", c.method, c.path, response.StatusCode, len(body))
		}
	}
}
