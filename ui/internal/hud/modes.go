package hud

import (
	"fmt"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/internal/geom"
	"ghostline/internal/timetext"
	"ghostline/ui/internal/paint"
)

const (
	outNewsS  = 3  // how long it is news that a car has dropped out
	lastCallS = 30 // the end of a hot-lap round, whose clock turns amber
)

// OutMark is the note beside a car that has dropped out.
const OutMark = "OUT"

// ModeName returns what players call a mode.
func ModeName(m game.RaceMode) string {
	switch m {
	case game.Elimination:
		return "Elimination"
	case game.HotLap:
		return "Hot lap"
	case game.Teams:
		return "Teams"
	}
	return "Race"
}

// TeamName returns what players call a team.
func TeamName(team game.Team) string {
	if team == game.RedTeam {
		return "Red"
	}
	return "Blue"
}

// TeamInk returns a team's colour, light enough to write in.
func TeamInk(team game.Team) paint.Colour {
	if team == game.RedTeam {
		return paint.Danger
	}
	return 0x6db8ffff
}

func (v *View) hotLap() bool { return v.Race.Mode == game.HotLap }

func (v *View) out(car int) bool { return v.Race.Out(&v.Confirmed.Cars[car]) }

// roundLeftS returns the time until a hot-lap round's flag.
func (v *View) roundLeftS() float64 {
	return (float64(mode.Flag(v.Race)) - max(v.Tick, float64(game.StartTick))) * game.TickSeconds
}

// roundLeft stands in a hot-lap round where a race counts its laps.
func roundLeft(s *paint.Sheet, r paint.Rect, v *View) {
	leftS, ink := max(v.roundLeftS(), 0), paint.Bright
	if leftS < lastCallS {
		ink = paint.Amber
	}
	s.Text(r.CutTop(20, 0), "TIME LEFT", paint.Caption, paint.Muted, paint.Left)
	s.Fit(r, timetext.Seconds(int(math.Ceil(leftS))), ink, paint.Left, paint.Title, paint.Heading, paint.Strong)
}

// lapClock writes the time of a hot lap so far.
func (v *View) lapClock() string {
	if car := v.confirmed(); mode.RunningUp(car) || car.Finished() {
		return NoTime
	}
	return timetext.Millis(MS(max(v.lapS(), 0)))
}

// finishWords is the headline for a car that has nothing left to drive.
func (h *HUD) finishWords(v *View) (string, paint.Colour) {
	switch {
	case v.out(v.Car):
		return "OUT IN " + Ordinal(h.place(v)), paint.Danger
	case v.hotLap(): // the place may yet change
		return "TIME UP", paint.Accent
	}
	return h.labels.Finished(h.place(v)), paint.Accent
}

// modeNote returns what a mode writes at the end of a car's row of the order, if anything. It marks the ground of a car
// that would drop out, or that has a handicap.
func (h *HUD) modeNote(s *paint.Sheet, ground paint.Rect, v *View, car int) (words string, ink paint.Colour, noted bool) {
	if slices.Contains(h.dropping, car) {
		s.Box(ground, 5, paint.Danger.Alpha(0.3))
	}
	if share := mode.Handicap(v.Race, &v.Confirmed, v.Entrants, car) / mode.MaxHandicap; share > 0 {
		bar := ground.Inset(8, 0)
		s.Box(paint.Rect{X: bar.X, Y: bar.Y + bar.H - 2, W: bar.W * share, H: 2}, 0, paint.Amber)
	}
	switch bestMS := v.Confirmed.Cars[car].BestLapMS; {
	case v.hotLap() && bestMS > 0 && car == h.order[0]:
		return LapTime(int(bestMS)), paint.Accent, true
	case v.hotLap():
		return LapTime(int(bestMS)), paint.Muted, true
	case v.out(car):
		return OutMark, paint.Faint, true
	}
	return "", 0, false
}

// observeCut finds who would drop out of an elimination race if its next cut came now.
func (h *HUD) observeCut(race *game.Race, s *game.State) {
	if race.Mode == game.Elimination {
		h.cut = mode.NextCut(race, s)
		h.dropping = h.order[h.cut.Left-h.cut.Dropping : h.cut.Left]
	}
}

