//go:build !cgo

package neural

import "errors"

var errNoCgo = errors.New("this program was built without cgo: install a C compiler and use ./build.sh run")

func openRuntime() (string, error) { return "", errNoCgo }

func newSession(*graph, []byte) (engine, []int, error) { return nil, nil, errNoCgo }
