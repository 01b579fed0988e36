package results

import (
	"fmt"

	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/widget"
)

// roomHeight is that of the strip in which the room goes on below the results.
const roomHeight = 156

// nextRace shows what the room will race next, or the vote on it, after which a control gets the focus.
func nextRace(f *widget.Form, r paint.Rect, g *play.Game, afterVote string) {
	room := &g.Status.Lobby
	if len(room.Ballot) > 0 {
		page.Label(f, &r, "Next · vote for the track")
		if g.Ballot(f, r) {
			f.Focus(afterVote)
		}
		return
	}
	page.Label(f, &r, "Next")
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(page.Gap, page.Gap)
	g.Tracks.Chosen(f, r.CutLeft(r.H, page.Gap), room)
	r = r.Centred(r.W, 76)
	f.Fit(r.CutTop(30, 2), catalogue.Title(room.Choice.Track), paint.Bright, paint.Left, paint.Heading, paint.Strong, paint.Small)
	f.Text(r.CutTop(22, 0), hud.ModeName(room.Choice.Mode)+", "+g.Length(), paint.Small, paint.Muted, paint.Left)
	f.Text(r, page.Capitalised(room.Choice.CarClass().Name)+" car", paint.Small, paint.Muted, paint.Left)
}

// entry says, beside the key hints, whether a player who stays here will be in the next race.
func entry(f *widget.Form, r paint.Rect, g *play.Game) {
	room := &g.Status.Lobby
	switch {
	case room.Solo:
	case g.Unattended && !room.Me().Ready:
		f.Text(r, "You sat out two races, so get ready to be in the next", paint.Small, paint.Amber, paint.Right)
	default:
		words := fmt.Sprintf("%d of %d ready · stay here, and you still race", g.Ready(), len(room.Players))
		f.Text(r, words, paint.Small, paint.Muted, paint.Right)
	}
}
