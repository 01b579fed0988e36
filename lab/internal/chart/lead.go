package chart

import (
	"bytes"
	"cmp"
	"html/template"
	"strings"

	"ghostline/tracks/safefile"
)

// SaveWithLead is Save for a page that opens with something of its own: lead is an html/template, which is filled
// from data and set under the title.
func SaveWithLead[T any](p *Page, path, lead string, data T) error {
	page, err := template.New("page").Parse(strings.Replace(pageHTML, "</h1>\n", "</h1>\n{{with .Lead}}"+lead+"{{end}}", 1))
	if err := cmp.Or(p.err, err, safefile.CheckReplaceable(path)); err != nil {
		return err
	}
	var out bytes.Buffer
	if err := page.Execute(&out, struct {
		Title  string
		Lead   T
		Blocks []block
	}{p.Title, data, p.blocks}); err != nil {
		return err
	}
	return safefile.Write(path, out.Bytes())
}
