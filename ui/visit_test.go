package ui

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/lab/study"
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/widget"
)

func TestAFreshWindowResumesAfterEveryStep(t *testing.T) {
	t.Parallel()
	options := laptop(t, shortStudy)
	p := consenting(t, options)
	steps, code := p.visit().steps, p.visit().Code
	for _, step := range steps[:len(steps)-1] {
		// The window before it is not closed, so nothing is saved that a crash would not have saved.
		p = newPlayer(t, Options{Start: Visit, Home: options.Home})
		p.awaits(code)
		if p.do(widget.Accept); p.visit().step() != step {
			t.Fatalf("resumed at %v, not at %v", p.visit().step(), step)
		}
		p.advance()
	}
	p.expect("That was the last race")
	data := p.stored()
	if who := data.Participants[0]; !who.Finished || who.Simulated || len(data.Background) != 1 || len(data.Races) != 3 ||
		len(data.Answers) != 4 || data.Answers[3].Value != 2 || len(data.Comments) != 2 || data.Comments[1].Text != "=fine" {
		t.Errorf("stored %+v", data)
	}
}

func TestConsentIsNotSuggestedAndDecliningStoresNothing(t *testing.T) {
	p := newPlayer(t, laptop(t, shortStudy))
	p.awaits("Before you begin")
	p.do(widget.Accept, widget.Accept)
	p.pick("No, thank you")
	if p.expect("nothing about you has been stored"); len(p.stored().Participants)+p.stored().Withdrawn > 0 {
		t.Errorf("stored %+v", p.stored())
	}
}

func TestKeysFromTheRaceOrThePageBeforeAnswerNothing(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	p.advanceTo(study.RacePage, 1)
	p.skipRace()
	p.press(widget.Left, widget.Accept)
	for range 3 * time.Second / frameTime {
		p.frame(device.State{Input: widget.Input{Held: widget.Left | widget.Accept}})
	}
	p.do(widget.Accept, widget.Back)
	if p.expect("Was it fun?"); len(p.stored().Answers) > 0 {
		t.Fatalf("stored %+v", p.stored().Answers)
	}
	p.click("4")
	p.pick("4") // the second half of a double click
	p.expect("Any jumps?")
	p.frame(device.State{Input: widget.Input{Digit: 5}})
	held := device.State{Input: widget.Input{Typed: []rune("5"), Repeating: true}}
	for !p.sees("anything else") {
		p.frame(held)
	}
	if p.frame(held); p.visit().comment.String() != "" {
		t.Errorf("a held number key wrote %q", p.visit().comment.String())
	}
}

func TestAnAnswerCanBeChangedOrSkipped(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	p.advanceTo(study.QuestionPage, 1)
	p.number(1)
	p.do(widget.Back, widget.Right, widget.Right, widget.Accept)
	p.pick("Skip")
	p.write("half a thou")
	p.wait(draftEvery)
	<-p.idle
	if data := p.stored(); len(data.Answers) != 1 || data.Answers[0].Value != 3 || data.Comments[0].Text != "half a thou" {
		t.Errorf("stored %+v and %+v", data.Answers, data.Comments)
	}
	p.write("g")
	p.write("ht")
	if p.close(); p.stored().Comments[0].Text != "half a thought" {
		t.Errorf("closing the window kept %+v", p.stored().Comments)
	}
}

func TestAFailedWriteIsShownAndCanBeTriedAgain(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	p.advanceTo(study.RacePage, 1)
	db, err := sql.Open("sqlite", p.records.path())
	must(t, err)
	defer func() { must(t, db.Close()) }()
	for _, give := range []func(){p.skipRace, func() { p.wait(afterRaceDeaf); p.number(4) }} {
		_, err = db.Exec(`CREATE TRIGGER broken BEFORE UPDATE ON participants BEGIN SELECT RAISE(ABORT, 'simulated fault'); END`)
		must(t, err)
		give()
		p.wait(afterRaceDeaf)
		p.do(widget.Accept)
		p.expect("could not be saved")
		_, err = db.Exec(`DROP TRIGGER broken`)
		must(t, err)
		p.pick("Try again")
	}
	if data := p.stored(); !p.sees("Any jumps?") || len(data.Races) != 2 || data.Answers[0].Value != 4 {
		t.Errorf("stored %+v; the screen reads: %s", data.Answers, p.text())
	}
}

