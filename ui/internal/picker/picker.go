// Package picker lets a person without a terminal choose a file or a folder. It reads the disk away from the frame,
// and knows nothing of what the choice is for.
package picker

import (
	"context"

	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	placesWidth, rowHeight = 170, 38
	maxPathRunes           = 4096
)

// Picker is a view of one folder at a time.
type Picker struct {
	extension string // of the files to offer; if empty, a folder is wanted
	path      widget.Field
	list      widget.List
	shortcuts widget.List
	view      view
	jobs      *shell.Jobs
	loading   *shell.Job
	chosen    string // a file that a path has led to
}

// New returns a picker of files with extensions, such as ".json .xml", or of folders if there is none. It opens in the
// nearest folder to start that exists.
func New(jobs *shell.Jobs, start, extension string) *Picker {
	p := &Picker{
		extension: extension,
		jobs:      jobs,
		path:      widget.Field{ID: "path", Placeholder: "Type a path", MaxRunes: maxPathRunes},
		shortcuts: widget.List{ID: "places", RowHeight: rowHeight, Pickable: true},
		list:      widget.List{ID: "files", RowHeight: rowHeight, Pickable: true},
	}
	p.load(func() view { return look(nearestFolder(start), "", extension) })
	return p
}

// load abandons any earlier look, so that a drive that does not answer holds nothing up.
func (p *Picker) load(look func() view) {
	p.loading.Cancel()
	p.loading = shell.Compute(p.jobs, shell.Concurrent, func(context.Context) (view, error) { return look(), nil }, p.show)
}

// Go opens a folder, or chooses a file. A relative path starts from the folder in view.
func (p *Picker) Go(path string) {
	from, extension := p.view.folder, p.extension
	p.load(func() view { return look(path, from, extension) })
}

// show takes what has been read. The folder in view stays unless the path led to another.
func (p *Picker) show(v view, _ error) {
	if v.folder == "" {
		p.view.problem, p.chosen = v.problem, v.file
		return
	}
	p.view = v
	p.list.Rewind()
	p.path.Set(v.folder)
}

// Update fills r with the picker, once its first folder has been read. It is done when the player has chosen a path, or
// has cancelled with none.
func (p *Picker) Update(f *widget.Form, r paint.Rect) (chosen string, done bool) {
	if p.view.folder == "" && p.loading.Pending() {
		return "", f.Take(widget.Back)
	}
	chosen, p.chosen = p.chosen, ""
	buttons := r.CutBottom(widget.Height, page.Gap)
	f.Prefer(p.list.ID)
	if f.Typing() && f.Focused() != p.path.ID { // typing anywhere begins a path
		f.Focus(p.path.ID)
		p.path.Set("")
	}
	if f.Edit(r.CutTop(widget.Height, page.Gap), &p.path) {
		p.Go(p.path.String())
	}
	f.Paragraph(r.CutBottom(2*paint.Small.Leading(), page.Gap), p.view.problem, paint.Small, paint.Danger, paint.Left)
	p.rows(f, r.CutLeft(placesWidth, page.Gap), &p.shortcuts, p.view.places)
	p.rows(f, r, &p.list, p.view.entries)
	if p.extension == "" && p.view.folder != "" && f.Button("use this folder", buttons.CutRight(240, page.Gap), "Use this folder") {
		chosen = p.view.folder
	}
	return chosen, f.Button("cancel", buttons.CutLeft(page.ButtonWidth, page.Gap), "Cancel") || f.Take(widget.Back) || chosen != ""
}

func (p *Picker) rows(f *widget.Form, r paint.Rect, list *widget.List, entries []entry) {
	picked := f.Rows(r, list, len(entries), func(i int, row paint.Rect) {
		ink := paint.Accent
		if entries[i].folder {
			ink = paint.Bright
			f.Text(row.CutRight(12, page.Gap), "›", paint.Strong, paint.Muted, paint.Right)
		}
		f.Text(row, entries[i].name, paint.Body, ink, paint.Left)
	})
	if picked >= 0 {
		p.Go(entries[picked].path)
	}
}
