package showroom_test

import (
	"testing"

	"ghostline/game"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/showroom"
	"ghostline/ui/internal/uitest"
)

type screen func(*shell.Window)

func (s screen) Update(win *shell.Window) { s(win) }

func TestAPreviewKeepsToItsAreaAndSaysWhatThereIsRoomFor(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	for _, class := range game.Classes() {
		for _, r := range []paint.Rect{{W: 260, H: 90}, {W: 320, H: 170}, {W: 300, H: 320}, {W: 600, H: 240}} {
			p.Show(screen(func(win *shell.Window) { showroom.Preview(win, r, class, 0) }))
			p.Wait(3 * uitest.FrameTime)
			for _, m := range p.Form.Marks {
				if !r.Inset(-0.01, -0.01).Holds(m.Area) {
					t.Errorf("%s in %v: %q is at %v", class.Name, r, m.Text, m.Area)
				}
			}
			roomy := r.H > 90
			if !p.Sees("GRIP") || p.Sees("…") || p.Sees(page.Capitalised(class.Name)) != roomy || p.Sees(class.Summary[:12]) != roomy {
				t.Errorf("%s in %v: %s", class.Name, r, p.Text())
			}
		}
	}
}

func TestThePodiumHasTheWinnerHighestAndInTheMiddle(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	p.Wait(uitest.FrameTime)
	r := paint.Rect{X: 50, Y: 50, W: 300, H: 440}
	steps := showroom.Podium(p.Form.Sheet, r, game.Formula, []int{4, 5, 6}, 1)
	first, second, third := steps[0].Front, steps[1].Front, steps[2].Front
	if second.X > first.X || first.X > third.X || first.Y > second.Y || second.Y > third.Y {
		t.Errorf("the steps are at %v, %v and %v", first, second, third)
	}
	for _, step := range steps {
		if !r.Holds(step.Front) || !r.Holds(step.Above) {
			t.Errorf("%+v is outside %v", step, r)
		}
	}
	if alone := showroom.Podium(p.Form.Sheet, r, game.Rally, []int{4}, 1); len(alone) != 1 {
		t.Errorf("one car has %d steps", len(alone))
	}
}
