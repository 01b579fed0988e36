package ui

import (
	"os/exec"
	"strings"
	"testing"
)

// A guest in a browser is built from these packages alone.
func TestAGuestsScreensNeedNoDatabaseLabServerOrImporter(t *testing.T) {
	for _, name := range []string{"shell", "screens/connect", "screens/lobby", "screens/race", "screens/results", "screens/settings", "screens/studyguest"} {
		for _, path := range dependencies(t, name) {
			within := func(folder string) bool { return strings.HasPrefix(path, "ghostline/"+folder) }
			if strings.Contains(path, "sqlite") || within("lab") || within("server") || within("tracks/format/") {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}

func TestTheShellKnowsNoScreen(t *testing.T) {
	for _, path := range dependencies(t, "shell") {
		if strings.Contains(path, "/screens/") {
			t.Errorf("it imports %s", path)
		}
	}
}

func dependencies(t *testing.T, name string) []string {
	t.Helper()
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "ghostline/ui/internal/"+name).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(listing))
}
