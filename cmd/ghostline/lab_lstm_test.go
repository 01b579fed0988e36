package main

import (
	"testing"

	"github.com/alecthomas/kong"

	"ghostline/lab/train/lstm"
)

func TestLSTMFlagsDefaultToTheShippedRecipe(t *testing.T) {
	var command lstmCommand
	if _, err := kong.Must(&command).Parse([]string{"--data", "in", "--out", "out"}); err != nil {
		t.Fatal(err)
	}
	if got, want := command.recipe(), lstm.DefaultOptions().Recipe; got != want {
		t.Errorf("the flags give %+v, want %+v", got, want)
	}
}
