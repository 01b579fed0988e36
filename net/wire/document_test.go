package wire

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestTheProtocolDocumentHasARowForEveryReliableMessage(t *testing.T) {
	page, err := os.ReadFile("../../docs/internals/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	for heading, message := range map[string]reflect.Type{"From a client": reflect.TypeFor[Request](), "From the server": reflect.TypeFor[Notice]()} {
		_, table, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "| "+heading+" |")
		table, _, _ = strings.Cut(table, "\n\n")
		for i := range message.NumField() {
			key, _, _ := strings.Cut(message.Field(i).Tag.Get("json"), ",")
			if !regexp.MustCompile("(?m)^\\|[^|]*`" + key + "`").MatchString(table) {
				t.Errorf("%q lacks %s", heading, key)
			}
		}
	}
}
