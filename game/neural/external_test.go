package neural

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"ghostline/game"
)

func TestPyTorchsDefaultExportRunsOnBothRuntimesFromAnyFolder(t *testing.T) {
	path, err := filepath.Abs("testdata/default.onnx")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	paths := []string{path}
	if os.Symlink(path, "latest.onnx") == nil {
		paths = append(paths, "latest.onnx")
	}
	for _, path := range paths {
		m, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		matchesPyTorch(t, m)
		matchesPyTorch(t, m.Portable())
	}
}

// withExternalTensor returns a good model with one more tensor, whose place is given as keys and values.
func withExternalTensor(place ...string) []byte {
	tensor := message{}.withText(tensorName, "spare").withInt(tensorType, float32Type).withInt(tensorDims, 1).withInt(tensorLocation, 1)
	for i := 0; i < len(place); i += 2 {
		tensor = tensor.with(tensorExternal, message{}.withText(entryKey, place[i]).withText(entryValue, place[i+1]))
	}
	return modelFile(append(message{}.with(graphTensor, tensor), message(smallFile()).field(modelGraph)...), nil)
}

func writeFile(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestExternalWeightsMustBeWholeAndInTheModelsFolder(t *testing.T) {
	dir, outside := t.TempDir(), writeFile(t, filepath.Join(t.TempDir(), "outside"), []byte("1234"))
	load := func(place ...string) (*Model, error) {
		return Load(writeFile(t, filepath.Join(dir, "m.onnx"), withExternalTensor(place...)))
	}
	writeFile(t, filepath.Join(dir, "data"), []byte("12345678"))
	up, _ := filepath.Rel(dir, outside)
	_ = os.Symlink(outside, filepath.Join(dir, "link")) // where there are no links, it is one more missing file
	for _, location := range []string{outside, up, "link", "missing"} {
		_, err := load("location", location)
		wantError(t, err, "keep that file in the model's folder")
	}
	for _, part := range [][2]string{{"6", "4"}, {"-1", "4"}, {"0", "-4"}, {"9", ""}, {"x", "4"}, {"4", "9223372036854775807"}} {
		_, err := load("location", "data", "offset", part[0], "length", part[1])
		wantError(t, err, "cut short")
	}
	first, err := load("location", "data", "offset", "4")
	writeFile(t, filepath.Join(dir, "data"), []byte("12340000"))
	second, again := load("location", "data", "offset", "4")
	if err != nil || again != nil || first.Hash() == second.Hash() {
		t.Errorf("other weights must give another hash: %v, %v", err, again)
	}
	if err := os.Truncate(filepath.Join(dir, "data"), maxFileBytes); err != nil {
		t.Fatal(err)
	}
	_, err = load("location", "data")
	wantError(t, err, "over 64 MiB")
}

func FuzzExternalWeights(f *testing.F) {
	dir := f.TempDir()
	path := writeFile(f, filepath.Join(dir, "data"), []byte("12345678"))
	f.Add(withExternalTensor("location", "data", "offset", "4", "length", "4"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if whole, err := withWeights(path, data); err == nil && whole.check(aModel, 0) != nil {
			t.Error("the result is damaged, or still names another file")
		}
	})
}

func TestAModelOfOtherPhysicsIsRefused(t *testing.T) {
	recording := func(meta map[string]string) []byte { return modelFile(message(smallFile()).field(modelGraph), meta) }
	_, err := Decode("stale", recording(map[string]string{physicsKey: strconv.Itoa(game.PhysicsVersion + 1)}))
	wantError(t, err, "trained on physics version")
	decode(t, recording(nil))
}
