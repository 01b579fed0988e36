package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/internal/tomlfile"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

// DefaultRoom is the name of the one room of a server that configures none.
const DefaultRoom = "main"

// Flags are rules from the command line. Those that were typed win over the file's, in every room.
type Flags struct {
	Rules
	Typed func(key string) bool
	// Imported, if it is not nil, is told how a track differs from its file.
	Imported func(path string, changes []string)
}

// FlagError is a rule that the command line has wrong.
type FlagError struct{ error }

// block is one table of rules.
type block struct {
	path  string
	rules *Rules
}

func (f *File) blocks() []block {
	list := []block{{"defaults", &f.Defaults}, {"opened", &f.Opened.Rules}, {"matched", &f.Matched.Rules}}
	for i := range f.Rooms {
		list = append(list, block{fmt.Sprint("room.", i), &f.Rooms[i].Rules})
	}
	return list
}

// overlay copies into r the rules whose keys are chosen.
func (r *Rules) overlay(from *Rules, chosen func(key string) bool) {
	for field, value := range reflect.ValueOf(from).Elem().Fields() {
		if chosen(tomlfile.KeyOf(field)) {
			reflect.ValueOf(r).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
}

// ServerConfig reads the tracks and models, and returns the rooms and limits.
func (f *File) ServerConfig(flags Flags) (server.Config, error) {
	config := server.Config{
		MaxRooms: f.Limits.Rooms, MaxPlayers: f.Limits.Players, MaxPerAddress: f.Limits.PerAddress,
		DrainFor: time.Duration(f.Limits.DrainS) * time.Second,
	}
	b := builder{file: f, flags: flags, courses: map[string]*tracks.Course{}}
	rooms, taken := f.Rooms, map[string]bool{}
	if len(rooms) == 0 {
		rooms = []namedRules{{Name: DefaultRoom}}
	}
	for i := range rooms {
		path := fmt.Sprint("room.", i)
		r, err := b.room(block{path, &rooms[i].Rules}, "")
		if err != nil {
			return config, err
		}
		r.Name = rooms[i].Name
		err = check(r)
		if r.Name == "" {
			err = errors.New(`the room has no name; give it one, such as name = "Sprint"`)
		} else if taken[strings.ToLower(r.Name)] {
			err = fmt.Errorf("two rooms are named %.60q; rename one", r.Name)
		}
		if err != nil {
			return config, f.atKey(path+".name", err)
		}
		config.Rooms, taken[strings.ToLower(r.Name)] = append(config.Rooms, *r), true
	}
	var opened, matched error
	if f.Opened.Enabled {
		config.Opened, opened = b.room(block{"opened", &f.Opened.Rules}, room.Limited)
	}
	if f.Matched.Enabled {
		config.Matched, matched = b.room(block{"matched", &f.Matched.Rules}, room.Powerless)
	}
	return config, cmp.Or(opened, matched)
}

func check(r *room.Config) error { return (&server.Config{Rooms: []room.Config{*r}}).Check() }

type builder struct {
	file    *File
	flags   Flags
	courses map[string]*tracks.Course // shared by the rooms that race them
}

// room lays a block over the defaults, and the flags over both. Where strangers lead, the defaults do not say how
// far to trust them.
func (b *builder) room(own block, leader room.Leader) (*room.Config, error) {
	rules, origins := defaultRules(), map[string]string{}
	for _, layer := range []block{{"defaults", &b.file.Defaults}, own} {
		rules.Leader = cmp.Or(string(leader), rules.Leader)
		rules.overlay(layer.rules, func(key string) bool {
			path := layer.path + "." + key
			if b.file.lines[path] > 0 {
				origins[key] = path
			}
			return b.file.lines[path] > 0
		})
	}
	rules.overlay(&b.flags.Rules, b.flags.Typed)
	r, err := b.build(&rules)
	if err == nil {
		return r, nil
	}
	// The rule to blame is the first with which the defaults stop working.
	partial := defaultRules()
	for field := range reflect.TypeFor[Rules]().Fields() {
		faulty := tomlfile.KeyOf(field)
		partial.overlay(&rules, func(key string) bool { return key == faulty })
		if _, err := b.build(&partial); err != nil && b.flags.Typed(faulty) {
			if errors.As(err, new(trackError)) {
				return nil, err
			}
			return nil, FlagError{err}
		} else if err != nil {
			return nil, b.file.atKey(origins[faulty], err)
		}
	}
	return nil, err
}

// trackError is a track that cannot be read, which is no fault of the flag that names it.
type trackError struct{ error }

func (b *builder) build(rules *Rules) (*room.Config, error) {
	r := &room.Config{
		Name: DefaultRoom, Shuffle: rules.Shuffle, Vote: rules.Vote, MinPlayers: rules.MinPlayers, NoLending: rules.NoLending,
		Policy: room.Policy{Leader: room.Leader(rules.Leader)},
		Settings: race.Settings{
			Laps: rules.Laps, Bots: rules.Bots, Driver: rules.Driver, Rounds: rules.Rounds, Seed: uint64(rules.Seed),
			Options: game.Options{
				Car: rules.Car, Mode: game.RaceModeNamed(rules.Mode), Minutes: rules.Minutes, Damage: rules.Damage,
				Reverse: rules.Reverse, Rain: rules.Rain, TimeOfDay: game.TimeOfDay(rules.TimeOfDay), Handicap: rules.Handicap,
			},
			Level:  race.Level(rules.LatencyLevel),
			Ghosts: spg.Config{Mode: spg.Mode(rules.SpgMode), Predictor: rules.Predictor, Threshold: rules.SpgThreshold, OpenLoop: rules.SpgOpenLoop},
		},
	}
	for _, name := range rules.Tracks {
		if b.courses[name] == nil {
			course, changes, err := trackfile.ImportCourse(name, 1)
			if err != nil {
				return nil, trackError{err}
			}
			if b.flags.Imported != nil {
				b.flags.Imported(name, changes)
			}
			b.courses[name] = course
		}
		r.Rotation = append(r.Rotation, b.courses[name])
	}
	r.Course = r.Rotation[0]
	if len(r.Rotation) == 1 {
		r.Rotation = nil
	}
	return r, check(r)
}
