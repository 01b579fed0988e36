package wire

import (
	"errors"
	"testing"
)

func TestMessagesOfTheEveningThatAreOutOfRangeAreRefused(t *testing.T) {
	for _, request := range []string{`{"horn":-1}`, `{"horn":4}`, `{"fetch":{"offset":-1}}`, `{"fetch":{"offset":16777216}}`} {
		if _, err := DecodeRequest([]byte(request)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gives %v", request, err)
		}
	}
	for _, notice := range []string{
		`{"lobby":{"ballot":["a","b","c","d"]}}`,
		`{"replay":{"size":3,"data":"AA=="}}`,
		`{"replay":{"size":1,"offset":1}}`,
		`{"replay":{"size":16777217,"offset":16777215,"data":"AAA="}}`,
		`{"tally":{"last":{"result":{"cars":[]},"entrants":[{}],"people":[{}]}}}`,
		`{"tally":{"last":{"result":{"cars":[{"car":1}]},"entrants":[{}],"people":[{}]}}}`,
		`{"tally":{"last":{"result":{"cars":[{},{"car":1}]},"entrants":[{}],"people":[{}]}}}`,
		`{"tally":{"last":{"result":{"cars":[{}]},"entrants":[{}]}}}`,
	} {
		if _, err := DecodeNotice([]byte(notice)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gives %v", notice, err)
		}
	}
}

func TestATallysNamesComeBackSafeToShow(t *testing.T) {
	n, err := DecodeNotice([]byte(`{"tally":{"scores":[{"name":"a\u0007","colour":-1}],
		"last":{"result":{"cars":[{"name":"b\u0007"}]},"entrants":[{"name":"c\u0007"}],"people":[{}]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	score, last := n.Tally.Scores[0], n.Tally.Last
	if names := score.Name + last.Result.Cars[0].Name + last.Entrants[0].Name; names != Clean(names, MaxLabelRunes) || score.Colour < 0 {
		t.Errorf("%+v, after %+v", score, last)
	}
}
