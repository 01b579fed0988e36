package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
)

func TestAnExportedTrackIsRacedDirectly(t *testing.T) {
	for _, name := range []string{"eight.xml", "eight.csv"} {
		path := filepath.Join(t.TempDir(), name)
		want := callJSON[trackInfo](t, "track", "convert", "flyover", path)
		if got := callJSON[trackInfo](t, "track", "info", path); !got.Closed || math.Abs(got.LengthM/want.LengthM-1) > 0.001 {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
		for _, car := range callJSON[game.Result](t, "race", "--track", path, "--laps", "1", "--bots", "2").Cars {
			if car.Laps != 1 {
				t.Errorf("%s: %+v", name, car)
			}
		}
	}
}

// hookXML is a lap that stops far from its start.
const hookXML = `<params name="hook"><section name="Header"><attnum name="version" val="4"/></section>
<section name="Main Track"><attnum name="width" val="12"/><section name="Track Segments">
<section name="a"><attstr name="type" val="str"/><attnum name="lg" val="300"/></section>
<section name="b"><attstr name="type" val="lft"/><attnum name="radius" val="60"/><attnum name="arc" unit="deg" val="150"/></section>
</section></section></params>`

func hookFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "hook.xml")
	if err := os.WriteFile(path, []byte(hookXML), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnUnfinishedLoopIsDescribedConvertedAndClosed(t *testing.T) {
	hook, draft := hookFile(t), filepath.Join(t.TempDir(), "draft.json")
	info := callJSON[trackInfo](t, "track", "info", hook)
	if info.Closed || !info.Unfinished || math.Round(info.LengthM) != 457 || info != callJSON[trackInfo](t, "track", "convert", hook, draft) {
		t.Errorf("got %+v", info)
	}
	if loop := callJSON[trackInfo](t, "track", "close", draft, draft, "--force"); !loop.Closed || loop.Unfinished {
		t.Errorf("closed in place, it is %+v", loop)
	}
}

func TestAnOutputThatWouldLoseTheTrackIsRefused(t *testing.T) {
	hook := hookFile(t)
	for _, args := range [][]string{
		{"convert", hook, hook}, {"close", hook, hook}, {"report", "speedway", "--html", hook}, {"convert", hook, ""}, {"generate", ""},
	} {
		status, _, stderr := call(t, append([]string{"track"}, args...)...)
		if kept, _ := os.ReadFile(hook); status != cli.StatusFailed || strings.Count(stderr, "\n") != 1 || string(kept) != hookXML {
			t.Fatalf("%q: status %d: %q", args, status, stderr)
		}
	}
}

func TestAnImportSaysWhatItChangedAndTakesAScale(t *testing.T) {
	path, out := filepath.Join(t.TempDir(), "lane.csv"), filepath.Join(t.TempDir(), "lane.json")
	if err := os.WriteFile(path, []byte("x,y,width\n0,0,4\n300,0,4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const widened = "widened the road from 4 m to 6 m"
	if got := callJSON[struct{ Changes []string }](t, "track", "info", path).Changes; len(got) != 1 || got[0] != widened {
		t.Errorf("the changes are %q", got)
	}
	if _, _, stderr := call(t, "race", "--track", path, "--bots", "1"); !strings.Contains(stderr, widened) {
		t.Errorf("a race says %q", stderr)
	}
	if got := callJSON[trackInfo](t, "track", "convert", "--scale", "2.5", path, out); math.Round(got.LengthM) != 750 || got.WidthM != 10 {
		t.Errorf("scaled, it is %+v", got)
	}
	whole := callJSON[trackInfo](t, "track", "info", "speedway")
	if got := callJSON[trackInfo](t, "track", "info", "--scale", "2", "speedway"); !got.Closed || math.Abs(got.LengthM-2*whole.LengthM) > 0.1 {
		t.Errorf("twice %+v is %+v", whole, got)
	}
	for _, bad := range []string{"0", "-1", "NaN", "1e9"} {
		if status, _, stderr := call(t, "track", "info", "--scale="+bad, path); status != cli.StatusUsage || !strings.Contains(stderr, "scale") {
			t.Errorf("%s: status %d: %q", bad, status, stderr)
		}
	}
}
