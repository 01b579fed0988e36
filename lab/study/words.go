package study

// Words holds all that a participant reads during a visit, apart from the consent text and the questions. Its
// fields are strings, or structs of them, and words.toml gives each its English value. A name in braces, such as
// {race}, is filled in on screen; a translation must keep it.
type Words struct {
	// Buttons
	Next   string `toml:"next"`
	Back   string `toml:"back"`
	Skip   string `toml:"skip"`
	Start  string `toml:"start"`
	Finish string `toml:"finish"`

	// Consent and the code
	ConsentHeading    string `toml:"consent_heading"`
	Agree             string `toml:"agree"`
	Decline           string `toml:"decline"`
	CodeHeading       string `toml:"code_heading"`
	CodeText          string `toml:"code_text"`
	BackgroundHeading string `toml:"background_heading"`

	// The controls
	ControlsHeading string `toml:"controls_heading"`
	Accelerate      string `toml:"accelerate"`
	Brake           string `toml:"brake"`
	Steer           string `toml:"steer"`
	Rescue          string `toml:"rescue"`

	// Races
	WarmUpHeading string `toml:"warm_up_heading"`
	WarmUpText    string `toml:"warm_up_text"`
	RaceHeading   string `toml:"race_heading"`
	RaceText      string `toml:"race_text"`
	Lap           string `toml:"lap"`
	Position      string `toml:"position"`
	Time          string `toml:"time"`
	SpeedUnit     string `toml:"speed_unit"`
	Go            string `toml:"go"`
	WrongWay      string `toml:"wrong_way"`
	Finished      string `toml:"finished"`

	// Questions
	QuestionHeading string `toml:"question_heading"`
	CommentPrompt   string `toml:"comment_prompt"`

	// Leaving
	Withdraw        string `toml:"withdraw"`
	WithdrawText    string `toml:"withdraw_text"`
	WithdrawConfirm string `toml:"withdraw_confirm"`
	Withdrawn       string `toml:"withdrawn"`
	ThanksHeading   string `toml:"thanks_heading"`
	ThanksText      string `toml:"thanks_text"`
}
