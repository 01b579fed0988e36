package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/database"
	"ghostline/net/client"
	"ghostline/net/session"
	"ghostline/net/wire"
	"ghostline/server/store"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

// transcript is what a process has written so far.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// served is a process of serve, on loopback.
type served struct {
	*exec.Cmd
	t        *testing.T
	addr     string
	out, log transcript
}

func startServe(t *testing.T, home string, args ...string) *served {
	t.Helper()
	return newServe(t, home, args...).start()
}

func newServe(t *testing.T, home string, args ...string) *served {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	s := &served{t: t, Cmd: exec.Command(self, append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, args...)...)}
	s.Stdout, s.Stderr, s.Env = &s.out, &s.log, append(os.Environ(), asGame+"=1", "GHOSTLINE_HOME="+home)
	return s
}

func (s *served) start() *served {
	s.t.Helper()
	start(s.t, s.Cmd)
	s.t.Cleanup(s.kill)
	s.addr = s.logged(`msg=listening addr=(\S+)`)
	return s
}

func (s *served) kill() { _, _ = s.Process.Kill(), s.Wait() }

// logged waits for a pattern in the log, and returns its last group.
func (s *served) logged(pattern string) string {
	s.t.Helper()
	var found []string
	await(s.t, pattern, func() bool {
		log := s.log.String()
		if strings.Contains("\n"+log, "\nghostline: ") {
			s.t.Fatal(log)
		}
		found = regexp.MustCompile(pattern).FindStringSubmatch(log)
		return found != nil
	})
	return found[len(found)-1]
}

// racer is a player who is always ready, until the server goes.
type racer struct {
	*session.Session
	results chan game.Result
}

func (s *served) join(room string) racer {
	s.t.Helper()
	player, err := session.Connect(s.t.Context(), s.addr, "", session.Config{
		Join:      wire.Join{Profile: wire.Profile{Name: "Racer"}, Seats: 1, Room: room},
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	})
	check(s.t, err)
	s.t.Cleanup(player.Close)
	r := racer{player, make(chan game.Result, 100)}
	go func() {
		defer close(r.results)
		for {
			status, err := player.Race(s.t.Context())
			if err != nil {
				return
			}
			r.results <- *status.Last.Result
		}
	}()
	return r
}

// dash writes the shortest track that can be raced.
func dash(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "dash.json")
	check(t, trackfile.Write(file, tracks.Track{Name: "dash", Segments: []tracks.Segment{tracks.StraightTile(250)}}))
	return file
}

// keptRaces checks a database, and returns its results.
func keptRaces(t *testing.T, path string) []store.Race {
	t.Helper()
	standings, err := store.Open(path, store.Options{})
	check(t, err)
	races, err := standings.Recent(1000)
	check(t, err)
	check(t, standings.Close())
	db, err := database.Connect(path, database.ForReading)
	check(t, err)
	var verdict string
	check(t, db.QueryRowContext(t.Context(), `PRAGMA integrity_check`).Scan(&verdict))
	if check(t, db.Close()); verdict != "ok" {
		t.Error(verdict)
	}
	return races
}

// Several rooms finish at about the same time, so each kill falls among commits. GHOSTLINE_TEST_KILLS=N repeats it.
func TestKillingServeLosesNoResultThatWasAnnounced(t *testing.T) {
	t.Parallel()
	rounds, _ := strconv.Atoi(os.Getenv("GHOSTLINE_TEST_KILLS"))
	var running sync.WaitGroup
	for series := range uint64(4) {
		running.Go(func() {
			t.Run(fmt.Sprint(series), func(t *testing.T) {
				home, random := t.TempDir(), rand.New(rand.NewPCG(1, series))
				for range max(rounds, 1) {
					killAmongResults(t, home, time.Duration(series*series*random.Uint64N(30_000))*time.Microsecond, series%2 == 0)
				}
			})
		})
	}
	running.Wait()
}

func killAmongResults(t *testing.T, home string, delay time.Duration, onPlayer bool) {
	prefix := fmt.Sprint(time.Now().UnixMilli()%1e8, "-")
	s := startServe(t, home, "--track", dash(t))
	racers := map[string]racer{}
	for i := range 6 {
		racers[fmt.Sprint(prefix, i)] = s.join(fmt.Sprint(prefix, i))
	}
	for deadline := time.Now().Add(2 * time.Minute); onPlayer && len(racers[prefix+"0"].results) == 0 || s.out.String() == "" && !onPlayer; {
		if time.Sleep(200 * time.Microsecond); time.Now().After(deadline) {
			t.Fatal("no race ended:", s.log.String())
		}
	}
	time.Sleep(delay)
	s.kill()

	var announced []string
	for line := range strings.Lines(s.out.String()) {
		r := decodeLine[struct {
			game.Result
			Room string
		}](t, line)
		announced = append(announced, r.Room+r.StateHash)
	}
	for _, r := range racers {
		go r.Close() // each waits a second for the dead server
	}
	for room, r := range racers {
		for result := range r.results {
			announced = append(announced, room+result.StateHash)
		}
	}
	kept := keptRaces(t, filepath.Join(home, "standings-0.db"))
	for _, result := range announced {
		if !slices.ContainsFunc(kept, func(r store.Race) bool { return r.Room+r.Result.StateHash == result }) {
			t.Errorf("%s was announced, and is not among the %d that were kept", result, len(kept))
		}
	}
	t.Logf("killed %v after the first of %d announcements", delay, len(announced))
}

