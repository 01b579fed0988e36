package main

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

// version is set by build.sh when it makes a package.
var version = "dev"

// home returns the folder of everything that the game stores.
func home() (string, error) {
	if dir := os.Getenv("GHOSTLINE_HOME"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the game's data (%w): set GHOSTLINE_HOME to one", err)
	}
	return filepath.Join(dir, "ghostline"), nil
}

type doctorCommand struct{}

type diagnosis struct {
	Version   string   `json:"version"`
	Protocol  int      `json:"protocol"`
	Physics   int      `json:"physics"`
	Runtime   string   `json:"runtime"`
	Detail    string   `json:"runtime_detail"`
	Home      string   `json:"home"`
	Addresses []string `json:"addresses"`
}

func (doctorCommand) Run(out *output) error {
	dir, err := home()
	if err != nil {
		return err
	}
	runtime, detail := neural.Runtime()
	d := diagnosis{version, wire.ProtocolVersion, game.PhysicsVersion, runtime, detail, dir, []string{}}
	for _, addr := range discovery.LocalAddresses() {
		d.Addresses = append(d.Addresses, addr.String())
	}
	return report(out, d,
		[]string{"Version", fmt.Sprintf("%s (protocol %d, physics %d)", d.Version, d.Protocol, d.Physics)},
		[]string{"Model runtime", fmt.Sprintf("%s (%s)", d.Runtime, d.Detail)},
		[]string{"Data folder", d.Home},
		[]string{"Addresses", strings.Join(d.Addresses, ", ")},
	)
}
