package dataset

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/internal/safefile"
	"ghostline/lab/internal/csvtext"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
)

// csvHeader names a row's origin, then the thesis's columns in its order, and then ours.
const csvHeader = "race,split,track,car,driver,family,tick," +
	"x_m,y_m,vx_mps,vy_mps,rotation_deg,ax_mps2,ay_mps2,tile,tile_tag,tile_along_m,tile_offset_m,steer,throttle,brake,rank,laps,handbrake,class"

// CSVOutput describes the file that ExportCSV writes.
func CSVOutput(path string) safefile.Output {
	return safefile.Output{Path: path, Kind: "a table from lab record", Recognise: safefile.StartsWith(strings.TrimSuffix(csvHeader, ",handbrake,class"))}
}

// ExportCSV writes a row for each tick that a driver drove. The file may be far larger than memory.
func (s *Set) ExportCSV(ctx context.Context, path string, progress io.Writer) error {
	return safefile.Stream(path, func(file io.Writer) error {
		table := csv.NewWriter(file)
		bar := run.NewBar(progress, "exporting", len(s.races))
		err := table.Write(strings.Split(csvHeader, ","))
		for i := 0; i < len(s.races) && err == nil; i++ {
			err = s.races[i].writeRows(ctx, table)
			bar.Add(1)
		}
		table.Flush()
		return cmp.Or(err, table.Error())
	})
}

func (r Race) writeRows(ctx context.Context, table *csv.Writer) error {
	loaded, err := r.Load()
	if err != nil {
		return err
	}
	steps, err := loaded.Steps()
	if err != nil {
		return err
	}
	var before game.State
	var order []int
	var row []string
	for s := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		order = loaded.Race.Rank(s, order)
		for place, i := range order {
			if s.Tick == loaded.FirstTick || !Usable(s.Tick, &before.Cars[i], &s.Cars[i]) {
				continue
			}
			row = append(row[:0], csvtext.Inert(r.File), string(r.splitOf(i)), csvtext.Inert(r.Track), strconv.Itoa(i),
				csvtext.Inert(r.Drivers[i].Kind), csvtext.Inert(r.Drivers[i].Family), strconv.Itoa(int(s.Tick)))
			row = appendCar(row, loaded.Race, &before.Cars[i], &s.Cars[i])
			row = append(row, strconv.Itoa(place+1), strconv.Itoa(loaded.Race.LapsDone(&s.Cars[i])))
			row = append(row, strconv.FormatBool(s.Cars[i].Input.Handbrake), loaded.Race.Class.Name)
			if err := table.Write(row); err != nil {
				return err
			}
		}
		before.CopyFrom(s)
	}
	return nil
}

func appendCar(row []string, race *game.Race, before, c *game.Car) []string {
	numbers := func(values ...float64) {
		for _, v := range values {
			row = append(row, strconv.FormatFloat(v, 'f', 3, 64))
		}
	}
	acceleration, at := c.Vel.Sub(before.Vel).Scale(game.TicksPerSecond), race.Bearing(c)
	numbers(c.Pos.X, c.Pos.Y, c.Vel.X, c.Vel.Y, geom.Degrees(c.Heading), acceleration.X, acceleration.Y)
	tile := &race.Course.Track.Segments[at.Road.Segment]
	row = append(row, strconv.Itoa(at.Road.Segment), tag(tile))
	numbers(c.Along-race.Course.SegmentStartM[at.Road.Segment]-tile.Length()/2, at.Offset)
	numbers(c.Input.Axes())
	return row
}

func tag(tile *tracks.Segment) string {
	switch {
	case tile.Shape == tracks.Straight:
		return "straight"
	case tile.TurnDeg < 0:
		return "left"
	}
	return "right"
}
