package study

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"ghostline/game"
	"ghostline/lab/internal/stats"
	"ghostline/server/spg"
)

// column is one column of a table of Rows, with its entry in the codebook.
type column[Row any] struct {
	name, meaning string
	of            func(Row) cell
}

type table struct {
	file             string
	header, meanings []string
	rows             [][]cell
}

// tabulate makes a table whose rows start with the columns that tell whose they are.
func tabulate[Row any](d *Data, file string, rows []Row, owner func(Row) string, columns []column[Row]) table {
	people := d.people()
	columns = append([]column[Row]{
		{"participant", "The participant's anonymous code. It joins the tables.", func(r Row) cell { return textCell(people[owner(r)].Code) }},
		{"simulated", "1 if a program took the participant's place, else 0.", func(r Row) cell { return flagCell(people[owner(r)].Simulated) }},
		{"study", "The hash of the participant's study file, after study_.", func(r Row) cell { return codeCell("study", people[owner(r)].StudyHash) }},
	}, columns...)
	t := table{file: file}
	for _, c := range columns {
		t.header, t.meanings = append(t.header, c.name), append(t.meanings, c.meaning)
	}
	for _, row := range rows {
		cells := make([]cell, len(columns))
		for i, c := range columns {
			cells[i] = c.of(row)
		}
		t.rows = append(t.rows, cells)
	}
	return t
}

func (d *Data) people() map[string]Participant {
	people := map[string]Participant{}
	for _, p := range d.Participants {
		people[p.ID] = p
	}
	return people
}

// tabulateRaces is tabulate for rows that are about a race, and adds the columns that tell which.
func tabulateRaces[Row interface{ key() RaceKey }](d *Data, file string, rows []Row, columns []column[Row]) table {
	return tabulate(d, file, rows, func(r Row) string { return r.key().Participant }, append([]column[Row]{
		{"race", "The race's position in the visit, from 1. The warm-up is 0.", func(r Row) cell { return intCell(r.key().Race) }},
		{"level", "L1: no outages. L2: 0.3 s every 8 to 12 s. L3: 0.6 s every 6 to 10 s.", func(r Row) cell { return textCell(r.key().Level) }},
		{"predictor", "What drove the ghosts.", func(r Row) cell { return textCell(r.key().Predictor) }},
		{"control", "1 for the freeze race. Leave it out when you compare levels.", func(r Row) cell { return flagCell(r.key().Control) }},
	}, columns...))
}

func (d *Data) tables() []table {
	return []table{d.participantTable(), d.backgroundTable(), d.answerTable(), d.commentTable(), d.raceTable(), d.outageTable()}
}

func (d *Data) participantTable() table {
	return tabulate(d, "participants.csv", d.Participants, func(p Participant) string { return p.ID }, []column[Participant]{
		{"number", "The participant's number, which sets their order of races.", func(p Participant) cell { return intCell(p.Number) }},
		{"consented", "When they agreed to take part, in UTC (ISO 8601).", func(p Participant) cell { return cell{value: p.Consented.UTC().Format(time.RFC3339)} }},
		{"races_done", "Rated races driven to their end.", func(p Participant) cell { return intCell(p.RacesDone) }},
		{"races_planned", "Rated races in a whole visit.", func(p Participant) cell { return intCell(p.RacesPlanned) }},
		{"finished", "1 if they reached the last screen.", func(p Participant) cell { return flagCell(p.Finished) }},
		{"rival_pace", "The mean of the speed limits, in m/s, that the warm-up set for the rivals along the road.", func(p Participant) cell { return ofAll(p.Paces, mean) }},
	})
}

func (d *Data) backgroundTable() table {
	return tabulate(d, "background.csv", d.Background, func(a BackgroundAnswer) string { return a.Participant }, []column[BackgroundAnswer]{
		{"question", "The question's id. A skipped question has no row.", func(a BackgroundAnswer) cell { return textCell(a.Question) }},
		{"value", "The choice's place in the list, from 1.", func(a BackgroundAnswer) cell { return intCell(a.Value) }},
		{"choice", "The choice's words.", func(a BackgroundAnswer) cell { return textCell(a.Choice) }},
	})
}

func (d *Data) answerTable() table {
	return tabulateRaces(d, "answers.csv", d.Answers, []column[Answer]{
		{"question", "The question's id. A question that was not answered has no row.", func(a Answer) cell { return textCell(a.Question) }},
		{"value", "The rating, from 1 to 5.", func(a Answer) cell { return intCell(a.Value) }},
	})
}

func (d *Data) commentTable() table {
	return tabulateRaces(d, "comments.csv", d.Comments, []column[Comment]{
		{"comment", "What the participant wrote. Read it for names before you publish it.", func(c Comment) cell { return textCell(c.Text) }},
	})
}

