package serve

import (
	"cmp"
	"fmt"
	"strings"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/server/study"
)

// printResult names the room, if it has a name worth telling.
func printResult(out *cli.Output, room string, r *race.Report) error {
	result := r.Result
	if out.JSON {
		return cli.Report(out, struct {
			game.Result
			Room   string `json:"room,omitempty"`
			Unkept bool   `json:"unkept,omitempty"`
		}{result, room, r.Unkept})
	}
	if room != "" {
		result.Track = fmt.Sprintf("%s: %s", room, result.Track)
	}
	if r.Unkept {
		result.Track += " (not kept)"
	}
	return out.Result(result)
}

// printRooms answers --check.
func printRooms(out *cli.Output, config *server.Config) error {
	type row struct {
		Kind   string   `json:"kind"`
		Name   string   `json:"name,omitempty"`
		Tracks []string `json:"tracks"`
		Laps   int      `json:"laps"`
		Bots   int      `json:"bots"`
		Leader string   `json:"leader"`
		game.Options
	}
	var list struct {
		Rooms []row `json:"rooms"`
	}
	rows := [][]string{{"Room", "Laps", "Bots", "Leader", "Tracks", "Options"}}
	add := func(kind, name string, r *room.Config) {
		if r == nil {
			return
		}
		names := []string{r.Course.Track.Name}
		for _, course := range r.Rotation[min(1, len(r.Rotation)):] {
			names = append(names, course.Track.Name)
		}
		list.Rooms = append(list.Rooms, row{kind, name, names, r.Laps, r.Bots, string(r.Policy.Leader), r.InEffect()})
		rows = append(rows, []string{
			cmp.Or(name, "("+kind+")"), fmt.Sprint(r.Laps), fmt.Sprint(r.Bots), string(r.Policy.Leader),
			strings.Join(names, ", "), cmp.Or(strings.Join(r.Words(), ", "), "-"),
		})
	}
	for i, r := range config.Rooms {
		add("configured", r.Name, &config.Rooms[i])
	}
	add("opened", "", config.Opened)
	add("matched", "", config.Matched)
	return cli.Report(out, list, rows...)
}

func printStudy(out *cli.Output, d *study.Design) error {
	checked := struct {
		Hash      string `json:"hash"`
		Races     int    `json:"races"`
		GroupSize int    `json:"group_size"`
	}{d.Hash, len(d.Plan(1)), d.Network.GroupSize}
	return cli.Report(out, checked, []string{"Study", "Races", "Group size"}, []string{d.Hash, fmt.Sprint(checked.Races), fmt.Sprint(checked.GroupSize)})
}
