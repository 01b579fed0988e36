package main

import (
	"fmt"

	"ghostline/lab/study"
)

type studyCommands struct {
	Plan studyPlanCommand `cmd:"" help:"Check a study file, and show each participant's races."`
}

// loadStudy reads a study file, or returns the default design if there is no path.
func loadStudy(path string) (*study.Design, error) {
	if path == "" {
		return study.Default(), nil
	}
	return study.Load(path)
}

type studyPlanCommand struct {
	Participants int    `default:"12" help:"How many people take part."`
	Study        string `placeholder:"FILE" help:"The study file. Without one, the thesis's design."`
}

type studyPlan struct {
	Hash         string         `json:"study_hash"`
	GroupSize    int            `json:"group_size"`
	Participants []plannedVisit `json:"participants"`
}

type plannedVisit struct {
	Number int                 `json:"participant"`
	Races  []study.PlannedRace `json:"races"`
}

func (c *studyPlanCommand) Run(out *output) error {
	if c.Participants < 1 || c.Participants > study.MaxNumber {
		return usageError{fmt.Errorf("--participants is %d; it must be 1 to %d", c.Participants, study.MaxNumber)}
	}
	design, err := loadStudy(c.Study)
	if err != nil {
		return err
	}
	plan := studyPlan{Hash: design.Hash, GroupSize: design.GroupSize()}
	header := []string{"Participant"}
	for i := range design.Plan(1) {
		header = append(header, fmt.Sprint("Race ", i+1))
	}
	rows := [][]string{{fmt.Sprintf("%s (%s): %d-lap races on %s", design.Title, design.Hash, design.Laps, design.Course.Track.Name)}, header}
	for number := 1; number <= c.Participants; number++ {
		races, row := design.Plan(number), []string{fmt.Sprint(number)}
		for _, race := range races {
			cell := string(race.Level)
			if race.Control {
				cell += " control"
			} else if len(design.Predictors) > 1 {
				cell += " " + race.Predictor
			}
			row = append(row, cell)
		}
		plan.Participants, rows = append(plan.Participants, plannedVisit{number, races}), append(rows, row)
	}
	if c.Participants%plan.GroupSize != 0 {
		rows = append(rows, []string{fmt.Sprintf("A multiple of %d participants is sure to balance the orders.", plan.GroupSize)})
	}
	return report(out, plan, rows...)
}
