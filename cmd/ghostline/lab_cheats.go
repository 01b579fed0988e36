package main

// cheatsCommands is embedded in labCommands.
type cheatsCommands struct{}
