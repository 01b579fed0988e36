// Package reason is everything that one end of a game tells the other in order to have it shown: goodbyes, refusals
// and the server's lines in the chat. What travels is a code and its arguments. The words are here alone, and are
// looked up by the end that shows them, so no program has to compare or parse a sentence.
package reason

import (
	"encoding/json"
	"errors"
	"fmt"

	"ghostline/internal/printable"
)

// Where the text in a reason is cut. A name is a player's or a room's, of up to 32 characters.
const (
	maxNameBytes   = 128
	maxDetailBytes = 400
)

// Reason is a code and the arguments that it takes. The zero value is no reason. One without arguments is tested for
// with == or, since it is also an error, with errors.Is.
type Reason struct {
	Code    string `json:"code"`
	Name    string `json:"name,omitempty"`
	By      string `json:"by,omitempty"` // the player who did it
	Count   int    `json:"count,omitempty"`
	Limit   int    `json:"limit,omitempty"`
	Check   string `json:"check,omitempty"`   // of fair play
	Seconds int    `json:"seconds,omitempty"` // into the race
	Detail  string `json:"detail,omitempty"`  // see Because
}

// wording holds the words of every code. It is filled as the catalogue's variables are initialised.
var wording = map[string]func(Reason) string{"": func(Reason) string { return "" }}

// Error returns the words for a player.
func (r Reason) Error() string {
	words, known := wording[r.Code]
	switch {
	case !known:
		return r.Code
	case r.Detail != "":
		return words(r) + ": " + r.Detail
	}
	return words(r)
}

// IsZero reports whether there is no reason.
func (r Reason) IsZero() bool { return r.Code == "" }

// Because adds what a driver, a model or the system said when it failed. No code could stand for that.
func (r Reason) Because(cause error) Reason {
	r.Detail = cause.Error()
	return r
}

// Of returns the reason within an error, or else one that quotes the error.
func Of(err error) Reason {
	if r, ok := errors.AsType[Reason](err); ok {
		return r
	}
	return failed.Because(err)
}

// UnmarshalJSON refuses a code that is not in the catalogue, and makes the arguments safe to show.
func (r *Reason) UnmarshalJSON(data []byte) error {
	type fields Reason // without this method
	var read fields
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	if read.Code == "" || wording[read.Code] == nil || read.Check != "" && findings[read.Check] == "" {
		return errors.New("the reason is unknown")
	}
	read.Name = printable.Line(read.Name, maxNameBytes)
	read.By = printable.Line(read.By, maxNameBytes)
	read.Detail = printable.Line(read.Detail, maxDetailBytes)
	*r = Reason(read)
	return nil
}

// Encode returns a reason as JSON, without its arguments if they would take it over maxBytes. No reason has no bytes.
func (r Reason) Encode(maxBytes int) []byte {
	if r.IsZero() {
		return nil
	}
	data, _ := json.Marshal(r) // strings and numbers cannot fail
	if len(data) > maxBytes {
		data, _ = json.Marshal(Reason{Code: r.Code})
	}
	return data
}

// Decode undoes Encode. Bytes that cannot be read are no reason.
func Decode(data []byte) Reason {
	var r Reason
	if json.Unmarshal(data, &r) != nil {
		return Reason{}
	}
	return r
}

// field says where a reason keeps one of its arguments.
type field[T string | int] func(*Reason) *T

func name(r *Reason) *string { return &r.Name }
func by(r *Reason) *string   { return &r.By }
func count(r *Reason) *int   { return &r.Count }
func limit(r *Reason) *int   { return &r.Limit }

func define(code string, words func(Reason) string) string {
	if wording[code] != nil {
		panic("two reasons have the code " + code)
	}
	wording[code] = words
	return code
}

// plain defines a reason that has no arguments.
func plain(code, words string) Reason {
	return Reason{Code: define(code, func(Reason) string { return words })}
}

// with defines a reason that has one argument, and returns the function that makes it.
func with[A string | int](code, format string, first field[A]) func(A) Reason {
	define(code, func(r Reason) string { return fmt.Sprintf(format, *first(&r)) })
	return func(a A) Reason {
		r := Reason{Code: code}
		*first(&r) = a
		return r
	}
}

// withTwo is with for two arguments.
func withTwo[A, B string | int](code, format string, first field[A], second field[B]) func(A, B) Reason {
	define(code, func(r Reason) string { return fmt.Sprintf(format, *first(&r), *second(&r)) })
	return func(a A, b B) Reason {
		r := Reason{Code: code}
		*first(&r) = a
		*second(&r) = b
		return r
	}
}