func TestTheFirstSignalLetsARaceEndAndABackupHoldsIt(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "club.db")
	s := startServe(t, t.TempDir(), "--track", dash(t), "--database", file)
	player := s.join("")
	await(t, "the race", func() bool { return player.Status().Phase == client.InRace })
	early, late := file+".early", file+".late"
	callJSON[struct{}](t, "backup", early, "--database", file)
	check(t, s.Process.Signal(syscall.SIGTERM))
	s.logged("press Ctrl-C again")
	check(t, s.Wait())
	if printed := decodeLine[game.Result](t, s.out.String()); !printed.Cars[0].Finished || (<-player.results).StateHash != printed.StateHash {
		t.Errorf("%+v", printed)
	}
	callJSON[struct{}](t, "backup", late, "--database", file)
	if before, after := len(keptRaces(t, early)), len(keptRaces(t, late)); before != 0 || after != 1 {
		t.Errorf("the backups hold %d and %d results", before, after)
	}
	if status, _, said := call(t, "backup", late, "--database", file); status != cli.StatusFailed || !strings.Contains(said, "exists") {
		t.Errorf("a backup onto another: status %d: %s", status, said)
	}
}

// A terminal that closes sends SIGHUP twice, and takes with it whatever was reading the output.
func TestAHangUpLetsARaceEndAndKeepsItsResult(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := newServe(t, home, "--track", dash(t))
	reader, writer, err := os.Pipe()
	check(t, err)
	s.Stdout = writer
	player := s.start().join("")
	await(t, "the race", func() bool { return player.Status().Phase == client.InRace })
	check(t, errors.Join(reader.Close(), writer.Close()))
	for range 2 {
		check(t, s.Process.Signal(syscall.SIGHUP))
		s.logged("press Ctrl-C again")
	}
	_ = s.Wait() // it fails, since it could not print the result
	if result := <-player.results; !s.ProcessState.Exited() || len(result.Cars) != 1 || len(keptRaces(t, filepath.Join(home, "standings-0.db"))) != 1 {
		t.Errorf("%v, with %+v: %s", s.ProcessState, result, s.log.String())
	}
}

func TestUnderNohupAHangUpChangesNothing(t *testing.T) {
	t.Parallel()
	s := newServe(t, t.TempDir(), "--track", dash(t))
	nohup := exec.Command("nohup", s.Args...)
	s.Path, s.Args = nohup.Path, nohup.Args
	check(t, s.start().Process.Signal(syscall.SIGHUP))
	if result := <-s.join("").results; len(result.Cars) != 1 || strings.Contains(s.log.String(), "draining") {
		t.Error(s.log.String())
	}
}

func TestServeRefusesADamagedDatabaseEvenIfItIsTheDefault(t *testing.T) {
	home := t.TempDir()
	t.Setenv("GHOSTLINE_HOME", home)
	file, err := os.ReadFile("../../server/store/testdata/v1.db")
	check(t, err)
	const pageBytes, racesRoot = 4096, 3
	clear(file[(racesRoot-1)*pageBytes:][:pageBytes])
	check(t, os.WriteFile(filepath.Join(home, "standings-0.db"), file, 0o600))
	if status, _, said := call(t, "serve", "--listen", "127.0.0.1:0"); status != cli.StatusFailed || !strings.Contains(said, "damaged") {
		t.Errorf("status %d: %s", status, said)
	}
}

func TestTheSecondSignalEndsServeAtOnce(t *testing.T) {
	t.Parallel()
	s := startServe(t, t.TempDir(), "--laps", "99")
	player := s.join("")
	await(t, "the race", func() bool { return player.Status().Phase == client.InRace })
	for range 2 {
		check(t, s.Process.Signal(syscall.SIGTERM))
		s.logged("press Ctrl-C again")
		time.Sleep(100 * time.Millisecond)
	}
	if err := s.Wait(); err == nil || s.out.String() != "" {
		t.Errorf("%v: %s", err, s.out.String())
	}
}

func TestServersNeedNoSettingsToKeepOutOfEachOthersDatabases(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	const where = `database=(\S+)`
	first, second := startServe(t, home).logged(where), startServe(t, home).logged(where)
	if first == second {
		t.Errorf("both use %s", first)
	}
	unwritable := filepath.Join(first, "home")
	homeless := startServe(t, unwritable, "--http", "0")
	homeless.logged("results will not be kept")
	if health := homeless.page("/healthz"); !strings.HasPrefix(health, "unhealthy") {
		t.Error(health)
	}
	link := filepath.Join(t.TempDir(), "link.db")
	check(t, os.Symlink(first, link))
	for path, want := range map[string]string{first: "another server", link: "another server", unwritable: "cannot keep a database", home: "is a folder"} {
		if status, _, said := call(t, "serve", "--listen", "127.0.0.1:0", "--database", path); status != cli.StatusFailed || !strings.Contains(said, want) {
			t.Errorf("%s: status %d: %s", path, status, said)
		}
	}
}
