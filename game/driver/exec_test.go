package driver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/tracks"
)

const playArgument = "play-driver"

// TestMain lets the test binary stand in for an outside program.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == playArgument {
		play(os.Args[2], os.Args[3:])
		return
	}
	os.Exit(m.Run())
}

func play(part string, arguments []string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var q question
		if json.Unmarshal(lines.Bytes(), &q) != nil {
			os.Exit(9)
		}
		switch part {
		case "say":
			fmt.Print(arguments[0], "\r\n\r\n")
		case "count":
			fmt.Printf(`{"throttle": %v}`+"\n", float64(q.Tick%game.FullPedal)/game.FullPedal)
		case "steer":
			fmt.Printf(`{"steer": %v, "throttle": %v}`+"\n", 12*q.Curvature[1]-2*q.HeadingError-0.15*q.Offset, 12-q.Speed)
		case "exit":
			os.Exit(3)
		case "flood":
			fmt.Print(strings.Repeat("x", 2*maxAnswerBytes))
		case "wait-for":
			for _, err := os.Stat(arguments[0]); err != nil; _, err = os.Stat(arguments[0]) {
				time.Sleep(time.Millisecond)
			}
			fmt.Println(`{"throttle": 1}`)
		case "spawn":
			child := exec.Command(os.Args[0], playArgument, "hang")
			child.Stderr = ok(os.OpenFile(arguments[0], os.O_WRONLY, 0))
			child.Stdin = strings.NewReader("{}\n")
			if child.Start() == nil {
				fmt.Println(`{"throttle": 1}`)
			}
			time.Sleep(time.Minute)
		case "hang":
			time.Sleep(time.Minute)
		}
	}
}

// outside returns a race, just started, whose one car is driven by this binary.
func outside(t *testing.T, part string, live bool) (*testRace, *program) {
	t.Helper()
	h := newRace(defaultCourse(), 1, 1, "")
	h.state.Tick = game.StartTick
	d := ok(startProgram(append([]string{os.Args[0], playArgument}, strings.Split(part, "|")...), Seat{Race: h.Race, Live: live}))
	t.Cleanup(func() { _ = d.Close() })
	h.drivers[0] = d
	return h, d.(*program)
}

func TestAProgramCanLapFromWhatItIsTold(t *testing.T) {
	h, _ := outside(t, "steer", false)
	if c := h.finish().state.Cars[0]; !c.Finished() || c.WallHits > 0 {
		t.Errorf("got to %v m, with %d wall hits", c.Along, c.WallHits)
	}
}

func TestEachTickGetsItsOwnAnswer(t *testing.T) {
	h, _ := outside(t, "count", false)
	for range 100 {
		want := uint8(h.state.Tick % game.FullPedal)
		if h.step(); h.controls[0].Throttle != want {
			t.Fatalf("tick %d got the answer %d, want %d", h.state.Tick, h.controls[0].Throttle, want)
		}
	}
}

func TestAProgramIsNotAskedDuringTheCountdown(t *testing.T) {
	h, d := outside(t, "exit", false)
	h.state.Tick = game.StartTick - 1
	if _, err := d.Drive(h.state); err != nil {
		t.Error(err)
	}
}

func TestAFaultyProgramGetsOneClearError(t *testing.T) {
	for part, words := range map[string]string{
		"exit":                  "during the race",
		"flood":                 "a line of over",
		"hang":                  "flush the output",
		"say|hello\x1b[2J":      `"hello\x1b[2J", which is not a JSON object`,
		`say|{"steer": "left"}`: "steer as",
	} {
		h, d := outside(t, part, false)
		if part == "hang" {
			d.timeout = 20 * time.Millisecond
		}
		for range 2 {
			_, err := d.Drive(h.state)
			wantError(t, err, words)
		}
	}
}

func TestAProgramThatCannotRunIsRefusedUpFront(t *testing.T) {
	wantError(t, Check("exec: "), "names no program")
	wantError(t, Check("exec:./no-such-driver --fast"), `cannot find the driver program "./no-such-driver"`)
	wantError(t, Check("exec:./exec_test.go"), "driver program")
}

