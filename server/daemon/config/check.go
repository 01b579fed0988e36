package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"strconv"
	"strings"

	"ghostline/game"
	"ghostline/internal/safefile"
	"ghostline/internal/tomlfile"
)

// MaxJobs is the most jobs that one server does at a time.
const MaxJobs = 256

const (
	maxRooms         = 10_000
	maxPlayers       = 100_000
	maxDrainS        = 24 * 60 * 60
	maxTracks        = 100 // in one rotation
	maxPasswordBytes = 1024
)

// check refuses what is wrong without reading another file.
func (f *File) check() (err error) {
	within := func(key string, value, low, high int) {
		if f.lines[key] > 0 && (value < low || value > high) {
			err = cmp.Or(err, f.atKey(key, fmt.Errorf("%s is %d; it must be from %d to %d", tomlfile.KeyName(key), value, low, high)))
		}
	}
	if f.Version != fileVersion {
		return f.atKey("version", fmt.Errorf("there is no version %d; write version = %d", f.Version, fileVersion))
	}
	if len(f.Rooms) > maxRooms {
		return f.atKey(fmt.Sprint("room.", maxRooms), fmt.Errorf("a server holds up to %d rooms", maxRooms))
	}
	within("limits.rooms", f.Limits.Rooms, max(len(f.Rooms), 1), maxRooms)
	within("limits.players", f.Limits.Players, 1, maxPlayers)
	within("limits.per_address", f.Limits.PerAddress, 1, maxPlayers)
	within("limits.results", f.Limits.Results, 1, math.MaxInt32)
	within("limits.drain_s", f.Limits.DrainS, 1, maxDrainS)
	within("fleet.replicas", f.Fleet.Replicas, 1, 5)
	within("fleet.jobs", f.Fleet.Jobs, 0, MaxJobs)
	for _, b := range f.blocks() {
		within(b.path+".min_players", b.rules.MinPlayers, 1, game.MaxCars)
		within(b.path+".minutes", b.rules.Minutes, 1, game.MaxMinutes)
		within(b.path+".seed", b.rules.Seed, 0, math.MaxInt)
		if key, n := b.path+".tracks", len(b.rules.Tracks); f.lines[key] > 0 && (n == 0 || n > maxTracks) {
			err = cmp.Or(err, f.atKey(key, fmt.Errorf("tracks lists %d; it must list 1 to %d", n, maxTracks)))
		}
	}
	if f.Server.Password != "" && f.Server.PasswordFile != "" {
		err = cmp.Or(err, f.atKey("server.password_file", errors.New("there is a password and a password_file; keep one of the two")))
	}
	if _, port, fault := net.SplitHostPort(f.Server.Listen); fault == nil && !isPort(port) || isPort(f.Server.Listen) {
		err = cmp.Or(err, f.atKey("server.listen", fmt.Errorf(`cannot listen on %.60q; write it like ":7777" or "192.168.1.2:7777"`, f.Server.Listen)))
	}
	_, fault := HTTPAddress(f.HTTP.Listen)
	return cmp.Or(err, f.atKey("http.listen", fault))
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// HTTPAddress returns where to listen, which is empty for nowhere. A port alone is on loopback.
func HTTPAddress(text string) (string, error) {
	if text == "" || text == Off {
		return "", nil
	}
	if isPort(text) {
		return "127.0.0.1:" + text, nil
	}
	if _, port, err := net.SplitHostPort(text); err != nil || !isPort(port) {
		return "", fmt.Errorf(`cannot serve HTTP on %.60q; give a port, such as "7780", or ":7780" for other machines too`, text)
	}
	return text, nil
}

// Password returns the file's password, or the one line of its password_file.
func (f *File) Password() (string, error) {
	path := f.Server.PasswordFile
	if path == "" {
		return f.Server.Password, nil
	}
	data, err := safefile.Read(path, maxPasswordBytes)
	if err != nil {
		return "", f.atKey("server.password_file", err)
	}
	text, err := tomlfile.PlainText(data)
	password := strings.TrimRight(string(text), "\n")
	if err != nil || strings.Contains(password, "\n") { // an empty one would open the server to all
		return "", f.atKey("server.password_file", fmt.Errorf("%s must hold the password alone, as one line of plain text", safefile.Shown(path)))
	}
	return password, nil
}
