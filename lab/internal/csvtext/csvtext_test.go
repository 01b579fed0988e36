package csvtext

import "testing"

func TestNoCellCanStartAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", " @x": "' @x", "'tis": "''tis", "fine;=1+1": "fine;'=1+1", "a\n-b,+c": "a\n'-b,'+c", "a, b - c = d": "a, b - c = d",
	} {
		if got := Inert(text); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}
