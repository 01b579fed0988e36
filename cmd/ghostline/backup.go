package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"ghostline/cmd/ghostline/internal/hosting"
	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
	"ghostline/server/store"
)

type backupCommand struct {
	Out      string `arg:"" help:"The copy, which must not exist yet."`
	Config   string `placeholder:"FILE" help:"The server's configuration, which says where its database is."`
	Database string `placeholder:"FILE" help:"The database (default: the one that serve would use)."`
}

func (c *backupCommand) Run(out *cli.Output) error {
	file, err := hosting.Load(c.Config)
	if err != nil {
		return err
	}
	path := cmp.Or(c.Database, file.Server.Database)
	switch path {
	case hosting.Off:
		return errors.New("this server's database is off, so there is nothing to copy")
	case "":
		if path, err = defaultDatabase(file.Server.Listen, 1); err != nil {
			return err
		}
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s; give --database the one that serve logs when it starts", safefile.Shown(path))
	}
	if err := store.Backup(path, c.Out); err != nil {
		return err
	}
	copied, err := os.Stat(c.Out)
	if err != nil {
		return err
	}
	return cli.Report(out, struct {
		Database string `json:"database"`
		Backup   string `json:"backup"`
		Bytes    int64  `json:"bytes"`
	}{path, c.Out, copied.Size()}, []string{fmt.Sprintf("Copied %s to %s, %d bytes", path, c.Out, copied.Size())})
}
