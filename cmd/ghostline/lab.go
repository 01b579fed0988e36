package main

type labCommands struct {
	Train trainCommands `cmd:"" help:"Train a model."`
}

type trainCommands struct {
}
