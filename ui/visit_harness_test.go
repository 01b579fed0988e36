package ui

import (
	"os"
	"path/filepath"
	"testing"

	"ghostline/game"
	"ghostline/lab/study"
	"ghostline/server"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

// shortStudy has one background question, two races and two questions.
const shortStudy = `levels = ["L1", "L3"]
repeats = 1
predictors = ["hold-input"]
background = [{id = "age", text = "Your age?", choices = ["Young", "Old"]}]
questions = [{id = "fun", text = "Was it fun?", low = "No", high = "Yes"}, {id = "jumps", text = "Any jumps?", low = "None", high = "Many"}]
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// laptop returns the options of `study run` with a study file, in a new data folder.
func laptop(t *testing.T, studyText string) Options {
	t.Helper()
	file := filepath.Join(t.TempDir(), "short.toml")
	must(t, os.WriteFile(file, []byte(studyText), 0o600))
	return Options{Start: Visit, Home: t.TempDir(), StudyFile: file}
}

// stored returns what is on the disk, as another process would find it.
func (p *player) stored() *study.Data {
	p.t.Helper()
	data, err := study.Read(p.records.path())
	must(p.t, err)
	return data
}

// settle makes frames until the screen waits for nothing, and takes input.
func (p *player) settle() {
	p.t.Helper()
	for range 2 {
		p.until("the end of the work", func() bool { return p.task == nil && p.next == nil && p.nextFocus == nil })
		p.wait(2 * frameTime)
	}
}

func (p *player) do(keys ...widget.Keys) {
	p.t.Helper()
	for _, key := range keys {
		p.press(key)
		p.settle()
	}
}

func (p *player) pick(text string) {
	p.t.Helper()
	p.click(text)
	p.settle()
}

func (p *player) number(digit int) {
	p.t.Helper()
	p.frame(device.State{Input: widget.Input{Digit: digit}})
	p.settle()
}

func (p *player) expect(text string) {
	p.t.Helper()
	if !p.sees(text) {
		p.t.Fatalf("want %q; the screen reads: %s", text, p.text())
	}
}

func (p *player) visit() *visit {
	p.t.Helper()
	v, ok := p.screen.(*visit)
	if !ok {
		p.t.Fatalf("no visit is open; the screen reads: %s", p.text())
	}
	return v
}

// consenting returns a player on the first page of a new visit.
func consenting(t *testing.T, options Options) *player {
	t.Helper()
	p := newPlayer(t, options)
	p.until("consent", func() bool { _, ok := p.screen.(*consent); return ok })
	p.do(widget.Next, widget.Accept)
	return p
}

// skipRace ends the race that is due with a simulated result, without driving it.
func (p *player) skipRace() {
	p.t.Helper()
	v := p.visit()
	if v.race == nil {
		v.race = &visitRace{party: &party{session: &stub{}}, reports: make(chan server.Report, 1)}
	}
	v.race.reports <- server.Report{Result: game.Result{Cars: []game.CarResult{{Name: participantName, Position: 1}}}}
	p.wait(frameTime)
	p.settle()
}

// advance completes the present step by keys.
func (p *player) advance() {
	p.t.Helper()
	switch p.visit().step().Page {
	case study.RacePage:
		p.skipRace()
		p.wait(afterRaceDeaf)
	case study.BackgroundPage, study.QuestionPage:
		p.number(2)
	case study.CommentPage:
		p.write("=fine")
		fallthrough
	default:
		p.do(widget.Accept)
	}
}

func (p *player) advanceTo(page study.Page, race int) {
	p.t.Helper()
	for v := p.visit(); v.step().Page != page || v.step().Race != race; {
		at := v.at
		if p.advance(); v.at != at+1 {
			p.t.Fatalf("stuck at %v: %s", v.step(), p.text())
		}
	}
}

// racing starts the race that is due on a stand-in for its server.
func (p *player) racing() *stub {
	v, s := p.visit(), &stub{}
	s.status.Lobby.Solo = true
	s.startRace(v.Design.Course)
	v.world = render.NewWorld(v.Design.Course)
	v.race = &visitRace{party: &party{session: s}, began: p.now, reports: make(chan server.Report, 1)}
	p.wait(2 * frameTime)
	return s
}
