package study

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"strings"
	"sync"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/neural"
	"ghostline/server/race"
	"ghostline/server/spg"
)

// rivals is the number of learned drivers in a rated race: one of each style.
const rivals = 3

// WarmUpSettings returns the solo race in which an unseen ghost is measured against the participant.
func (d *Design) WarmUpSettings(participant int) race.Settings {
	return race.Settings{
		Course: d.Course, Laps: d.WarmUpLaps, Driver: "learned", Seed: seed(participant, WarmUp), Level: race.L1,
		Ghosts: spg.Config{Mode: spg.Testing, Predictor: d.Predictors[0], Hidden: true},
	}
}

// RaceSettings returns a participant's rated race, counted from 1, against rivals at the paces that Paces gave.
func (d *Design) RaceSettings(participant, index int, paces []float64) race.Settings {
	planned := d.Plan(participant)[index-1]
	return race.Settings{
		Course: d.Course, Laps: planned.Laps, Bots: rivals, Driver: "learned", Seed: seed(participant, index),
		Level: planned.Level, Victims: d.Victims, Ghosts: spg.Config{Mode: spg.RealCase, Predictor: planned.Predictor},
		LimitsMPS: paces,
	}
}

// seed gives every race its own outages, and the same ones again if it must be run again.
func seed(participant, index int) uint64 {
	const racesPerVisit = 1000 // more than any design has
	return uint64(participant*racesPerVisit + index)
}

// NewRaceRecord returns what is kept of a race. The function onScreen says whether a car was in view for some ticks.
func NewRaceRecord(d *Design, participant, index int, report race.Report, frameMS []float32, onScreen func(car int, from, to game.Tick) bool) RaceRecord {
	settings, kind, episodes := d.WarmUpSettings(participant), ShadowKind, report.Shadows
	record := RaceRecord{Index: index, Result: report.Result, Build: build(), StudyHash: d.Hash}
	if index != WarmUp {
		settings, kind, episodes = d.RaceSettings(participant, index, nil), OutageKind, report.Outages
		record.Control, record.DriverHash = d.Plan(participant)[index-1].Control, driverHash()
	}
	record.Level, record.Predictor, record.Seed = settings.Level, settings.Ghosts.Predictor, settings.Seed
	record.ModelHash = report.ModelHash
	if report.Warning != nil {
		record.ModelHash += " (failed; follow-road stood in)"
	}
	if report.Replay != nil {
		record.Replay = report.Replay.Encode()
	}
	for _, ms := range frameMS {
		record.FrameMS = append(record.FrameMS, float64(ms))
	}
	for _, e := range episodes {
		record.Outages = append(record.Outages, Outage{
			Kind: kind, Car: e.Car, Own: e.Car >= settings.Bots,
			StartS: (e.Start - game.StartTick).Seconds(), LengthS: e.Ticks.Seconds(), Mean: e.Mean, End: e.End,
			OnScreen: onScreen(e.Car, e.Start, e.Start+e.Ticks),
		})
	}
	return record
}

// driverHash identifies the rivals' models.
func driverHash() string {
	var hashes []string
	for _, style := range driver.LearnedStyles() {
		if model, err := neural.Shipped("driver-" + style); err == nil { // the race has loaded it already
			hashes = append(hashes, model.Hash())
		}
	}
	return strings.Join(hashes, " ")
}

// build identifies this program by its own bytes, which needs no version control and cannot be out of date.
var build = sync.OnceValue(func() string {
	hash := sha256.New()
	path, err := os.Executable()
	if err != nil {
		return "unknown"
	}
	file, err := os.Open(path)
	if err != nil {
		return "unknown"
	}
	defer func() { _ = file.Close() }() // it was only read
	if _, err := io.Copy(hash, file); err != nil {
		return "unknown"
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
})