// modeNews cuts a line on how the mode stands from the top of r, and another for the followed car's handicap.
func (h *HUD) modeNews(s *paint.Sheet, r *paint.Rect, v *View) {
	switch {
	case v.raceS() < 0: // the start lights are up there
	case v.Race.Mode == game.Elimination:
		h.cutNews(s, r.CutTop(noticeHeight, gap), v)
	case v.Race.Mode == game.Teams && v.raceS() < controlsS:
		team := v.Entrants[v.Car].Team()
		h.notice(s, r.CutTop(noticeHeight, gap), "Every place scores for the "+team.String()+" team", TeamInk(team))
	case v.Race.Mode == game.Teams:
		h.teamScore(s, r.CutTop(noticeHeight, gap), v)
	case v.hotLap():
		if words, ink := v.roundNews(); words != "" {
			h.notice(s, r.CutTop(noticeHeight, gap), words, ink)
		}
	}
	if percent := math.Round(100 * mode.Handicap(v.Race, &v.Confirmed, v.Entrants, v.Car)); percent > 0 {
		h.notice(s, r.CutTop(noticeHeight, gap), fmt.Sprintf("Handicap: %.0f%% slower", percent), paint.Amber)
	}
}

func (v *View) roundNews() (string, paint.Colour) {
	switch car := v.confirmed(); {
	case v.raceS() < controlsS:
		return "The best lap wins. Cars cannot touch", paint.Bright
	case car.Finished():
		return "Others are on their last lap", paint.Muted
	case v.roundLeftS() <= 0:
		return "Time is up, but this lap counts", paint.Amber
	case mode.RunningUp(car):
		return "The lap begins at the line", paint.Bright
	}
	return "", 0
}

// cutNews says who drops out next, over a bar that runs down to the cut.
func (h *HUD) cutNews(s *paint.Sheet, r paint.Rect, v *View) {
	const steadyWidth, barHeight = 340, 3 // the card keeps its width while its words change
	words, ink := h.cutWords(v)
	r = r.Centred(min(max(s.Width(words, paint.Strong)+28, steadyWidth), r.W), r.H)
	s.Fit(h.card(s, r), words, ink, paint.Centre, paint.Strong, paint.Small)
	if h.cut.Dropping > 0 {
		bar := r.Inset(cardRadius, 1)
		bar.W *= geom.Clamp(h.cut.AheadM/h.cut.LengthM, 0, 1)
		s.Box(bar.CutBottom(barHeight, 0), 0, ink)
	}
}

func (h *HUD) cutWords(v *View) (string, paint.Colour) {
	cut, ahead := h.cut, fmt.Sprintf(" in %.0f m", 10*math.Ceil(h.cut.AheadM/10))
	if cut.Left < len(h.order) {
		if newest := h.order[cut.Left]; v.raceS()-float64(v.Confirmed.Cars[newest].FinishMS)/1000 < outNewsS {
			return fmt.Sprintf("%s is out: %d left", v.Entrants[newest].Name, cut.Left), paint.Amber
		}
	}
	switch {
	case cut.Dropping == 0:
		return "The first to the finish wins", paint.Bright
	case v.raceS() < controlsS:
		return "Whoever is last drops out" + ahead, paint.Bright
	case cut.AheadM <= 0:
		return "Deciding who is out", paint.Amber
	case v.driving() && slices.Contains(h.dropping, v.Car):
		return "You drop out" + ahead, paint.Danger
	case cut.Dropping > 1:
		return fmt.Sprintf("The last %d drop out%s", cut.Dropping, ahead), paint.Bright
	}
	return v.Entrants[h.dropping[0]].Name + " drops out" + ahead, paint.Bright
}

// teamScore gives the points that the teams would have if the race ended now.
func (h *HUD) teamScore(s *paint.Sheet, r paint.Rect, v *View) {
	r = h.card(s, r.Centred(min(240, r.W), r.H))
	for _, score := range mode.TeamScore(&v.Confirmed, v.Entrants, h.order) {
		if score.Team == game.RedTeam {
			s.Text(r, fmt.Sprint(TeamName(score.Team), "  ", score.Points), paint.Strong, TeamInk(score.Team), paint.Left)
		} else {
			s.Text(r, fmt.Sprint(score.Points, "  ", TeamName(score.Team)), paint.Strong, TeamInk(score.Team), paint.Right)
		}
	}
	s.Text(r, "–", paint.Strong, paint.Muted, paint.Centre)
}
