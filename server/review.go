package server

// review looks through a race that has ended for what the host should know, and adds it to the report.
func (r *Room) review(report *Report) {}

// Flag is something about a player's race that the host should look at.
type Flag struct {
	Car    int
	Reason string
}
