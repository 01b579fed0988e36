package neural

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
)

// startRuntime loads ONNX Runtime when it is first asked for. It reports whether that is ready, and
// either which one it is or why not.
var startRuntime = sync.OnceValues(func() (bool, string) {
	detail, err := openRuntime()
	if err != nil {
		return false, oneLine(err.Error())
	}
	return true, oneLine(detail)
})

// Runtime returns "onnxruntime" with its version and path, or "built-in" with the reason.
func Runtime() (name, detail string) {
	ready, detail := startRuntime()
	if ready {
		return "onnxruntime", detail
	}
	return "built-in", detail
}

// oneLine makes a library's message, which may quote a file, safe to print.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.400s", strings.ToValidUTF8(strings.Join(words, " "), "?"))
}
