package main

// offloadCommands is embedded in labCommands.
type offloadCommands struct{}
