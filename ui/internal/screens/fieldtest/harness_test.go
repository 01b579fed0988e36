package fieldtest

import (
	"os"
	"path/filepath"
	"testing"

	"ghostline/game"
	"ghostline/lab/study"
	"ghostline/server/race"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// setUp is what the command line says.
type setUp struct {
	Home, Name, StudyFile string
	Participant           int
	Autopilot             bool
	Admit                 bool // as `study run` does
}

// player is at a laptop, on its organiser's screen.
type player struct {
	*uitest.Player
	laptop *Laptop
}

func newPlayer(t *testing.T, o setUp) *player {
	t.Helper()
	p := uitest.New(t, uitest.Options{Home: o.Home, Name: o.Name, Autopilot: o.Autopilot})
	l := New(p.Shell, p.Launcher)
	l.StudyFile, l.Participant = o.StudyFile, o.Participant
	l.reveal = func(string) {}
	p.Show(l.Organiser(o.Admit))
	return &player{p, l}
}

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

// withStudy returns the options of `study run` with a study file, in a new data folder.
func withStudy(t *testing.T, studyText string) setUp {
	t.Helper()
	file := filepath.Join(t.TempDir(), "short.toml")
	must(t, os.WriteFile(file, []byte(studyText), 0o600))
	return setUp{Admit: true, Home: t.TempDir(), StudyFile: file}
}

// stored returns what is on the disk, as another process would find it.
func (p *player) stored() *study.Data {
	p.T.Helper()
	data, err := study.Read(p.laptop.records.path())
	must(p.T, err)
	return data
}

// settle makes frames until the screen waits for nothing, and takes input.
func (p *player) settle() {
	p.T.Helper()
	for range 2 {
		p.Until("the end of the work", func() bool { return !p.Jobs.Blocked() && !p.Turning() })
		p.Wait(2 * uitest.FrameTime)
	}
}

func (p *player) do(keys ...widget.Keys) {
	p.T.Helper()
	for _, key := range keys {
		p.Press(key)
		p.settle()
	}
}

func (p *player) pick(text string) {
	p.T.Helper()
	p.Click(text)
	p.settle()
}

func (p *player) number(digit int) {
	p.T.Helper()
	p.Frame(device.State{Input: widget.Input{Digit: digit}})
	p.settle()
}

func (p *player) expect(text string) {
	p.T.Helper()
	if !p.Sees(text) {
		p.T.Fatalf("want %q; the screen reads: %s", text, p.Text())
	}
}

func (p *player) visit() *visit {
	p.T.Helper()
	v, ok := p.Screen().(*visit)
	if !ok {
		p.T.Fatalf("no visit is open; the screen reads: %s", p.Text())
	}
	return v
}

// consenting returns a player on the first page of a new visit.
func consenting(t *testing.T, options setUp) *player {
	t.Helper()
	p := newPlayer(t, options)
	p.Until("consent", func() bool { _, ok := p.Screen().(*consent); return ok })
	p.do(widget.Next, widget.Accept)
	return p
}

// skipRace ends the race that is due with a simulated result, without driving it.
func (p *player) skipRace() {
	p.T.Helper()
	v := p.visit()
	if v.race == nil {
		v.race = &visitRace{game: &play.Game{Session: &uitest.Stub{}}, reports: make(chan race.Report, 1)}
	}
	v.race.reports <- race.Report{Result: game.Result{Cars: []game.CarResult{{Name: participantName, Position: 1}}}}
	p.Wait(uitest.FrameTime)
	p.settle()
}

// advance completes the present step by keys.
func (p *player) advance() {
	p.T.Helper()
	switch p.visit().step().Page {
	case study.RacePage:
		p.skipRace()
		p.Wait(shell.IgnoreAfterRace)
	case study.BackgroundPage, study.QuestionPage:
		p.number(2)
	case study.CommentPage:
		p.Write("=fine")
		fallthrough
	default:
		p.do(widget.Accept)
	}
}

func (p *player) advanceTo(page study.Page, race int) {
	p.T.Helper()
	for v := p.visit(); v.step().Page != page || v.step().Race != race; {
		at := v.at
		p.advance()
		if v.at != at+1 {
			p.T.Fatalf("stuck at %v: %s", v.step(), p.Text())
		}
	}
}

// racing starts the race that is due on a stand-in for its server.
func (p *player) racing() *uitest.Stub {
	v, s := p.visit(), &uitest.Stub{}
	s.Says.Lobby.Solo = true
	s.StartRace(v.Design.Course)
	v.world = scene.NewWorld(v.Design.Course)
	v.race = &visitRace{game: &play.Game{Session: s}, began: p.Now, reports: make(chan race.Report, 1)}
	p.Wait(2 * uitest.FrameTime)
	return s
}