func TestAFolderThatCannotHoldAVisitIsReportedBeforeConsent(t *testing.T) {
	options := laptop(t, shortStudy)
	must(t, os.Mkdir(filepath.Join(options.Home, studyDatabase+"-probe"), 0o700)) // in the way of the test for room
	p := newPlayer(t, options)
	p.awaits("no room for a visit")
	p.expect(startVisit)
}

func TestEveryPageLeadsToWithdrawalAndBack(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	for v := p.visit(); v.step().Page != study.ThanksPage; p.advance() {
		before := p.text()
		p.pick("Withdraw")
		p.expect("cannot be undone")
		if p.do(widget.Accept); p.text() != before {
			t.Fatalf("keeping the data led from %q to %q", before, p.text())
		}
	}
	p.pick("Withdraw")
	p.pick("Delete my data")
	if p.expect("has been deleted"); len(p.stored().Participants) > 0 {
		t.Errorf("stored %+v", p.stored())
	}
}

func TestAParticipantWithdrawsLaterByCode(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	code := p.visit().Code
	p.pick("Take a break")
	p.pick("Stop for now")
	p.pick("Resume or withdraw by code")
	p.write(strings.ToLower(code[:3]))
	p.pick("Withdraw")
	p.expect("No visit on this laptop has that code")
	p.write(code[3:])
	p.pick("Withdraw")
	if p.pick("Delete my data"); p.stored().Withdrawn != 1 {
		t.Errorf("the screen reads: %s", p.text())
	}
}

func TestNothingInARaceGivesTheLevelAway(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	p.advanceTo(study.RacePage, 1)
	s := p.racing()
	for _, screen := range []string{"Position", "Paused"} {
		p.expect(screen)
		calm, cars := slices.Clone(p.form.Marks), len(p.stage.cars)
		s.status.RTT, s.frame.Silence = time.Second, 3*time.Second
		for i := range s.frame.Cars {
			s.frame.Cars[i].Ghosted, s.frame.Confirmed.Cars[i].Ghosted = true, true
			s.frame.Ghosts = append(s.frame.Ghosts, wire.Ghost{Of: i, Car: s.frame.Cars[i], ErrorM: 2})
		}
		if p.wait(frameTime); !slices.Equal(calm, p.form.Marks) || len(p.stage.cars) != cars || p.sees("Restart") {
			t.Errorf("lag changed the screen to: %s", p.text())
		}
		s.status.RTT, s.frame.Silence, s.frame.Ghosts = 0, 0, nil
		p.press(widget.Back)
	}
}

func TestARealRaceIsAnonymousPausesAndIsRunAgainIfBrokenOff(t *testing.T) {
	options := laptop(t, shortStudy)
	options.Name = "Zoë"
	p := consenting(t, options)
	p.advanceTo(study.RacePage, study.WarmUp)
	p.do(widget.Accept)
	p.awaits("Position")
	g := p.visit().race.party
	if names := g.frame.Entrants; len(names) != 1 || names[0].Name != participantName {
		t.Errorf("the grid is %+v", names)
	}
	p.frame(device.State{PadLost: true})
	p.until("the pause", func() bool { return g.frame.Paused })
	g.server.Close()
	p.awaits("The race could not be run")
	p.wait(afterRaceDeaf)
	p.pick("Try again")
	if p.expect("Warm-up"); len(p.stored().Races) > 0 {
		t.Errorf("stored %+v", p.stored().Races)
	}
}

func TestAGamepadsLeversDriveTheCarButNotInAPause(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	p.advanceTo(study.RacePage, study.WarmUp)
	p.racing()
	for _, want := range []game.Input{game.NewInput(-0.5, 0.25, 0), {}} {
		p.frame(device.State{Levers: device.Levers{Steer: -0.5, Throttle: 0.25}})
		if got, _ := p.drivers[0].Drive(nil); got != want {
			t.Errorf("the car got %+v, want %+v", got, want)
		}
		p.press(widget.Back)
	}
}

func TestTheAutopilotMarksItsVisitsAndKeepsOutOfPeoples(t *testing.T) {
	options := laptop(t, shortStudy)
	consenting(t, options)
	options.Autopilot, options.Participant = true, 5
	if all := consenting(t, options).stored().Participants; all[0].Simulated || !all[1].Simulated || all[1].Number != 5 {
		t.Errorf("stored %+v", all)
	}
	options.Participant = 1
	newPlayer(t, options).awaits("the autopilot may not drive it")
}
