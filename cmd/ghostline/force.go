package main

import (
	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
)

// forceFlag is embedded in every command that writes a file. Such a command checks each safefile.Output before its work.
type forceFlag struct {
	Force bool `help:"Replace a file even if it is not an earlier output of the same kind."`
}

// pageFlags are embedded in the commands that can write their report as a page.
type pageFlags struct {
	HTML string `placeholder:"FILE" help:"Also write the whole report, with its plots, as a page."`
	forceFlag
}

// pagedReport is a result that can be shown in a terminal and as a page.
type pagedReport interface {
	Rows() [][]string
	HTML() ([]byte, error)
}

// report prints the figures first, so that a page that cannot be saved does not lose them.
func (f *pageFlags) report(out *cli.Output, r pagedReport) error {
	if err := cli.Report(out, r, r.Rows()...); err != nil {
		return err
	}
	return f.savePage(r.HTML)
}

// savePage writes the page, if one was asked for.
func (f *pageFlags) savePage(html func() ([]byte, error)) error {
	if f.HTML == "" {
		return nil
	}
	page, err := html()
	if err != nil {
		return err
	}
	return safefile.Write(f.HTML, page)
}
