package study

import (
	"time"

	"ghostline/game"
	"ghostline/server/race"
	"ghostline/server/spg"
)

// WarmUp is the index of the warm-up. The rated races count from 1.
const WarmUp = 0

// RaceRecord is what a race leaves behind.
type RaceRecord struct {
	Index     int // WarmUp, or the race's position in the visit
	Level     race.Level
	Predictor string // a model file is stored without its folder
	Control   bool
	Seed      uint64
	// Replay is the encoded replay. Read leaves it out, and Export fetches it from the database.
	Replay []byte
	Result game.Result
	Build  string
	// The predictor's model and the rivals' model, where they have one. SaveRace fills in an empty StudyHash.
	ModelHash, DriverHash, StudyHash string
	FrameMS                          []float64
	Outages                          []Outage
}

// Kind says why a ghost drove.
type Kind string

// The kinds of outage. SaveRace takes an empty one as ShadowKind in the warm-up, and as OutageKind elsewhere.
const (
	OutageKind Kind = "outage" // the car's inputs were lost, and the ghost drove it
	ShadowKind Kind = "shadow" // an unseen ghost drove beside the car, which was left alone
)

// Outage is a stretch of a race in which a ghost drove, and how far it strayed from the driver.
type Outage struct {
	Kind      Kind
	Car       int
	Own       bool    // the participant's car
	StartS    float64 // from the green light
	LengthS   float64
	Mean, End spg.Error
	OnScreen  bool
}

// Data is what one or more laptops have gathered, with each participant once. Rows name their participant by ID,
// and are in the order of Participants, then of races.
type Data struct {
	Studies      []*Design // the one with the most participants first
	Participants []Participant
	Background   []BackgroundAnswer
	Races        []Race // warm-ups included
	Answers      []Answer
	Comments     []Comment
	Outages      []raceOutage // those of all Races
	Withdrawn    int          // how many participants
	Warnings     []string

	files map[string]string // by participant: where their replays are
}

// Participant is one person's visit, and how far it has got.
type Participant struct {
	ID        string // unique on all laptops
	Code      string
	Number    int
	StudyHash string
	Simulated bool
	Consented time.Time
	Paces     []float64 // the rivals' speed limits along the road, in m/s
	// RacesDone of RacesPlanned have been driven; the warm-up does not count.
	RacesDone, RacesPlanned int
	Finished                bool
}

// BackgroundAnswer is the answer to a background question.
type BackgroundAnswer struct {
	Participant string
	Question    string
	Value       int // from 1
	Choice      string
}

// Race is a race that a participant drove.
type Race struct {
	Participant string
	RaceRecord
}

// RaceKey says which race a row is about, and in what condition it was driven.
type RaceKey struct {
	Participant string
	Race        int
	Level       race.Level
	Predictor   string
	Control     bool
}

func (k RaceKey) key() RaceKey { return k }
func (r Race) key() RaceKey    { return RaceKey{r.Participant, r.Index, r.Level, r.Predictor, r.Control} }

// Answer is one rating of a race. A skipped question has none.
type Answer struct {
	RaceKey
	Question string
	Value    int
}

// Comment is what a participant wrote after a race.
type Comment struct {
	RaceKey
	Text string
}

// raceOutage is an outage with the race that it was in.
type raceOutage struct {
	RaceKey
	Outage
}
