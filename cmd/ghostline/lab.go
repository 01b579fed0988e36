package main

type labCommands struct {
	Examples examplesCommand `cmd:"" help:"Write a ghost model's inputs and answers as CSV, to train one elsewhere."`
	Drivers  driversCommand  `cmd:"" help:"Race drivers alone on known and unseen tracks, and compare them."`
	Cars     labCarsCommand  `cmd:"" help:"Measure how the classes of car slide, brake and pass."`
	Record   recordCommand   `cmd:"" help:"Record races to train on."`
	Ghost    ghostCommand    `cmd:"" help:"Score every predictor on the same windows."`
	Net      netCommand      `cmd:"" help:"Race real clients over bad links, and measure what they predict and draw."`
	Load     loadCommand     `cmd:"" help:"Fill a server with racing players, and measure what it costs."`
	Train    trainCommands   `cmd:"" help:"Train a model."`
	Offload  offloadCommand  `cmd:"" help:"Race a bot on the server against the same bot on another machine."`
	Cheats   cheatsCommand   `cmd:"" help:"Race simulated cheats in a local room: what they gain, and who is flagged."`
}

type trainCommands struct {
	All    trainAllCommand    `cmd:"" help:"Remake every model that ships with the game."`
	Driver trainDriverCommand `cmd:"" help:"Train a driver by reinforcement learning."`
	LSTM   lstmCommand        `cmd:"" name:"lstm" help:"Train the thesis's engine, the baseline for the ghost."`
	Ghost  trainGhostCommand  `cmd:"" help:"Train the learned ghost on its own rollouts."`

	Estimates trainEstimatesCommand `cmd:"" help:"Train the models that estimate how a track races, and score them."`
}
