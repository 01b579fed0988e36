package host

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/questionnaire"
	"ghostline/server/race"
	"ghostline/server/study"
	"ghostline/server/study/records"
)

func near(got, want, within float64) bool { return math.Abs(got-want) <= within }

func kinds(r *records.RaceRecord, kind records.Kind) []records.Outage {
	return slices.DeleteFunc(slices.Clone(r.Outages), func(o records.Outage) bool { return o.Kind != kind })
}

func TestEachRaceRecordsTheLinkThatWasGivenAndTheOneThatWasHad(t *testing.T) {
	l := newLab(t, "levels = ['L1', 'L3', 'far', 'cafe']\nwarm_up_laps = 1\n", `[network]
group_size = 2
[[named_levels]]
name = "far"
link = "150ms,jitter=30ms,loss=10%"
[[named_levels]]
name = "cafe"
link = "trace:cafe.csv"`)
	l.join(1)
	l.arrive(func(p *person) { p.conditions.Delay = 30 * time.Millisecond })
	data := l.finish()
	checkWhole(t, data, 2, 4)
	for number, ownMS := range map[int]float64{1: 10, 2: 60} {
		for _, r := range racesOf(data, number) {
			checkLink(t, &r, ownMS)
			checkOutages(t, &r)
			if (r.Role == "") != (r.Index == questionnaire.WarmUp) || !slices.Equal(r.MarksS, []float64{float64(number)}) || r.Device != "keyboard" {
				t.Errorf("participant %d has %+v", number, r.RaceDetail)
			}
		}
	}
}

func TestARaceRecordsNoGapAfterTheFinishAndNoModelOfRivalsThatItLacked(t *testing.T) {
	l := newLab(t, oneRace+"rivals = 'free'\n", "[network]\ngroup_size = 2")
	quick := l.join(1)[0]
	slow := l.arrive(func(p *person) { p.driver = "scripted:easy" })
	l.untilMidRace()
	r := l.host.groups[0].race
	l.until("the first finish", func() bool { return r.online.Sim.Final.Cars[r.seatOf(l.host.members[0]).car].Finished() })
	l.run(50 * time.Millisecond)
	quick.kill()
	if got := racesOf(l.finish(slow), 1)[0]; got.Measured.Gaps > 0 || got.Measured.Loss > 0 || got.DriverHash != "" {
		t.Errorf("the link %+v, and the rivals' model %q", got.Measured, got.DriverHash)
	}
}

// checkLink wants the given link on top of the participant's own, and only for a victim.
func checkLink(t *testing.T, r *records.RaceRecord, ownMS float64) {
	t.Helper()
	gaps, m := kinds(r, records.GapKind), r.Measured
	right := near(m.RTTMeanMS, ownMS, 4) && m.JitterMS < 1 && m.Loss == 0 && m.Gaps == 0 && r.Link == ""
	switch victim := r.Role == records.Victim; {
	case victim && r.Level == "far":
		right = near(m.RTTMeanMS, ownMS+150, 8) && near(m.JitterMS, 28, 6) && near(m.Loss, 0.19, 0.1) && strings.HasPrefix(r.Link, "150ms")
	case victim && r.Level == "cafe":
		right = near(m.RTTMeanMS, ownMS+40, 8) && m.Gaps == len(gaps) && near(m.LongestGapS, 1, 0.15) && r.Link == "trace:cafe.csv"
	}
	if !right {
		t.Errorf("%s at %s, on %v ms: given %q, had %+v, with the gaps %+v", r.Role, r.Level, ownMS, r.Link, m, gaps)
	}
}

func checkOutages(t *testing.T, r *records.RaceRecord) {
	t.Helper()
	outages, gaps := kinds(r, records.OutageKind), kinds(r, records.GapKind)
	if (len(outages) > 0) != (r.Level == race.L3) || r.Level == "cafe" && len(gaps) == 0 || r.Level == race.L1 && len(gaps) > 0 {
		t.Errorf("%s has %d outages and %d gaps", r.Level, len(outages), len(gaps))
	}
	for _, o := range outages {
		if o.Own != (r.Role == records.Victim) || !o.OnScreen || o.Car != 0 {
			t.Errorf("a %s has %+v", r.Role, o)
		}
	}
}

