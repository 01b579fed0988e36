package wire

import (
	"errors"
	"testing"

	"ghostline/game"
)

func TestLentBotsNamesOnlyBuiltInDriversAndRealCars(t *testing.T) {
	decode := func(lent LentBots) error {
		_, err := DecodeNotice((&Notice{LentBots: &lent}).Encode())
		return err
	}
	var bots []LentBot
	for car := range MaxLent + 1 {
		bots = append(bots, LentBot{Car: car})
	}
	if err := decode(LentBots{"learned:fast", bots[:MaxLent]}); err != nil || MaxLent+MaxSeats > maxDriven {
		t.Errorf("the most bots do not fit: %v", err)
	}
	for _, lent := range []LentBots{
		{Driver: "exec:true"}, {Driver: "onnx:driver.onnx"}, {Driver: ""}, {"scripted", bots},
		{"scripted", []LentBot{{Car: -1}}}, {"scripted", []LentBot{{Persona: game.MaxCars}}}, {"scripted", []LentBot{{1, 1}, {1, 2}}},
	} {
		if err := decode(lent); !errors.Is(err, ErrMalformed) {
			t.Errorf("%+v: %v", lent, err)
		}
	}
}
