package fieldtest

import (
	"math"
	"time"

	"ghostline/game"
	"ghostline/lab/study/clip"
	"ghostline/net/questionnaire"
	"ghostline/server/spg"
	"ghostline/server/study"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/participant"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/visibility"
)

const slowFrame = time.Second / 30

// clipPlayer shows a trial's two clips, one after the other and in just the same way. They are silent and have no
// display of speed or time, so only the car's motion can tell them apart.
type clipPlayer struct {
	pair   *clip.Pair
	faulty int          // 1 or 2
	camera scene.Camera // as each clip begins

	number  int // of the clip on show
	playedS float64
	scene   shell.Scene

	frames, slowFrames int
	// Of the frames from the start of the outage until the fault was obvious: how many there were, and showed the car.
	faultFrames, seenFrames int
	obvious                 bool
}

func newClipPlayer(pair *clip.Pair, faulty int, world *scene.World, camera questionnaire.Camera) *clipPlayer {
	p := &clipPlayer{pair: pair, faulty: faulty, camera: visibility.Camera(camera), scene: shell.Scene{World: world}}
	p.begin(1)
	return p
}

// begin puts a clip at its first picture, which stands still while its number is read.
func (p *clipPlayer) begin(number int) {
	p.number, p.playedS = number, -study.ClipCardS
	p.scene.Camera = p.camera
}

// Update shows the next frame, or reports false after the second clip.
func (p *clipPlayer) Update(win *shell.Window, w *questionnaire.Words) bool {
	from, to := p.pair.Clean.Ticks()
	p.playedS += min(win.Elapsed, shell.MaxCatchUp).Seconds() // a stall of this computer skips none of the clip
	if from+p.playedS*game.TicksPerSecond > to {
		if p.number == 2 {
			return false
		}
		p.begin(2)
	}
	shown := p.pair.Clean
	if p.number == p.faulty {
		shown = p.pair.Faulty
	}
	moment := shown.At(p.pair.Race, from+max(p.playedS, 0)*game.TicksPerSecond)
	s := &p.scene
	s.Camera.Follow(s.World, &moment.Cars[clip.Onlooker], math.Abs(moment.Tick-s.Tick)*game.TickSeconds)
	s.Tick = moment.Tick
	// The cars wear no numbers, which would be mistaken for the answers.
	s.Cars = append(s.Cars[:0], scene.Car{Car: moment.Cars[clip.Victim], Colour: 1}, scene.Car{Car: moment.Cars[clip.Onlooker]})
	win.Scene, win.KeepAwake = s, true
	win.FullQuality = true
	if p.playedS >= 0 {
		p.observe(win, &moment)
	}
	p.label(win, participant.Fill(w.Clip, "number", p.number))
	return true
}

// label keeps below the cars, where it hides neither.
func (p *clipPlayer) label(win *shell.Window, words string) {
	f := &win.Form
	height, style, ground, ink := 38.0, paint.Strong, paint.Glass, paint.Bright
	if p.playedS < 0 {
		height, style, ground, ink = 76, paint.Title, paint.Accent, paint.Ink
	}
	area := f.Bounds.Inset(page.Margin, page.Margin)
	r := area.CutBottom(height, 0).Centred(min(f.Width(words, style)+height, area.W), height)
	f.Box(r, page.PanelRadius, ground)
	f.Fit(r, words, ink, paint.Centre, style, paint.Small)
}

func (p *clipPlayer) observe(win *shell.Window, moment *clip.Moment) {
	p.frames++
	if win.Elapsed > slowFrame {
		p.slowFrames++
	}
	if p.number != p.faulty || moment.Tick < float64(p.pair.Start) || p.obvious {
		return
	}
	p.faultFrames++
	p.seenFrames += int(visibility.Cars(moment.Cars[:], p.scene.World, &p.scene.Camera, win.Size) >> clip.Victim & 1)
	p.obvious = p.pair.ApartM(moment.Tick) > spg.ObviousErrorM
}

// onScreen reports whether the car was in view for at least half of its fault.
func (p *clipPlayer) onScreen() bool { return p.seenFrames > 0 && 2*p.seenFrames >= p.faultFrames }

func (p *clipPlayer) slowShare() float64 { return float64(p.slowFrames) / float64(max(p.frames, 1)) }
