package format

import "ghostline/tracks"

func pitOf(p *tracks.Pit) object {
	side := turnRight
	if p.Left {
		side = turnLeft
	}
	return object{
		wordMember("side", turnWords, side), numberMember("width_m", p.WidthM), numberMember("limit_kph", p.LimitKPH),
		numberMember("entry_m", p.EntryM), numberMember("limit_start_m", p.LimitStartM),
		numberMember("limit_end_m", p.LimitEndM), numberMember("exit_m", p.ExitM),
	}
}

// pit reads the track's pit lane, if it has one.
func (r *reader) pit(root *node) *tracks.Pit {
	n := r.field(root, "pit", objectKind)
	if n == nil {
		return nil
	}
	r.checkKeys(n, pitKeys)
	r.require(n, "pit lane", "side entry_m limit_start_m limit_end_m exit_m")
	p, side := &tracks.Pit{WidthM: tracks.DefaultPitWidthM, LimitKPH: tracks.DefaultPitLimitKPH}, turnRight
	readWord(r, n, "side", turnWords, &side)
	p.Left = side == turnLeft
	r.number(n, "width_m", &p.WidthM)
	r.number(n, "limit_kph", &p.LimitKPH)
	r.number(n, "entry_m", &p.EntryM)
	r.number(n, "limit_start_m", &p.LimitStartM)
	r.number(n, "limit_end_m", &p.LimitEndM)
	r.number(n, "exit_m", &p.ExitM)
	return p
}
