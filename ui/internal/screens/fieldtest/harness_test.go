package fieldtest

import (
	"os"
	"path/filepath"
	"testing"

	"ghostline/net/questionnaire"
	"ghostline/server/race"
	"ghostline/server/study/records"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/participant"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/studyguest"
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
	l := New(p.Shell, p.Launcher, studyguest.New(p.Shell, p.Connector))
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

func must(t testing.TB, err error) {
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
func (p *player) stored() *records.Data {
	p.T.Helper()
	data, err := records.Read(p.laptop.data.path())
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

func (p *player) visit() *participant.Visit {
	p.T.Helper()
	v, ok := p.Screen().(*participant.Visit)
	if !ok {
		p.T.Fatalf("no visit is open; the screen reads: %s", p.Text())
	}
	return v
}

// saved returns the open visit's record.
func (p *player) saved() *records.Visit {
	saved, _ := p.visit().Record.(*records.Visit)
	return saved
}

// awaitConsent waits for the first page that a participant sees, in whatever language.
func (p *player) awaitConsent() {
	p.T.Helper()
	p.Until("consent", func() bool { _, waiting := p.Screen().(*organiser); return !waiting })
}

// takeOver is the organiser's way from the end of a visit to their own screen.
func (p *player) takeOver() {
	p.T.Helper()
	p.Frame(device.State{Input: widget.Input{Pressed: widget.Back, Held: widget.Back}})
	p.Hold(device.State{Input: widget.Input{Held: widget.Back}}, organiserHold+2*uitest.FrameTime)
	p.settle()
	p.expect(startVisit)
}

// consenting returns a player on the first page of a new visit.
func consenting(t *testing.T, options setUp) *player {
	t.Helper()
	p := newPlayer(t, options)
	p.awaitConsent()
	p.do(widget.Next, widget.Accept)
	return p
}

// skipRace ends the race that is due with a simulated result, without driving it.
func (p *player) skipRace() {
	p.T.Helper()
	saved, index := p.saved(), p.visit().Step().Race
	p.visit().Complete(&p.Window, func() error { return saved.SaveRace(records.RaceRecord{Index: index, Level: race.L1}) })
	p.Wait(uitest.FrameTime)
	p.settle()
}

// advance completes the present step by keys.
func (p *player) advance() {
	p.T.Helper()
	switch p.visit().Step().Page {
	case questionnaire.RacePage:
		p.skipRace()
		p.Wait(shell.IgnoreAfterRace)
	case questionnaire.BackgroundPage, questionnaire.QuestionPage:
		p.number(2)
	case questionnaire.CommentPage:
		p.Write("=fine")
		fallthrough
	default:
		p.do(widget.Accept)
	}
}

func (p *player) advanceTo(page questionnaire.Page, race int) {
	p.T.Helper()
	for v := p.visit(); v.Step().Page != page || v.Step().Race != race; {
		at := v.Step()
		p.advance()
		if v.Step() == at {
			p.T.Fatalf("stuck at %v: %s", v.Step(), p.Text())
		}
	}
}

// racing starts the race that is due on a stand-in for its server.
func (p *player) racing() *uitest.Stub {
	v, s := p.visit(), &uitest.Stub{}
	s.Says.Lobby.Solo = true
	course := p.saved().Design.Courses[0]
	s.StartRace(course)
	v.Stage = func(*shell.Window, *participant.Visit) shell.Screen {
		return &visitRace{
			visit: &visit{Visit: p.saved(), pages: v, world: scene.NewWorld(course)},
			game:  &play.Game{Session: s}, opened: true, began: p.Now, reports: make(chan race.Report, 1),
		}
	}
	p.Press(widget.Accept)
	p.Wait(2 * uitest.FrameTime)
	return s
}
