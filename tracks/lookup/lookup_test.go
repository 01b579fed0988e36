package lookup

import (
	"math"
	"strings"
	"testing"

	"ghostline/tracks"
)

func TestANameGivesTheTrackThatBearsIt(t *testing.T) {
	for name, want := range map[string]string{
		"Summit": "summit", "street-0": "street-0", "STREET-007": "street-7", "Rally-12": "rally-12",
		Street.Name(math.MaxUint64): "street-18446744073709551615", Rally.Name(3): "rally-3",
	} {
		if got, err := Track(name); err != nil || got.Name != want || !Has(name) {
			t.Errorf("%s gave %q, %v", name, got.Name, err)
		}
	}
}

func TestAnUnknownNameGetsAdviceThatFitsIt(t *testing.T) {
	const street, rally = "in street-N, N must be a whole number from 0", "in rally-N, N must be a whole number from 0"
	for name, want := range map[string]string{
		"street": street, "street-": street, "street-N": street, "street--1": street, "street-+1": street, "street-1.5": street,
		"rally-18446744073709551616": rally, "rally-1\n": rally,
		"": tracks.DefaultName, "streets-1": "street-N", "street-1.json": tracks.DefaultName,
	} {
		if _, err := Track(name); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || Has(name) {
			t.Errorf("%q gave %v", name, err)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("street-7")
	f.Add("RALLY-018446744073709551615")
	f.Add("parkland")
	f.Fuzz(func(t *testing.T, name string) {
		kind, number, ok := Split(name)
		if againKind, againNumber, againOK := Split(kind.Name(number)); againKind != kind || againNumber != number || againOK != ok {
			t.Errorf("%q splits into %q and %d, whose name does not", name, kind, number)
		}
	})
}
