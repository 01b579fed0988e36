package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/pace"
	"ghostline/server/store"
)

// How many rows each list shows.
const (
	homeRatings, homeRooms, homeTracks, homeResults = 50, 12, 8, 10
	allRows                                         = 1000
)

// page is what a template is given.
type page struct {
	Server, Title string
	Root          string // leads to the home page. Links are relative, so a proxy may serve the site under any path.

	Keeping              bool // there is a store
	Stats                server.Stats
	Counts               store.Counts
	Rooms                []wire.RoomInfo
	OpenRooms, Connected int
	Ratings              []store.Rating
	Results              []store.Race
	Boards               []store.Board
	MoreBoards           bool
	Board                store.Board
}

func (s *site) home(w http.ResponseWriter, r *http.Request) {
	s.show(w, r, "home", func(p *page) error {
		p.Title, p.Stats = "Standings", s.Server.Stats()
		p.listRooms(s.Server.Rooms())
		if s.Store == nil {
			return nil
		}
		var errs [4]error
		p.Counts, errs[0] = s.Store.Counts()
		p.Ratings, errs[1] = s.Store.Ratings(homeRatings)
		p.Results, errs[2] = s.Store.Recent(homeResults)
		p.Boards, errs[3] = s.Store.Boards(homeTracks + 1)
		p.MoreBoards = len(p.Boards) > homeTracks
		if p.MoreBoards {
			p.Boards = p.Boards[:homeTracks]
		}
		return cmp.Or(errs[:]...)
	})
}

// listRooms shows the busiest rooms, and counts them all. The list has a fleet's rooms, but not quick matches.
func (p *page) listRooms(rooms []wire.RoomInfo) {
	slices.SortStableFunc(rooms, func(a, b wire.RoomInfo) int { return cmp.Or(b.Players-a.Players, cmp.Compare(a.Name, b.Name)) })
	p.Rooms, p.OpenRooms, p.Connected = rooms[:min(len(rooms), homeRooms)], max(len(rooms), p.Stats.Rooms), 0
	for _, room := range rooms {
		p.Connected += room.Players
	}
	p.Connected = max(p.Connected, p.Stats.Players)
}

func (s *site) tracks(w http.ResponseWriter, r *http.Request) {
	s.show(w, r, "tracks", func(p *page) (err error) {
		p.Title = "Tracks"
		if s.Store != nil {
			p.Boards, err = s.Store.Boards(allRows)
		}
		return err
	})
}

func (s *site) board(w http.ResponseWriter, r *http.Request) {
	s.show(w, r, "board", func(p *page) (err error) {
		if s.Store != nil {
			p.Board, err = s.Store.Board(r.PathValue("board"), allRows)
		}
		if err == nil && len(p.Board.Records) == 0 {
			return errMissing
		}
		p.Title, p.Root = p.Board.Track.Name, "../"
		return err
	})
}

func (s *site) missing(w http.ResponseWriter, r *http.Request) {
	up := strings.Repeat("../", max(strings.Count(r.URL.EscapedPath(), "/")-1, 0))
	html, err := s.render("missing", &page{Server: s.Name, Title: "Not found", Root: "./" + up})
	if err != nil {
		s.fail(w, err)
		return
	}
	send(w, http.StatusNotFound, html)
}

// show answers with a template, which fill gives its contents.
func (s *site) show(w http.ResponseWriter, r *http.Request, name string, fill func(*page) error) {
	html, err := s.cache.get(r.Context(), r.URL.Path, func() ([]byte, error) {
		p := &page{Server: s.Name, Root: "./", Keeping: s.Store != nil}
		if err := fill(p); err != nil {
			return nil, err
		}
		return s.render(name, p)
	})
	switch {
	case errors.Is(err, errBusy):
		busy(w)
	case errors.Is(err, errMissing):
		s.missing(w, r)
	case err != nil:
		s.fail(w, err)
	default:
		cacheFor(w, pageLife)
		send(w, http.StatusOK, html)
	}
}

func (s *site) render(name string, p *page) ([]byte, error) {
	out := pacedBuffer{pause: pace.New()}
	err := s.templates.ExecuteTemplate(&out, name, p)
	return out.html.Bytes(), err
}

// pacedBuffer makes a template rest as it writes.
type pacedBuffer struct {
	html  bytes.Buffer
	pause func()
}

func (b *pacedBuffer) Write(data []byte) (int, error) {
	b.pause()
	return b.html.Write(data)
}

func send(w http.ResponseWriter, status int, html []byte) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(html)))
	w.WriteHeader(status)
	_, _ = w.Write(html)
}
