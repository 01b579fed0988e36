// Package picker lets a person without a terminal choose a file or a folder. It reads the disk away from the frame,
// and knows nothing of what the choice is for.
package picker

import (
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	gap, placesWidth, rowHeight = 10, 170, 38
	maxPathRunes                = 4096
)

// Picker is a view of one folder at a time.
type Picker struct {
	extension string // of the files to offer; if empty, a folder is wanted
	path      widget.Field
	list      widget.List
	shortcuts widget.List
	view      view
	loading   chan view
}

// New returns a picker of files with extensions, such as ".json .xml", or of folders if there is none. It opens in the
// nearest folder to start that exists.
func New(start, extension string) *Picker {
	p := &Picker{
		extension: extension,
		path:      widget.Field{ID: "path", Placeholder: "Type a path", MaxRunes: maxPathRunes},
		shortcuts: widget.List{ID: "places", RowHeight: rowHeight, Pickable: true},
		list:      widget.List{ID: "files", RowHeight: rowHeight, Pickable: true},
	}
	p.load(func() view { return look(nearestFolder(start), "", extension) })
	return p
}

// load abandons any earlier look, so that a drive that does not answer holds nothing up.
func (p *Picker) load(look func() view) {
	loading := make(chan view, 1)
	p.loading = loading
	go func() { loading <- look() }()
}

// Go opens a folder, or chooses a file. A relative path starts from the folder in view.
func (p *Picker) Go(path string) {
	from, extension := p.view.folder, p.extension
	p.load(func() view { return look(path, from, extension) })
}

// receive shows what has been read, and returns a file if that is what the path led to.
func (p *Picker) receive() (file string) {
	select {
	case v := <-p.loading:
		p.loading = nil
		if v.folder == "" {
			p.view.problem = v.problem
			return v.file
		}
		p.view = v
		p.list.Rewind()
		p.path.Set(v.folder)
	default:
	}
	return ""
}

// Ready reports whether the first folder has been read. Until then Update draws nothing.
func (p *Picker) Ready() bool { return p.view.folder != "" || p.loading == nil }

// Update draws the picker in r, with its last button in button. It returns the path once one is chosen.
func (p *Picker) Update(f *widget.Form, r, button paint.Rect) (chosen string) {
	chosen = p.receive()
	if !p.Ready() {
		return chosen
	}
	f.Prefer(p.list.ID)
	if f.Typing() && f.Focused() != p.path.ID { // typing anywhere begins a path
		f.Focus(p.path.ID)
		p.path.Set("")
	}
	if f.Edit(r.CutTop(widget.Height, gap), &p.path) {
		p.Go(p.path.String())
	}
	f.Paragraph(r.CutBottom(2*paint.Small.Leading(), gap), p.view.problem, paint.Small, paint.Danger, paint.Left)
	p.rows(f, r.CutLeft(placesWidth, gap), &p.shortcuts, p.view.places)
	p.rows(f, r, &p.list, p.view.entries)
	if p.extension == "" && p.view.folder != "" && f.Button("use this folder", button, "Use this folder") {
		return p.view.folder
	}
	return chosen
}

func (p *Picker) rows(f *widget.Form, r paint.Rect, list *widget.List, entries []entry) {
	picked := f.Rows(r, list, len(entries), func(i int, row paint.Rect) {
		ink := paint.Accent
		if entries[i].folder {
			ink = paint.Bright
			f.Text(row.CutRight(12, gap), "›", paint.Strong, paint.Muted, paint.Right)
		}
		f.Text(row, entries[i].name, paint.Body, ink, paint.Left)
	})
	if picked >= 0 {
		p.Go(entries[picked].path)
	}
}
