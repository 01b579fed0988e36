package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ghostline/game"
	"ghostline/game/neural"
	"ghostline/net/discovery"
	"ghostline/net/wire"
)

// Version is set by build.sh when it makes a package.
var Version = "dev"

// Home returns the folder of everything that the game stores.
func Home() (string, error) {
	if dir := os.Getenv("GHOSTLINE_HOME"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the game's data (%w): set GHOSTLINE_HOME to one", err)
	}
	return filepath.Join(dir, "ghostline"), nil
}

// DoctorCommand shows what a report of a fault should say.
type DoctorCommand struct{}

type diagnosis struct {
	Version   string   `json:"version"`
	Protocol  int      `json:"protocol"`
	Physics   int      `json:"physics"`
	Runtime   string   `json:"runtime"`
	Detail    string   `json:"runtime_detail"`
	Home      string   `json:"home"`
	Addresses []string `json:"addresses"`
}

// Run runs the command.
func (DoctorCommand) Run(out *Output) error {
	dir, err := Home()
	if err != nil {
		return err
	}
	runtime, detail := neural.Runtime()
	d := diagnosis{Version, wire.ProtocolVersion, game.PhysicsVersion, runtime, detail, dir, []string{}}
	for _, addr := range discovery.LocalAddresses() {
		d.Addresses = append(d.Addresses, addr.String())
	}
	return Report(out, d,
		[]string{"Version", fmt.Sprintf("%s (protocol %d, physics %d)", d.Version, d.Protocol, d.Physics)},
		[]string{"Model runtime", fmt.Sprintf("%s (%s)", d.Runtime, d.Detail)},
		[]string{"Data folder", d.Home},
		[]string{"Addresses", strings.Join(d.Addresses, ", ")},
	)
}