func (d *Data) raceTable() table {
	people := d.people()
	// The participant starts behind the rivals, and so has the last car.
	own := func(value func(game.CarResult) cell) func(Race) cell {
		return func(r Race) cell {
			if len(r.Result.Cars) == 0 {
				return cell{}
			}
			return value(slices.MaxFunc(r.Result.Cars, func(a, b game.CarResult) int { return a.Car - b.Car }))
		}
	}
	return tabulateRaces(d, "races.csv", d.Races, []column[Race]{
		{"track", "The track's name.", func(r Race) cell { return textCell(r.Result.Track) }},
		{"position", "The participant's place at the end, from 1.", own(func(c game.CarResult) cell { return intCell(c.Position) })},
		{"finished", "1 if the participant crossed the finish line.", own(func(c game.CarResult) cell { return flagCell(c.Finished) })},
		{"race_time_s", "The participant's time in seconds, if they finished.", own(func(c game.CarResult) cell { return floatIf(c.Finished, c.RaceTimeS) })},
		{"best_lap_s", "Their best lap in seconds.", own(func(c game.CarResult) cell { return floatIf(c.BestLapS > 0, c.BestLapS) })},
		{"wall_hits", "How often they hit a barrier.", own(func(c game.CarResult) cell { return intCell(c.WallHits) })},
		{"frames", "Frames drawn.", func(r Race) cell { return intCell(len(r.FrameMS)) }},
		{"frame_ms_mean", "The mean time of a frame, in milliseconds.", func(r Race) cell { return ofAll(r.FrameMS, mean) }},
		{"frame_ms_p99", "The time that 99% of frames stayed within.", func(r Race) cell { return ofAll(r.FrameMS, percentile99) }},
		{"frame_ms_max", "The slowest frame. A stutter can be mistaken for an outage.", func(r Race) cell { return ofAll(r.FrameMS, slices.Max) }},
		{"seed", "The race's seed, after seed_.", func(r Race) cell { return codeCell("seed", strconv.FormatUint(r.Seed, 10)) }},
		{"build", "The build of Ghostline, after build_.", func(r Race) cell { return codeCell("build", r.Build) }},
		{"model", "The hash of the predictor's model, after model_; empty if it has none.", func(r Race) cell { return codeCell("model", r.ModelHash) }},
		{"driver", "The hash of the rivals' model, after model_; empty if they have none.", func(r Race) cell { return codeCell("model", r.DriverHash) }},
		{"file", "The name of the race's files: replays/NAME.replay and frames/NAME.csv.", func(r Race) cell { return textCell(raceName(people[r.Participant], r.Index)) }},
	})
}

func (d *Data) outageTable() table {
	errors := func(prefix, when string, of func(raceOutage) spg.Error) []column[raceOutage] {
		return []column[raceOutage]{
			{prefix + "_position_m", "The distance between ghost and driver, " + when + ", in metres.", func(o raceOutage) cell { return floatCell(of(o).PositionM) }},
			{prefix + "_velocity_mps", "The difference in velocity, " + when + ", in m/s.", func(o raceOutage) cell { return floatCell(of(o).VelocityMPS) }},
			{prefix + "_rotation_deg", "The difference in heading, " + when + ", in degrees.", func(o raceOutage) cell { return floatCell(of(o).RotationDeg) }},
		}
	}
	return tabulateRaces(d, "outages.csv", d.Outages, slices.Concat(
		[]column[raceOutage]{
			{"kind", "outage: the ghost drove the car. shadow: an unseen ghost drove beside it, in the warm-up.", func(o raceOutage) cell { return textCell(o.Kind) }},
			{"car", "The car's grid slot, from 0.", func(o raceOutage) cell { return intCell(o.Car) }},
			{"own", "1 for the participant's car.", func(o raceOutage) cell { return flagCell(o.Own) }},
			{"on_screen", "1 if the participant could see the car.", func(o raceOutage) cell { return flagCell(o.OnScreen) }},
			{"start_s", "Seconds from the green light.", func(o raceOutage) cell { return floatCell(o.StartS) }},
			{"length_s", "How many seconds the ghost drove.", func(o raceOutage) cell { return floatCell(o.LengthS) }},
		},
		errors("mean", "on average", func(o raceOutage) spg.Error { return o.Mean }),
		errors("end", "at the end", func(o raceOutage) spg.Error { return o.End }),
	))
}

func raceName(p Participant, index int) string { return fmt.Sprintf("%s-race%d", p.Code, index) }

func floatIf(present bool, x float64) cell {
	if !present {
		return cell{}
	}
	return floatCell(x)
}

func ofAll(values []float64, summary func([]float64) float64) cell {
	if len(values) == 0 {
		return cell{}
	}
	return floatCell(summary(values))
}

func mean(values []float64) float64 { return stat.Mean(values, nil) }

func percentile99(values []float64) float64 { return stats.Quantile(slices.Clone(values), 0.99) }
