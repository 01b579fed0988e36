// Command ghostline is a LAN racing game in which a ghost drives for whoever lags. This package only turns flags
// into calls; docs/commands.md describes them.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"ghostline/assets/fonts"
	"ghostline/cmd/internal/cli"
	"ghostline/cmd/internal/serve"
	"ghostline/cmd/internal/startup"
	"ghostline/lab/train/ghost"
)

type commands struct {
	Menu menuCommand  `cmd:"" default:"withargs" help:"Open the menu (the default)."`
	Play playCommand  `cmd:"" help:"Start a race against bots at once."`
	Host hostCommand  `cmd:"" help:"Open a lobby for friends on the LAN."`
	Join joinCommand  `cmd:"" help:"Enter a lobby."`
	City cityCommands `cmd:"" help:"Drive in a city, or run its traffic."`

	Race   raceCommand         `cmd:"" help:"Race bots as fast as the CPU allows, with no window."`
	Serve  serve.Command       `cmd:"" help:"Run a dedicated server."`
	Backup serve.BackupCommand `cmd:"" help:"Copy a server's database, even while it runs."`
	Bot    botCommand          `cmd:"" help:"Be one network player, always ready."`
	Replay replayCommands      `cmd:"" help:"Work with replays."`
	Car    carCommands         `cmd:"" help:"Work with the classes of car."`
	Track  trackCommands       `cmd:"" help:"Work with tracks."`
	Study  studyCommands       `cmd:"" help:"Run a field test, and analyse it."`
	Lab    labCommands         `cmd:"" help:"Record data, train models and compare them."`
	Doctor cli.DoctorCommand   `cmd:"" help:"Show the version, the data folder and this machine's addresses."`
	Job    jobCommand          `cmd:"" hidden:"" help:"Do one of a fleet's jobs, for serve."`
}

func main() {
	if startup.WatchForCrash() {
		return
	}
	args := os.Args[1:]
	command := func(stdout, stderr io.Writer) int { return run(cli.Interruptible(), args, stdout, stderr) }
	if !opensWindow(args) {
		os.Exit(startup.Console(command))
	}
	folder, _ := cli.Home() // the command itself says why there is none
	os.Exit(startup.Window(folder, cli.Version, command))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return cli.Run(ctx, &commands{Serve: serve.Command{Worker: jobWorker(), HeadingFont: fonts.Display}}, args, stdout, stderr, parserOptions()...)
}

// opensWindow reports whether args choose a command that takes windowFlags, and do more than ask for its help.
func opensWindow(args []string) bool {
	parser := kong.Must(&commands{}, append(parserOptions(), kong.Embed(&cli.Output{}), cli.FlagDefaults(), cli.OnlyNamed[commands](args))...)
	chosen, err := kong.Trace(parser, args)
	asksForHelp := func(step *kong.Path) bool { return step.Flag == parser.Model.HelpFlag }
	if err != nil || chosen.Error != nil || slices.ContainsFunc(chosen.Path, asksForHelp) {
		return false
	}
	return slices.ContainsFunc(chosen.Flags(), func(flag *kong.Flag) bool { return flag.Name == "screenshot" })
}

func parserOptions() []kong.Option {
	return []kong.Option{
		kong.Name("ghostline"),
		kong.Description("A LAN racing game in which a ghost drives for whoever lags."),
		kong.Vars{
			"ghost_rounds":        fmt.Sprint(ghost.DefaultOptions("").Rounds),
			"ghost_tuning_rounds": fmt.Sprint(ghost.DefaultOptions(ghost.ShippedModel).Rounds),
			"ghost_width":         fmt.Sprint(ghost.DefaultOptions("").Width),
		},
	}
}
