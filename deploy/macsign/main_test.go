package main

import (
	"bytes"
	"crypto/sha256"
	"debug/macho"
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var packaged = flag.String("bundle", "", "a Ghostline.app to verify")

func got[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// verify checks a bundle's signature from the layout in xnu's cs_blobs.h, without the library that made it.
func verify(contents, program, identifier string) error {
	const codeSignatureCommand, superBlobMagic, directoryMagic, adHoc, sha256Type = 0x1d, 0xfade0cc0, 0xfade0c02, 2, 2
	word := func(data []byte, at int) int { return int(binary.BigEndian.Uint32(data[at:])) }
	code := got(os.ReadFile(filepath.Join(contents, "MacOS", program)))
	file := got(macho.NewFile(bytes.NewReader(code)))
	command := file.Loads[slices.IndexFunc(file.Loads, func(l macho.Load) bool { return file.ByteOrder.Uint32(l.Raw()) == codeSignatureCommand })].Raw()
	start, size := int(file.ByteOrder.Uint32(command[8:])), int(file.ByteOrder.Uint32(command[12:]))
	linkEdit, signature := file.Segment("__LINKEDIT"), code[start:]
	if start+size != len(code) || linkEdit.Offset+linkEdit.Filesz != uint64(len(code)) || word(signature, 0) != superBlobMagic {
		return errors.New("the signature does not end the program")
	}
	blobs := map[int][]byte{}
	for i := range word(signature, 8) {
		blob := signature[word(signature, 16+8*i):]
		blobs[word(signature, 12+8*i)] = blob[:word(blob, 4)]
	}
	directory := blobs[0]
	hashes, pageBytes := word(directory, 16), 1<<directory[39]
	if word(directory, 0) != directoryMagic || word(directory, 12) != adHoc || word(directory, 24) != 3 || directory[37] != sha256Type ||
		!bytes.HasPrefix(directory[word(directory, 20):], []byte(identifier+"\x00")) {
		return errors.New("it is not signed ad hoc as this bundle")
	}
	seal := got(os.ReadFile(filepath.Join(contents, "_CodeSignature", "CodeResources")))
	pages := slices.Collect(slices.Chunk(code[:start], pageBytes))
	if word(directory, 28) != len(pages) || word(directory, 32) != start {
		return errors.New("the signature does not cover the program")
	}
	for i, data := range append([][]byte{seal, blobs[2], got(os.ReadFile(filepath.Join(contents, "Info.plist")))}, pages...) {
		if hash := sha256.Sum256(data); !bytes.HasPrefix(directory[hashes+(i-3)*len(hash):], hash[:]) {
			return fmt.Errorf("slot %d has changed", i-3)
		}
	}
	for _, entry := range got(os.ReadDir(filepath.Join(contents, "Resources"))) {
		hash := sha256.Sum256(got(os.ReadFile(filepath.Join(contents, "Resources", entry.Name()))))
		if !bytes.Contains(seal, fmt.Appendf(nil, "%s</key><dict><key>hash2</key><data>%s<", entry.Name(), base64.StdEncoding.EncodeToString(hash[:]))) {
			return fmt.Errorf("%s is not sealed", entry.Name())
		}
	}
	return xml.Unmarshal(seal, new(struct{}))
}

func TestTheSignatureCoversTheProgramItsInfoAndItsResources(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.MkdirAll("app/Resources", 0o700), os.WriteFile("main.go", []byte("package main\nfunc main() {}"), 0o600),
		os.WriteFile("app/Info.plist", []byte("<plist/>"), 0o600), os.WriteFile("app/Resources/icon.icns", []byte("icon"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", "app/MacOS/game", "main.go")
	build.Env = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0")
	got(build.Output())
	if verify("app", "game", "a.out") == nil {
		t.Fatal("the linker's signature passes for a bundle's")
	}
	before := got(macho.NewFile(bytes.NewReader(got(os.ReadFile("app/MacOS/game")))))
	if err := errors.Join(sign("app", "game", "org.example"), verify("app", "game", "org.example")); err != nil {
		t.Fatal(err)
	}
	after := got(macho.NewFile(bytes.NewReader(got(os.ReadFile("app/MacOS/game")))))
	changed := 0
	for i, load := range before.Loads {
		if !bytes.Equal(load.Raw(), after.Loads[i].Raw()) {
			changed++
		}
	}
	if changed != 2 || !bytes.Equal(got(before.Segment("__DATA").Data()), got(after.Segment("__DATA").Data())) {
		t.Errorf("%d load commands have changed, where only the sizes of __LINKEDIT and the signature should, or the data has moved", changed)
	}
	for _, path := range []string{"app/MacOS/game", "app/Info.plist", "app/Resources/icon.icns", "app/_CodeSignature/CodeResources"} {
		data := got(os.ReadFile(path))
		changed := slices.Clone(data)
		changed[len(data)/3]++
		if os.WriteFile(path, changed, 0o600) != nil || verify("app", "game", "org.example") == nil || os.WriteFile(path, data, 0o600) != nil {
			t.Errorf("a change to %s goes unnoticed", path)
		}
	}
	if _, err := sealResources("app", "other"); err == nil || !strings.Contains(err.Error(), "MacOS/game") {
		t.Errorf("a second program was not refused: %v", err)
	}
}

// build.sh runs this on the bundle that it packs.
func TestThePackagedBundle(t *testing.T) {
	if *packaged == "" {
		t.Skip("give -bundle")
	}
	if err := verify(filepath.Join(*packaged, "Contents"), "ghostline", "game.ghostline"); err != nil {
		t.Fatal(err)
	}
}
