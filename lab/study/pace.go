package study

import (
	"context"
	"slices"

	"ghostline/game"
	"ghostline/server"
	"ghostline/tracks/geom"
)

const (
	// The camera looks ahead, so a rival is seen only while it leads by less than about 70 m. The rivals start in
	// front, and a participant laps more slowly among them than alone. So they are set to lose this much over a race
	// to the participant's best lap, which kept the most in view with simulated participants.
	lossM = 40.0

	slowestPace = 0.3
	paceRounds  = 4
)

// Paces returns the rivals' paces for a participant's warm-up result. An outage off screen measures nothing, so the
// rivals should stay just ahead. Their paces are found by rehearsing a race, and then stay as they are: a rival that
// waited for the participant would be one more thing that differs between races.
func (d *Design) Paces(ctx context.Context, warmUp game.Result) ([]float64, error) {
	settings := d.RaceSettings(1, 1, nil)
	settings.Level = server.L1
	paces := slices.Repeat([]float64{1}, rivals)
	if len(warmUp.Cars) == 0 || warmUp.Cars[0].BestLapS == 0 {
		return slices.Repeat([]float64{slowestPace}, rivals), nil // they did not get round
	}
	wantS := warmUp.Cars[0].BestLapS * (1 + lossM/(d.Course.LengthM*float64(settings.Laps)))
	settings.Laps = min(d.WarmUpLaps, 2) // so that both best laps are flying ones, or both from a standstill
	for range paceRounds {
		copy(settings.Paces[:], paces)
		rehearsal, err := server.RaceBots(ctx, settings, 0, false)
		if err != nil {
			return nil, err
		}
		for _, car := range rehearsal.Result.Cars {
			if car.BestLapS > 0 {
				paces[car.Car] = geom.Clamp(paces[car.Car]*car.BestLapS/wantS, slowestPace, 1)
			}
		}
	}
	return paces, nil
}
