package format

import (
	"fmt"
	"strconv"
	"strings"
)

// reader takes values out of objects. It keeps the first fault, so that its callers read as a list of fields.
// A key that is absent leaves its value as it was, which is how defaults work.
type reader struct{ err error }

func (r *reader) fail(at *node, err error) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %w", at.line, err)
	}
}

// checkKeys refuses unknown and repeated keys.
func (r *reader) checkKeys(object *node, known vocabulary) {
	for i := 0; i < len(object.children) && r.err == nil; i++ {
		switch n := &object.children[i]; {
		case known.index(n.key) < 0:
			r.fail(n, fmt.Errorf("the key %q is unknown here; %s", clip(n.key), known.advice(n.key)))
		case object.child(n.key) != n:
			r.fail(n, fmt.Errorf("%q is given twice; remove one", n.key))
		}
	}
}

func (r *reader) require(object *node, owner string, keys vocabulary) {
	for _, key := range keys.words() {
		if object.child(key) == nil {
			r.fail(object, fmt.Errorf("this %s has no %q; add it", owner, key))
		}
	}
}

// field returns an object's value for a key, or nil if it is absent or of the wrong kind.
func (r *reader) field(object *node, key string, want kind) *node {
	n := object.child(key)
	if n != nil && n.kind != want {
		r.fail(n, fmt.Errorf("%q is %s; it must be %s", key, n.kind, want))
		return nil
	}
	return n
}

func (r *reader) text(object *node, key string, into *string) {
	if n := r.field(object, key, textKind); n != nil {
		*into = n.text
	}
}

func (r *reader) number(object *node, key string, into *float64) {
	if n := r.field(object, key, numberKind); n != nil {
		// An overflow gives an infinity, which is refused with the value's real limits.
		*into, _ = strconv.ParseFloat(n.text, 64)
	}
}

// readWord reads one of a list of words, in any case, as its place in the list.
func readWord[T ~uint8](r *reader, object *node, key string, known vocabulary, into *T) {
	n := r.field(object, key, textKind)
	if n == nil {
		return
	}
	if i := known.index(strings.ToLower(strings.TrimSpace(n.text))); i >= 0 {
		*into = T(i)
		return
	}
	r.fail(n, fmt.Errorf("the %s %q is unknown; %s", key, clip(n.text), known.advice(n.text)))
}
