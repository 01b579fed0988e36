package web

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"ghostline/server/store"
)

const (
	policy = "default-src 'none'; style-src 'self'; font-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

	// Requests a second. Each kind has its own allowance, so that readers do not use up a monitor's.
	pageRate, metricsRate, healthRate = 200, 10, 100
	// A font or a replay is a page's worth of work many times over.
	downloadRate = 10
	maxDownloads = 8 // replays in memory at once
	// maxWait is the longest that a request waits for its turn.
	maxWait = 3 * time.Second
)

var (
	//go:embed style.css
	style string
	//go:embed icon.svg
	icon string
)

type site struct {
	Config
	templates  *template.Template
	cache      *cache
	downloads  chan struct{}
	complaints rate.Sometimes
}

// newHandler returns the routes that docs/host/standings.md lists.
func newHandler(config Config) http.Handler {
	config.Name, config.Log = cmp.Or(config.Name, "Ghostline"), config.log()
	s := &site{Config: config, templates: parseTemplates(), cache: newCache(), downloads: make(chan struct{}, maxDownloads)}
	s.complaints.Interval = time.Minute
	pages, downloads := rateLimited(pageRate), rateLimited(downloadRate)
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", rateLimited(healthRate)(s.health))
	mux.Handle("GET /metrics", rateLimited(metricsRate)(metrics(config).ServeHTTP))
	mux.Handle("GET /{$}", pages(s.home))
	mux.Handle("GET /tracks", pages(s.tracks))
	mux.Handle("GET /tracks/{board}", pages(s.board))
	mux.Handle("GET /replays/{race}", downloads(s.replay))
	mux.Handle("GET /style.css", pages(file("text/css; charset=utf-8", style, time.Hour)))
	mux.Handle("GET /icon.svg", pages(file("image/svg+xml", icon, time.Hour)))
	if config.HeadingFont != "" {
		mux.Handle("GET /display.otf", downloads(file("font/otf", config.HeadingFont, 30*24*time.Hour)))
	}
	mux.Handle("GET /", pages(s.missing))
	refuse := pages(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The standings can only be read.", http.StatusMethodNotAllowed)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			mux.ServeHTTP(w, r)
		} else {
			refuse.ServeHTTP(w, r)
		}
	})
}

// rateLimited returns a wrapper whose handlers share an allowance. A request beyond it waits, since a refusal would cost
// as much as a cached page and bring the next request sooner.
func rateLimited(perSecond int) func(http.HandlerFunc) http.Handler {
	limiter := rate.NewLimiter(rate.Limit(perSecond), 10)
	return func(next http.HandlerFunc) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			ctx, cancel := context.WithTimeout(r.Context(), maxWait)
			defer cancel()
			if limiter.Wait(ctx) != nil {
				<-ctx.Done()
				busy(w)
				return
			}
			next(w, r)
		})
	}
}

func busy(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	http.Error(w, "The server is busy with its races. Try again in a few seconds.", http.StatusServiceUnavailable)
}

func cacheFor(w http.ResponseWriter, d time.Duration) {
	w.Header().Set("Cache-Control", fmt.Sprintf("max-age=%.0f", d.Seconds()))
}

func file(kind, contents string, life time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", kind)
		cacheFor(w, life)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(contents))
	}
}

// health answers with a line for each part. Races go on without the fleet, so its loss is told but does not fail.
func (s *site) health(w http.ResponseWriter, _ *http.Request) {
	var lines strings.Builder
	report := func(part string, err error) bool {
		state := "ok"
		if err != nil {
			state = plain(err.Error())
		}
		fmt.Fprintf(&lines, "%s: %s\n", part, state)
		return err == nil
	}
	healthy := report("rooms", s.Server.Healthy())
	if s.Store != nil || s.NoStore != nil {
		healthy = report("store", s.storeErr()) && healthy
	}
	if s.Fleet != nil {
		report("fleet", s.Fleet.Err())
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	verdict := "ok\n"
	if !healthy {
		verdict = "unhealthy\n"
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_, _ = io.WriteString(w, verdict+lines.String())
}

func (s *site) replay(w http.ResponseWriter, r *http.Request) {
	select {
	case s.downloads <- struct{}{}:
		defer func() { <-s.downloads }()
	default:
		busy(w)
		return
	}
	race, named := strings.CutSuffix(r.PathValue("race"), ".replay")
	if !named || s.Store == nil {
		s.missing(w, r)
		return
	}
	switch data, err := s.Store.Replay(race); {
	case errors.Is(err, store.ErrNoReplay):
		s.missing(w, r)
	case err != nil:
		s.fail(w, err)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": race + ".replay"}))
		cacheFor(w, time.Hour)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

// fail keeps the cause, which names a file, for the log.
func (s *site) fail(w http.ResponseWriter, err error) {
	s.complaints.Do(func() { s.Log.Error("the standings cannot be read", "error", err) })
	http.Error(w, "The standings cannot be read at present.", http.StatusInternalServerError)
}
