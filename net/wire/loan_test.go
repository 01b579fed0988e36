package wire

import (
	"errors"
	"testing"

	"ghostline/game"
)

func TestALoanNamesOnlyBuiltInDriversAndRealCars(t *testing.T) {
	decode := func(loan Loan) error {
		_, err := DecodeNotice((&Notice{Loan: &loan}).Encode())
		return err
	}
	var bots []LentBot
	for car := range MaxLent + 1 {
		bots = append(bots, LentBot{Car: car})
	}
	if err := decode(Loan{"learned:fast", bots[:MaxLent]}); err != nil || MaxLent+MaxSeats > MaxDriven {
		t.Errorf("a full loan does not fit: %v", err)
	}
	for _, loan := range []Loan{
		{Driver: "exec:true"}, {Driver: "onnx:driver.onnx"}, {Driver: ""}, {"scripted", bots},
		{"scripted", []LentBot{{Car: -1}}}, {"scripted", []LentBot{{Persona: game.MaxCars}}}, {"scripted", []LentBot{{1, 1}, {1, 2}}},
	} {
		if err := decode(loan); !errors.Is(err, ErrMalformed) {
			t.Errorf("%+v: %v", loan, err)
		}
	}
}
