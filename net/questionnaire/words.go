package questionnaire

import _ "embed"

var (
	//go:embed words.toml
	visitWords string
	//go:embed words_trial.toml
	trialWords string
	//go:embed words_network.toml
	networkWords string
)

// EnglishWords returns the [words] table of a study file, with every word in English.
func EnglishWords() string { return visitWords + trialWords + networkWords }

// Words holds all that a participant reads during a visit, apart from the consent, the debriefing and the questions.
// A name in braces, such as {race}, is filled in on screen; a translation must keep it.
type Words struct {
	BasicWords

	ClosingHeading    string `toml:"closing_heading"`
	DebriefingHeading string `toml:"debriefing_heading"`
	NumberRange       string `toml:"number_range"`
	HandOver          string `toml:"hand_over"`

	Handbrake       string `toml:"handbrake"` // if empty, as in a study of version 1, the cars have none
	SpaceKey        string `toml:"space_key"`
	Mark            string `toml:"mark"`
	Marked          string `toml:"marked"`
	MarkText        string `toml:"mark_text"`
	UndrivenHeading string `toml:"undriven_heading"`
	UndrivenText    string `toml:"undriven_text"`

	TrialWords
	NetworkWords
}

// BasicWords are those that version 1 of the study file has. Its hash covers exactly these, in this order.
type BasicWords struct {
	// Buttons, and the hints beneath them
	Next       string `toml:"next"`
	Back       string `toml:"back"`
	Skip       string `toml:"skip"`
	Start      string `toml:"start"`
	Finish     string `toml:"finish"`
	Move       string `toml:"move"`
	Choose     string `toml:"choose"`
	Answer     string `toml:"answer"`
	PleaseWait string `toml:"please_wait"`
	Simulated  string `toml:"simulated"`

	// Consent and the code
	ConsentHeading    string `toml:"consent_heading"`
	ReadOn            string `toml:"read_on"`
	Agree             string `toml:"agree"`
	Decline           string `toml:"decline"`
	Declined          string `toml:"declined"`
	CodeHeading       string `toml:"code_heading"`
	CodeText          string `toml:"code_text"`
	BackgroundHeading string `toml:"background_heading"`

	// The controls
	ControlsHeading string `toml:"controls_heading"`
	Keyboard        string `toml:"keyboard"`
	Gamepad         string `toml:"gamepad"`
	Accelerate      string `toml:"accelerate"`
	Brake           string `toml:"brake"`
	Steer           string `toml:"steer"`
	Rescue          string `toml:"rescue"`
	Pause           string `toml:"pause"`
	RightTrigger    string `toml:"right_trigger"`
	LeftTrigger     string `toml:"left_trigger"`
	LeftStick       string `toml:"left_stick"`

	// Before a race, and in a pause
	WarmUpHeading string `toml:"warm_up_heading"`
	WarmUpText    string `toml:"warm_up_text"`
	RaceHeading   string `toml:"race_heading"`
	RaceText      string `toml:"race_text"`
	LapCount      string `toml:"lap_count"`
	Paused        string `toml:"paused"`
	PausedText    string `toml:"paused_text"`

	// During a race
	You       string `toml:"you"`
	Rival     string `toml:"rival"`
	Drive     string `toml:"drive"`
	Lap       string `toml:"lap"`
	Position  string `toml:"position"`
	Time      string `toml:"time"`
	LastLap   string `toml:"last_lap"`
	BestLap   string `toml:"best_lap"`
	SpeedUnit string `toml:"speed_unit"`
	GetReady  string `toml:"get_ready"`
	Go        string `toml:"go"`
	WrongWay  string `toml:"wrong_way"`
	FinalLap  string `toml:"final_lap"`
	Finished  string `toml:"finished"`
	EndsIn    string `toml:"ends_in"`

	// Questions
	QuestionHeading string `toml:"question_heading"`
	CommentPrompt   string `toml:"comment_prompt"`

	// A break, and coming back
	TakeBreak      string `toml:"take_break"`
	BreakText      string `toml:"break_text"`
	CarryOn        string `toml:"carry_on"`
	Leave          string `toml:"leave"`
	ReturnHeading  string `toml:"return_heading"`
	ReturnText     string `toml:"return_text"`
	CodePrompt     string `toml:"code_prompt"`
	UnknownCode    string `toml:"unknown_code"`
	NewParticipant string `toml:"new_participant"`

	// When something fails
	FailedHeading  string `toml:"failed_heading"`
	SaveFailed     string `toml:"save_failed"`
	RaceFailed     string `toml:"race_failed"`
	WithdrawFailed string `toml:"withdraw_failed"`
	TryAgain       string `toml:"try_again"`

	// Leaving
	Withdraw        string `toml:"withdraw"`
	WithdrawHeading string `toml:"withdraw_heading"`
	WithdrawText    string `toml:"withdraw_text"`
	WithdrawCancel  string `toml:"withdraw_cancel"`
	WithdrawConfirm string `toml:"withdraw_confirm"`
	Withdrawn       string `toml:"withdrawn"`
	ThanksHeading   string `toml:"thanks_heading"`
	ThanksText      string `toml:"thanks_text"`
	KeepCode        string `toml:"keep_code"`
}
