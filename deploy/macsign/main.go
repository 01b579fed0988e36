// Command macsign signs an application bundle ad hoc, as codesign does, but on any system. It is a module of its own,
// so that the game does not depend on its library.
//
// Go's linker signs only the program. Inside a bundle that signature is incomplete, and macOS calls the app damaged.
package main

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"text/template"

	"github.com/blacktop/go-macho"
	"github.com/blacktop/go-macho/pkg/codesign"
	"github.com/blacktop/go-macho/pkg/codesign/types"
)

//go:embed CodeResources.tmpl
var sealTemplate string

func main() {
	err := errors.New("usage: macsign NAME.app PROGRAM IDENTIFIER")
	if len(os.Args) == 4 {
		err = sign(filepath.Join(os.Args[1], "Contents"), os.Args[2], os.Args[3])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "macsign:", err)
		os.Exit(1)
	}
}

// sign binds the bundle's Info.plist, and the seal of its resources, to its one program.
func sign(contents, program, identifier string) error {
	info, err := os.ReadFile(filepath.Join(contents, "Info.plist"))
	if err != nil {
		return err
	}
	seal, err := sealResources(contents, program)
	if err != nil {
		return err
	}
	folder := filepath.Join(contents, "_CodeSignature")
	if err := errors.Join(os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, "CodeResources"), seal, 0o644)); err != nil {
		return err
	}
	path := filepath.Join(contents, "MacOS", program)
	code, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := macho.NewFile(bytes.NewReader(code))
	if err != nil {
		return err
	}
	sealHash := sha256.Sum256(seal)
	if err := file.CodeSign(&codesign.Config{ID: identifier, Flags: types.ADHOC, InfoPlist: info, ResourceDirSlotHash: sealHash[:]}); err != nil {
		return err
	}
	var saved bytes.Buffer
	if err := file.SaveBuffer(&saved); err != nil {
		return err
	}
	// The library drops the padding that Go leaves between segments, so only the first and the last are taken from it.
	first, last := file.Segment("__TEXT"), file.Segment("__LINKEDIT")
	signed := slices.Concat(saved.Bytes()[:first.Filesz], code[first.Filesz:last.Offset], saved.Bytes()[saved.Len()-int(last.Filesz):])
	return os.WriteFile(path, signed, 0o755)
}

// sealResources returns the list of hashes that macOS checks the bundle's other files against.
func sealResources(contents, program string) ([]byte, error) {
	type resource struct{ Path, SHA1, SHA256 string }
	var resources []resource
	err := fs.WalkDir(os.DirFS(contents), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == "Info.plist" || path == "MacOS/"+program {
			return err
		}
		if filepath.Dir(path) != "Resources" || !entry.Type().IsRegular() {
			return fmt.Errorf("cannot seal %s: only plain files in Resources can be", path)
		}
		data, err := os.ReadFile(filepath.Join(contents, path))
		short, long := sha1.Sum(data), sha256.Sum256(data)
		resources = append(resources, resource{path, base64.StdEncoding.EncodeToString(short[:]), base64.StdEncoding.EncodeToString(long[:])})
		return err
	})
	if err != nil {
		return nil, err
	}
	var seal bytes.Buffer
	err = template.Must(template.New("").Parse(sealTemplate)).Execute(&seal, resources)
	return seal.Bytes(), err
}
