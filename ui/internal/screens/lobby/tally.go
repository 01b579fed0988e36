package lobby

import (
	"cmp"
	"strconv"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/widget"
)

const (
	// A tally of more than tallyRows scrolls.
	tallyRows, tallyRowHeight = 5, 26
	lastRaceHeight            = 52
)

// tally shows what everyone has won so far.
type tally struct {
	list  widget.List
	clear widget.Confirm
}

func newTally() tally { return tally{list: widget.List{ID: "tally", RowHeight: tallyRowHeight}} }

// show cuts the tally from the top of r, once anyone has raced.
func (t *tally) show(f *widget.Form, r *paint.Rect, g *play.Game) {
	const listMargins = 13
	room, scores := &g.Status.Lobby, g.Status.Tally.Scores
	if len(scores) == 0 {
		return
	}
	heading := r.CutTop(page.LabelHeight, 0)
	_, wins, points := tallyCells(heading.Inset(page.ListPadding, 0))
	page.Headings(f, []page.Cell{wins, points}, "WINS", "PTS")
	page.Label(f, &heading, "Tally · "+hud.Count(g.Status.Tally.Races, "race"))
	area := r.CutTop(float64(min(len(scores), tallyRows))*tallyRowHeight+listMargins, page.RowGap)
	f.Rows(area, &t.list, len(scores), func(i int, row paint.Rect) {
		who, here := current(room, scores[i])
		ink := paint.Bright
		if !here {
			ink = paint.Faint
		} else if scores[i].Player == room.You {
			ink = paint.Accent
		}
		page.Badge(f, &row, who.Colour)
		name, wins, points := tallyCells(row)
		name.Write(f, who.Name, paint.Small, ink)
		wins.Write(f, strconv.Itoa(scores[i].Wins), paint.Small, paint.Amber)
		points.Write(f, strconv.Itoa(scores[i].Points), paint.Small, ink)
	})
}

func tallyCells(row paint.Rect) (name, wins, points page.Cell) {
	points = page.Right(row.CutRight(44, 0))
	wins = page.Right(row.CutRight(38, 0))
	return page.Left(row), wins, points
}

// current returns the name and colour that someone in the tally has now, or had when they last raced if they have left.
func current(room *wire.Lobby, score wire.Score) (who wire.Profile, here bool) {
	for i := range room.Players {
		if seats := room.Players[i].Profiles(); room.Players[i].ID == score.Player && score.Seat >= 0 && score.Seat < len(seats) {
			return seats[score.Seat], true
		}
	}
	return score.Profile, false
}

// lastRace draws who won the last race, and reports whether the player asked for all of its result.
func lastRace(f *widget.Form, r paint.Rect, last *wire.LastRace) bool {
	pressed := f.Tile("last race", r)
	r = r.Inset(page.ListPadding, 5)
	f.Text(r.CutRight(12, 4), "›", paint.Heading, paint.Muted, paint.Right)
	result := &last.Result
	f.Text(r.CutTop(r.H/2, 0), "Last: "+catalogue.Title(result.Track), paint.Small, paint.Muted, paint.Left)
	first, news := result.Cars[0], ""
	switch {
	case len(result.Teams) > 0:
		news = hud.TeamName(result.Teams[0].Team) + " team won"
	case first.Finished && result.Mode == game.HotLap:
		news = first.Name + " has pole"
	case first.Finished:
		news = first.Name + " won"
	}
	f.Text(r, cmp.Or(news, "Nobody finished"), paint.Small, paint.Bright, paint.Left)
	return pressed
}
