package load

import (
	"math"
	"strings"
	"testing"
	"time"

	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/server/web"
)

func startServer(t *testing.T, config server.Config) Options {
	t.Parallel()
	config.Rooms = []room.Config{{Name: "main", Settings: race.DefaultSettings()}}
	h, err := server.Start("127.0.0.1:0", config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	pages, err := web.Start("127.0.0.1:0", web.Config{Server: h})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pages.Close() })
	return Options{Rooms: 2, Players: 2, Time: 5 * time.Second, Addr: h.Addr().String(), HTTP: pages.Addr().String()}
}

func TestTheFiguresComeFromTheServersMetrics(t *testing.T) {
	opened := &room.Config{Settings: race.DefaultSettings()}
	opened.Bots = 0
	o := startServer(t, server.Config{Opened: opened, Password: "pizza"})
	o.Password = "pizza"
	f, err := Measure(t.Context(), o)
	// Four players send 50 packets a second each, and are sent 25. A busy machine may lose some.
	if err != nil || f.PacketsIn < 50 || f.PacketsIn > 250 || f.PacketsOut < 25 || f.BytesIn < 23*f.PacketsIn || f.BytesOut < 23*f.PacketsOut ||
		f.TickMSP50 == 0 || f.OnTimeShare == 0 {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestARefusalEndsTheMeasurement(t *testing.T) {
	if _, err := Measure(t.Context(), startServer(t, server.Config{})); err == nil || !strings.Contains(err.Error(), "there is no room named") {
		t.Errorf("got %v", err)
	}
}

func TestAPercentileIsNeverUnderstated(t *testing.T) {
	before := histogram{{1, 500}, {5, 500}, {10, 500}, {math.Inf(1), 500}}
	h := histogram{{1, 550}, {5, 598}, {10, 599}, {math.Inf(1), 600}}.since(before)
	if got := [...]float64{h.quantileMS(0.5), h.quantileMS(0.99), h.quantileMS(1), h.shareOver(5)}; got != [...]float64{1, 10, -1, 0.02} {
		t.Errorf("got %v", got)
	}
}

func TestAnotherProgramsMetricsAreRefused(t *testing.T) {
	for _, text := range []string{"", "<html>", "up 1\n", "# TYPE " + ticksMetric + " gauge\n" + ticksMetric + " 1\n"} {
		if _, err := parseMetrics(strings.NewReader(text)); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
