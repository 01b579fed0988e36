package main

type labCommands struct {
	Record recordCommand `cmd:"" help:"Record races to train on."`
	Train  trainCommands `cmd:"" help:"Train a model."`
}

type trainCommands struct {
}