func TestALiveRaceHearsOfAFailedStartFromTheFirstAnswer(t *testing.T) {
	h, gone := newRace(defaultCourse(), 1, 1, ""), []string{filepath.Join(t.TempDir(), "gone")}
	_, err := startProgram(gone, Seat{Race: h.Race})
	wantError(t, err, "cannot start the driver")
	d := ok(startProgram(gone, Seat{Race: h.Race, Live: true}))
	defer closeAll(d)
	for h.state.Tick, err = game.StartTick, nil; err == nil; {
		_, err = d.Drive(h.state)
	}
	wantError(t, err, "cannot be started")
}

func TestAFaultInReadingAnAnswerStopsThatDriverAlone(t *testing.T) {
	lines := bufio.NewScanner(strings.NewReader("{}\n"))
	lines.Split(func([]byte, bool) (int, []byte, error) { panic("bang") })
	_, err := new(program).read(lines)
	wantError(t, err, "bang")
}

func TestALiveRaceGoesOnWithoutTheAnswer(t *testing.T) {
	signal := filepath.Join(t.TempDir(), "go")
	h, _ := outside(t, "wait-for|"+signal, true)
	if h.run(10); h.controls[0].Throttle != 0 {
		t.Fatal("the car moved before any answer")
	}
	if err := os.WriteFile(signal, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for ; h.controls[0].Throttle == 0; h.step() { // a program that never answers ends this with its time-out
		time.Sleep(time.Millisecond)
	}
}

func TestTheQuestionIsPositiveToTheRight(t *testing.T) {
	h := newRace(openRoad(tracks.StraightTile(200), tracks.TurnTile(90, 50), tracks.StraightTile(200)), 1, 1, "", "")
	h.put(0, 102, 2, 0.25, -3)
	h.put(1, 132, -4, 0, 9)
	var q struct {
		Tick, Speed, Offset, Width, Position float64
		HeadingError                         float64 `json:"heading_error"`
		Curvature                            []float64
		Cars                                 []nearby
		Class                                class
	}
	if err := json.Unmarshal(ok(ask(Seat{Race: h.Race}, LineOf(h.Course, game.Classic), h.state)), &q); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(q.Tick, q.Speed, q.Offset, q.Width, q.HeadingError, len(q.Curvature), q.Curvature[19:21], q.Position, q.Cars, q.Class)
	if want := "200 -3 2 14 0.25 40 [0 0.02] 2 [{1 30 -4 9}] {classic 40 15 14 7 0}\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestAnswers(t *testing.T) {
	for line, want := range map[string]game.Input{
		`{"steer": -7, "throttle": 1e999, "brake": -1}`: {Steer: -game.FullSteer, Throttle: game.FullPedal},
		"\ufeff" + `{"brake": 1, "note": [1]}`:          {Brake: game.FullPedal},
		`{"rescue": true}`:                              {Rescue: true},
		`{"handbrake": true, "rescue": false}`:          {Handbrake: true},
	} {
		if got, err := parseAnswer([]byte(line)); got != want || err != nil {
			t.Errorf("%s: got %+v and %v", line, got, err)
		}
	}
	for line, words := range map[string]string{
		`{"steer": NaN}`: "not a JSON object", `[0, 1, 0]`: "not a JSON object", `null`: "not a JSON object",
		`{"steer": null}`: "not a number", `{"brake": "1"}`: "not a number", `{"throttle": true}`: "not a number",
		`{"rescue": 2}`: "true or false", `{"handbrake": "on"}`: "gave handbrake", `{"gas": 1}`: "names no control",
	} {
		_, err := parseAnswer([]byte(line))
		wantError(t, err, words)
	}
}

func FuzzParseAnswer(f *testing.F) {
	f.Add([]byte(`{"steer": -0.5, "throttle": 2e3, "brake": 0, "rescue": false}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		in, err := parseAnswer(line)
		if err != nil && (len(err.Error()) > 800 || strings.ContainsAny(err.Error(), "\n\r\x1b")) {
			t.Errorf("the error is not one short line: %q", err)
		}
		if in.Steer < -game.FullSteer || in.Steer > game.FullSteer || max(in.Throttle, in.Brake) > game.FullPedal {
			t.Errorf("%+v is out of range", in)
		}
	})
}
