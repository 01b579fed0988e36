package client

import (
	"slices"

	"ghostline/net/reason"
	"ghostline/net/wire"
)

// Download is a replay that the room has been asked for.
type Download struct {
	Race    string // as in wire.Fetch
	Size    int    // 0 until a piece has come
	Data    []byte // so far
	Refusal reason.Reason
}

// Whole reports whether all of the file has come.
func (d *Download) Whole() bool { return d.Size > 0 && len(d.Data) == d.Size }

func underWay(d Download) bool { return !d.Whole() && d.Refusal.IsZero() }

// download begins to fetch a replay, after any that is under way.
func (c *Client) download(race string) {
	all := c.status.Downloads
	if slices.ContainsFunc(all, func(d Download) bool { return d.Race == race }) {
		return
	}
	c.status.Downloads = appendNewest(all, Download{Race: race}, wire.SharedReplays)
	c.fetchNext()
}

// fetchNext asks for one piece at a time, so that a slow link never has a replay queued ahead of the next race.
func (c *Client) fetchNext() {
	if i := slices.IndexFunc(c.status.Downloads, underWay); i >= 0 {
		d := &c.status.Downloads[i]
		c.send(wire.Request{Fetch: &wire.Fetch{Race: d.Race, Offset: len(d.Data)}})
	}
}

func (c *Client) takePiece(piece *wire.ReplayPiece) {
	i := slices.IndexFunc(c.status.Downloads, underWay)
	if i < 0 {
		return
	}
	d := c.status.Downloads[i]
	switch {
	case piece.Race != d.Race || piece.Offset != len(d.Data): // it was asked for twice
		return
	case !piece.Refusal.IsZero():
		d.Refusal = piece.Refusal
	case d.Size != 0 && d.Size != piece.Size:
		d.Refusal = reason.ReplayGone
	default:
		d.Size = piece.Size
		d.Data = append(d.Data, piece.Data...)
	}
	c.status.Downloads = slices.Clone(c.status.Downloads)
	c.status.Downloads[i] = d
	c.fetchNext()
}
