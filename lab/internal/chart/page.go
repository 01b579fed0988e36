package chart

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"

	"ghostline/internal/safefile"
)

//go:embed page.html
var pageHTML string

// Table is a part of a report, as people read it.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
}

// Rows sets tables out for a terminal, with an empty row before each.
func Rows(tables []Table) (rows [][]string) {
	for _, t := range tables {
		rows = append(rows, nil, []string{t.Title}, t.Header)
		rows = append(rows, t.Rows...)
	}
	return rows
}

// Page is a report that needs no other file. All its text is escaped.
type Page struct {
	Title  string
	blocks []block
	err    error
}

type block struct {
	Heading, Subheading string
	Text, Notice        string
	Header              []string
	Rows                [][]string
	Figure              template.URL
}

// Heading starts a section.
func (p *Page) Heading(text string) { p.blocks = append(p.blocks, block{Heading: text}) }

// Subheading starts a part of a section.
func (p *Page) Subheading(text string) { p.blocks = append(p.blocks, block{Subheading: text}) }

// Text adds a paragraph.
func (p *Page) Text(text string) { p.blocks = append(p.blocks, block{Text: text}) }

// Notice adds a paragraph that stands out.
func (p *Page) Notice(text string) { p.blocks = append(p.blocks, block{Notice: text}) }

// Table adds a table.
func (p *Page) Table(header []string, rows [][]string) {
	p.blocks = append(p.blocks, block{Header: header, Rows: rows})
}

// Section adds a table under its title.
func (p *Page) Section(t Table) {
	p.Heading(t.Title)
	p.Table(t.Header, t.Rows)
}

// Figure adds a plot, as SVG and the functions that draw return it. An error is kept for HTML.
func (p *Page) Figure(svg []byte, err error) {
	p.err = cmp.Or(p.err, err)
	// As an image it can be saved from the browser, and nothing in it can run.
	p.blocks = append(p.blocks, block{Figure: template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))})
}

// HTML returns the page.
func (p *Page) HTML() ([]byte, error) { return HTMLWithLead(p, "", false) }

// HTMLWithLead is HTML for a page that opens with something of its own: lead is an html/template, which is filled
// from data and set under the title.
func HTMLWithLead[T any](p *Page, lead string, data T) ([]byte, error) {
	page, err := template.New("page").Parse(strings.Replace(pageHTML, "</h1>\n", "</h1>\n{{with .Lead}}"+lead+"{{end}}", 1))
	if err := cmp.Or(p.err, err); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Title  string
		Lead   T
		Blocks []block
	}{p.Title, data, p.blocks})
	return out.Bytes(), err
}

// PageOutput describes a command's page, which is told from other commands' by a mark in its HTML.
func PageOutput(path, command, mark string) safefile.Output {
	const ours = "tbody tr:nth-child(even) { background: #f2f4f8 }" // in the pages of every release
	return safefile.Output{Path: path, Kind: "a page from " + command, Recognise: func(head []byte) bool {
		return bytes.Contains(head, []byte(ours)) && bytes.Contains(head, []byte(mark))
	}}
}
