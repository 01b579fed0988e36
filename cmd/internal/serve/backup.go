package serve

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"ghostline/cmd/internal/cli"
	"ghostline/server/daemon"
	"ghostline/server/daemon/config"
	"ghostline/server/store"
)

// BackupCommand copies a server's database.
type BackupCommand struct {
	Out      string `arg:"" help:"The copy, which must not exist yet."`
	Config   string `placeholder:"FILE" help:"The server's configuration, which says where its database is."`
	Database string `placeholder:"FILE" help:"The database (default: the one that serve would use)."`
	Force    bool   `help:"Replace the copy if it exists, unless it is a database in use."`
}

// Run runs the command.
func (c *BackupCommand) Run(ctx context.Context, out *cli.Output) error {
	file, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	file.Server.Database = cmp.Or(c.Database, file.Server.Database)
	path, err := daemon.DatabasePath(file, cli.Home)
	if err != nil {
		return err
	}
	if err := store.Backup(ctx, path, c.Out, c.Force); err != nil {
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