// The races are saved without being driven.
func TestTheVictimsRoleGoesRoundEvenly(t *testing.T) {
	for _, c := range []struct{ size, victims, repeats int }{{2, 1, 2}, {3, 1, 2}, {3, 1, 3}, {4, 1, 2}, {4, 2, 2}, {3, 2, 3}} {
		l := newLab(t, "", fmt.Sprintf("[network]\ngroup_size = %d\nvictims = %d", c.size, c.victims))
		design := l.config.Design
		design.Repeats, design.WarmUpLaps = c.repeats, 0
		var visits []*records.Visit
		for number := range c.size {
			visit, err := l.host.store.Begin(design, number+1, records.Entry{})
			must(t, err)
			visits = append(visits, visit)
		}
		must(t, l.host.store.FormGroup(visits, c.size))
		for _, visit := range visits {
			l.host.seat(l.host.add(visit))
		}
		g, turns := l.host.groups[0], map[race.Level][]int{}
		for i, planned := range design.Plan(g.number) {
			order, victims := g.pickVictims(i+1, g.members)
			driven := map[*records.Visit]records.RaceRecord{}
			for place, m := range order {
				driven[m.visit] = records.RaceRecord{Index: i + 1}
				if place >= victims {
					continue
				}
				driven[m.visit] = records.RaceRecord{Index: i + 1, RaceDetail: records.RaceDetail{Role: records.Victim}}
				for _, level := range []race.Level{planned.Level, race.Level(fmt.Sprint("with a fault: ", planned.Level != race.L1))} {
					if turns[level] == nil {
						turns[level] = make([]int, c.size)
					}
					turns[level][m.seatNumber()-1]++
				}
			}
			must(t, l.host.store.SaveRaces(visits, i+1, driven))
		}
		for level, counts := range turns {
			if len(turns) != 5 || slices.Max(counts)-slices.Min(counts) > 1 {
				t.Errorf("%+v, %s: %v", c, level, counts)
			}
		}
	}
}

func TestGroupsRaceAtOnceEachInItsOwnOrder(t *testing.T) {
	l := newLab(t, "levels = ['L1', 'L3']\nwarm_up_laps = 0\n", "[network]\ngroup_size = 2\nbots = 1")
	l.join(4)
	l.until("two races at once", func() bool { return l.host.Summary().Races == 2 })
	data := l.finish()
	checkWhole(t, data, 4, 2)
	for i, p := range data.Participants {
		first := racesOf(data, p.Number)[0]
		if p.Group != i/2+1 || first.Level != l.config.Design.Plan(p.Group)[0].Level || len(first.Result.Cars) != 3 || first.Car == 0 || first.DriverHash == "" {
			t.Errorf("%+v began with %s in car %d", p, first.Level, first.Car)
		}
	}
}

func TestTheOrganiserCanStartASmallerGroup(t *testing.T) {
	l := newLab(t, oneRace, "")
	l.join(2)
	l.until("two to wait", func() bool { return l.host.Overview().SmallGroup == 2 })
	l.host.StartSmallGroup()
	l.run(time.Second)
	if l.raceTick() == 0 {
		t.Error("they still wait")
	}
}

func TestAPersonWhoRacesASimulatedDriverIsARehearsal(t *testing.T) {
	l := newLab(t, oneRace, "[network]\ngroup_size = 2")
	l.join(1)
	l.arrive(func(p *person) { p.simulated = true })
	data := l.finish()
	if len(data.Participants) != 1 || !data.Participants[0].Simulated || len(data.LeftOut.Participants) != 1 || data.LeftOut.Participants[0].Simulated {
		t.Errorf("%+v, and left out %+v", data.Participants, data.LeftOut.Participants)
	}
}

func TestADesignThatCannotRunOverANetworkIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"version = 1":                       "",
		"version = 2":                       "",
		"version = 2\nmethod = 'threshold'": "study run",
		"version = 2\ntrack = 'rally-1'\nlaps = 1\nwarm_up_laps = 1\n[network]\nbots = 60": "cannot race on",
	} {
		design, err := study.Parse([]byte(file), "")
		must(t, err)
		if err := Check(design); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestTheControlLeavesItsVictimAmongTheOthers(t *testing.T) {
	l := newLab(t, "levels = ['L1']\nwarm_up_laps = 0\n", "")
	design := l.config.Design
	parkland, err := race.NamedCourse("parkland")
	must(t, err)
	design.Courses[0], design.FreezeControl, design.Laps = parkland, true, 2
	restartHost(l)
	people := l.join(3)
	slowest := math.Inf(1) // that the victim is drawn for the last onlooker
	fastest := 0.0         // that the victim's speedometer reads
	var frame client.Frame
	show := func(seat int) {
		people[l.host.groups[0].race.seats[seat].member.visit.Number-1].session.Frame(&frame)
	}
	l.until("the control's end", func() bool {
		if step := people[0].view.State.Next; step.Race == 2 && l.raceTick() > game.StartTick+game.Ticks(4) && l.elapsed%(5*pump) == 0 {
			show(2)
			slowest = min(slowest, frame.Confirmed.Cars[0].Speed())
			show(0)
			fastest = max(fastest, frame.SpeedMPS(0))
		}
		return people[0].view.State.Next.Page == questionnaire.ThanksPage
	})
	races := racesOf(l.stored(), 1)
	timeOf := func(r records.RaceRecord) float64 {
		return r.Result.Cars[slices.IndexFunc(r.Result.Cars, func(c game.CarResult) bool { return c.Car == 0 })].RaceTimeS
	}
	usual, control := timeOf(races[0]), timeOf(races[1])
	t.Logf("%.1f s at L1 and %.1f s in the control, with %d outages", usual, control, len(races[1].Outages))
	if control > 1.05*usual || len(races[1].Outages) < 8 || slowest > 1 {
		t.Errorf("the victim loses time, or is not seen to stop: at least %.1f m/s", slowest)
	}
	if fastest > game.Classic.TopSpeedMPS {
		t.Errorf("the victim's speedometer reads %.0f m/s", fastest)
	}
}
