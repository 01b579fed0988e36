package cli

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/alecthomas/kong"
)

// decimal reads whole numbers in base ten. Kong would take 010, as a script pads it, for octal 8.
func decimal[T int | uint64]() kong.Option {
	return kong.TypeMapper(reflect.TypeFor[T](), kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
		token, err := ctx.Scan.PopValue("number")
		if err != nil {
			return err
		}
		text, kind := token.String(), "a whole number"
		if target.CanInt() {
			var n int64
			n, err = strconv.ParseInt(text, 10, strconv.IntSize)
			target.SetInt(n)
		} else {
			var n uint64
			n, err = strconv.ParseUint(text, 10, 64)
			target.SetUint(n)
			kind += " from 0"
		}
		switch {
		case errors.Is(err, strconv.ErrRange):
			return fmt.Errorf("%s has too many digits", text)
		case err != nil:
			return fmt.Errorf("%q is not %s", text, kind)
		}
		return nil
	}))
}
