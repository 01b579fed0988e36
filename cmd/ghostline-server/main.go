// Command ghostline-server is ghostline serve as a program of its own, with no window, fonts or lab. It can also back
// up its database, and show its version.
package main

import (
	"context"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"ghostline/cmd/internal/cli"
	"ghostline/cmd/internal/serve"
	"ghostline/cmd/internal/startup"
)

type commands struct {
	Serve  serve.Command       `cmd:"" default:"withargs" help:"Run a dedicated server (the default)."`
	Backup serve.BackupCommand `cmd:"" help:"Copy a server's database, even while it runs."`
	Doctor cli.DoctorCommand   `cmd:"" help:"Show the version, the data folder and this machine's addresses."`
}

func main() {
	os.Exit(startup.Console(func(stdout, stderr io.Writer) int { return run(cli.Interruptible(), os.Args[1:], stdout, stderr) }))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return cli.Run(ctx, &commands{}, args, stdout, stderr,
		kong.Name("ghostline-server"),
		kong.Description("A dedicated Ghostline server. Without a command, it serves."),
		kong.Help(helpWithServeFlags),
	)
}

// helpWithServeFlags follows the list of commands with the flags that the program takes without one.
func helpWithServeFlags(options kong.HelpOptions, line *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, line); err != nil || line.Selected() != nil {
		return err
	}
	line, err := kong.Trace(line.Kong, []string{"serve"})
	if err != nil {
		return err
	}
	_, _ = io.WriteString(line.Stdout, "\n") // a fault here recurs on the next line
	return kong.DefaultHelpPrinter(options, line)
}
