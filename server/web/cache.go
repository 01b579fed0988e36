package web

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"
)

const (
	pageLife = 2 * time.Second
	maxPages = 64
)

var (
	errBusy    = errors.New("too many pages wait to be made")
	errMissing = errors.New("there is no such page")
)

// cache keeps pages for a moment, and makes one at a time.
type cache struct {
	making chan struct{}
	next   time.Time // when another page may be made; it belongs to whoever is making

	mu    sync.Mutex
	pages map[string]cached
}

type cached struct {
	html    []byte
	expires time.Time
}

func newCache() *cache { return &cache{making: make(chan struct{}, 1), pages: map[string]cached{}} }

// get returns a page, from memory if it is fresh.
func (c *cache) get(ctx context.Context, key string, build func() ([]byte, error)) ([]byte, error) {
	if html := c.fresh(key); html != nil {
		return html, nil
	}
	select {
	case c.making <- struct{}{}:
		defer func() { <-c.making }()
	case <-time.After(maxWait):
		return nil, errBusy
	case <-ctx.Done():
		return nil, errBusy
	}
	if html := c.fresh(key); html != nil {
		return html, nil
	}
	time.Sleep(time.Until(c.next))
	began := time.Now()
	html, err := build()
	// A rest as long as the work halves what readers can cost by each asking for a different page.
	c.next = time.Now().Add(min(time.Since(began), time.Second))
	if err == nil {
		c.put(key, html)
	}
	return html, err
}

func (c *cache) fresh(key string) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if page := c.pages[key]; time.Now().Before(page.expires) {
		return page.html
	}
	return nil
}

func (c *cache) put(key string, html []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(c.pages, func(_ string, page cached) bool { return now.After(page.expires) })
	if len(c.pages) < maxPages {
		c.pages[key] = cached{html, now.Add(pageLife)}
	}
}
