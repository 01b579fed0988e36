package main

// cityCommands open the city's screen, or run its traffic with no window.
type cityCommands struct {
	// With a window.
	Open cityWindowCommand `cmd:"" default:"withargs" help:"Drive in a city, or watch its traffic (the default)."`

	// Without one.
	Run cityRunCommand `cmd:"" help:"Run traffic as fast as the CPU allows, with no window."`
}

// cityFlags describe a city, with a window or without.
type cityFlags struct {
	Seed uint64  `default:"1" help:"The city's number."`
	Cars int     `default:"100" help:"How many cars of traffic."`
	Rain float64 `placeholder:"0..1" help:"How hard it rains."`
}
