package fieldtest

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/net/questionnaire"
	"ghostline/server/study"
	"ghostline/server/study/records"
	"ghostline/ui/internal/participant"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// translation returns a study file in which every word is made from a sample. Questions and choices are far longer
// than any in use, and the other words half as long again as the English.
func translation(sample string) string {
	text := func(runes int) string {
		return strings.TrimSpace(string([]rune(strings.Repeat(sample, runes))[:runes]))
	}
	file := fmt.Sprintf("levels = ['L1']\nrepeats = 1\nfreeze_control = false\ntitle = %q\nconsent = %q\ndebriefing = %[2]q\n", text(60), strings.Repeat(text(300)+"\n\n", 4))
	file += fmt.Sprintf("questions = [{id = 'a', text = %q, low = %q, high = %[2]q}]\n", text(400), text(80))
	file += fmt.Sprintf("[[background]]\nid = 'b'\ntext = %q\nchoices = [", text(200))
	for i := range 8 {
		file += fmt.Sprintf("%q, ", fmt.Sprint(i, text(50)))
	}
	file += "]\n[words]\n"
	slots := regexp.MustCompile(`\{\w+\}`)
	words := reflect.ValueOf(study.Default().Words)
	for _, field := range reflect.VisibleFields(words.Type()) {
		if field.Anonymous {
			continue
		}
		english := words.FieldByIndex(field.Index)
		runes := len(slots.ReplaceAllString(english.String(), "")) * 3 / 2
		if len(sample) > 2*len([]rune(sample)) { // such a script says as much in fewer, wider letters
			runes = runes/3 + 1
		}
		file += fmt.Sprintf("%s = %q\n", field.Tag.Get("toml"), text(runes)+strings.Join(slots.FindAllString(english.String(), -1), " "))
	}
	return file
}

func TestEveryPageOfAVisitFitsAndIsTranslated(t *testing.T) {
	for language, sample := range map[string]string{"English": "", "Greek": "αγώνας με τα πολύ ", "Japanese": "車が急に動いた", "Hebrew": "מכונית אחרת קפצה "} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			file := "levels = ['L1']\nrepeats = 1"
			if sample != "" {
				file = translation(sample)
			}
			p := newPlayer(t, withStudy(t, file))
			check := func(page string) {
				t.Helper()
				p.settle()
				p.CheckLayout(page, "")
				shown := regexp.MustCompile(`Enter|Esc|Start|RB|Simulated cause|[A-Z]{6}`).ReplaceAllString(p.Text(), "")
				if word := regexp.MustCompile(`[A-Za-z]{2,}`).FindString(shown); sample != "" && word != "" {
					t.Errorf("%s has the English word %q", page, word)
				}
			}
			p.awaitConsent()
			check("consent")
			p.do(widget.Next, widget.Accept)
			v := p.visit()
			for _, step := range v.Script.Steps() {
				p.advanceTo(step.Page, step.Race)
				if step != v.Step() {
					p.advance()
				}
				check(fmt.Sprint(v.Step()))
				if v.Step() == (questionnaire.Step{Page: questionnaire.RacePage, Race: 1}) {
					checkRace(p, check)
				}
				if v.Step().Page == questionnaire.CommentPage {
					p.Write(strings.Repeat(sample+"? ", questionnaire.MaxTextRunes))
					p.Wait(uitest.FrameTime)
					p.CheckMarks("a long comment")
				}
			}
			v.TakeBreak(&p.Window)
			check("break")
			v.Fail(&p.Window, errors.New("simulated cause"))
			check("failure")
			p.Show(&participant.Withdrawal{Words: v.Words(), Withdraw: func() error { return nil }})
			check("withdrawal")
			p.do(widget.Next, widget.Accept)
			check("farewell")
			design, err := study.Load(p.laptop.StudyFile)
			must(t, err)
			p.Show(p.laptop.newReturning(design))
			check("returning")
		})
	}
}

func checkRace(p *player, check func(page string)) {
	s := p.racing()
	s.Shows.Tick = 0
	check("grid")
	s.Shows.Tick = float64(game.StartTick + game.Ticks(60))
	s.Shows.Cars[game.MaxCars-1].Heading += math.Pi
	check("wrong way")
	mine := &s.Shows.Confirmed.Cars[game.MaxCars-1]
	mine.Gates, mine.FinishMS, mine.LastLapMS = 1e6, 59_000, 599_999
	check("finished")
	p.Press(widget.Back)
	check("pause")
}

func TestTheOrganisersScreensFit(t *testing.T) {
	p := organising(t, t.TempDir())
	p.CheckLayout("no visits", "Nobody has begun yet")
	o, _ := p.Screen().(*organiser)
	for i := range 40 {
		o.visits = append(o.visits, records.Participant{Number: study.MaxNumber - i, Code: "WWWWWW", RacesDone: 59, RacesPlanned: 60, Simulated: i%2 == 0})
	}
	p.Settings.FieldTest.StudyFile, p.Settings.FieldTest.First = strings.Repeat("W", 200)+".toml", study.MaxNumber
	o.Failed(errors.New(strings.Repeat("a long cause, ", 80) + "and its remedy"))
	p.CheckLayout("many visits", "Check again")
	p.Settings.FieldTest.Folder = t.TempDir()
	p.pick("Save a copy")
	p.Awaits("Use this folder")
	p.CheckLayout("picker", "Up one folder")
}
