// Command ghostline is a LAN racing game in which a ghost drives for whoever lags. This package only turns flags
// into calls; docs/commands.md describes them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"ghostline/net/transport"
)

// The exit statuses.
const (
	statusDone = iota
	statusFailed
	statusUsage
)

// maxErrorBytes bounds the one line of an error, which may quote a file or a peer.
const maxErrorBytes = 1000

type commands struct {
	JSON bool `help:"Print only JSON on standard output, one object a line."`

	Menu menuCommand  `cmd:"" default:"withargs" help:"Open the menu (the default)."`
	Play playCommand  `cmd:"" help:"Start a race against bots at once."`
	Host hostCommand  `cmd:"" help:"Open a lobby for friends on the LAN."`
	Join joinCommand  `cmd:"" help:"Enter a lobby."`
	City cityCommands `cmd:"" help:"Drive in a city, or run its traffic."`

	Race   raceCommand    `cmd:"" help:"Race bots as fast as the CPU allows, with no window."`
	Serve  serveCommand   `cmd:"" help:"Run a dedicated server."`
	Backup backupCommand  `cmd:"" help:"Copy a server's database, even while it runs."`
	Bot    botCommand     `cmd:"" help:"Be one network player, always ready."`
	Replay replayCommands `cmd:"" help:"Work with replays."`
	Track  trackCommands  `cmd:"" help:"Work with tracks."`
	Study  studyCommands  `cmd:"" help:"Run a field test, and analyse it."`
	Lab    labCommands    `cmd:"" help:"Record data, train models and compare them."`
	Doctor doctorCommand  `cmd:"" help:"Show the version, the data folder and this machine's addresses."`
	Job    jobCommand     `cmd:"" hidden:"" help:"Do one of a fleet's jobs, for serve."`
}

// usageError is a fault in the command line itself.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	err := dispatch(ctx, args, stdout, stderr)
	if err == nil {
		return statusDone
	}
	status, line := statusFailed, err.Error()
	if errors.As(err, new(usageError)) || errors.Is(err, transport.ErrBadAddress) {
		status, line = statusUsage, line+" (see --help)"
	} else if errors.Is(err, context.Canceled) {
		line = "interrupted"
	}
	_, _ = fmt.Fprintln(stderr, "ghostline:", transport.Printable(line, maxErrorBytes))
	return status
}

func dispatch(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var cli commands
	helped := false
	parser, err := kong.New(&cli,
		kong.Name("ghostline"),
		kong.Description("A LAN racing game in which a ghost drives for whoever lags."),
		kong.Writers(stdout, stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Exit(func(int) { helped = true }),
		flagDefaults(),
		decimal[int](), decimal[uint64](),
	)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if helped {
		return nil
	}
	if err != nil {
		return usageError{err}
	}
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run(&output{stdout, stderr, cli.JSON})
}
