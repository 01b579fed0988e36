package study

// Page is a kind of screen in a visit.
type Page string

// The pages, in the order in which they first come. Consent comes before the visit begins.
const (
	CodePage       Page = "code"
	BackgroundPage Page = "background" // Item indexes Design.Background
	ControlsPage   Page = "controls"
	RacePage       Page = "race"     // Race is WarmUp, or counts from 1
	QuestionPage   Page = "question" // about Race; Item indexes Design.Questions
	CommentPage    Page = "comment"  // about Race
	ThanksPage     Page = "thanks"
)

// Step is one screen of a visit.
type Step struct {
	Page       Page
	Race, Item int
}

// Steps lists the screens of a visit in order.
func (d *Design) Steps() []Step {
	steps := []Step{{Page: CodePage}}
	for i := range d.Background {
		steps = append(steps, Step{BackgroundPage, 0, i})
	}
	steps = append(steps, Step{Page: ControlsPage}, Step{RacePage, WarmUp, 0})
	for race := 1; race <= len(d.races()); race++ {
		steps = append(steps, Step{RacePage, race, 0})
		for i := range d.Questions {
			steps = append(steps, Step{QuestionPage, race, i})
		}
		steps = append(steps, Step{CommentPage, race, 0})
	}
	return append(steps, Step{Page: ThanksPage})
}

// next returns the first step that the rows do not show as done.
func (r *visitRows) next() Step {
	for _, step := range r.design.Steps() {
		done := r.passed[step]
		switch step.Page {
		case BackgroundPage:
			done = done || r.answers[answerKey{beforeRaces, r.design.Background[step.Item].ID}] != 0
		case QuestionPage:
			done = done || r.answers[answerKey{step.Race, r.design.Questions[step.Item].ID}] != 0
		case RacePage:
			_, done = r.races[step.Race]
		}
		if !done {
			return step
		}
	}
	return Step{Page: ThanksPage}
}
