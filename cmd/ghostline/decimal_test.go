package main

import (
	"context"
	"strings"
	"testing"
)

func TestAPaddedNumberIsDecimal(t *testing.T) {
	for args, want := range map[string]string{
		"--seed 010 --cars 09":        `"seed":10,"size":25,"cars":9,`,
		"--cars 0x10":                 `--cars: "0x10" is not a whole number`,
		"--seed=-1":                   `--seed: "-1" is not a whole number from 0`,
		"--seed 18446744073709551616": "too many digits",
	} {
		var out strings.Builder
		if run(context.Background(), strings.Fields("city run --json --minutes 0.01 "+args), &out, &out); !strings.Contains(out.String(), want) {
			t.Errorf("%s gave %s", args, out.String())
		}
	}
}
