// Export writes the game's icon for build.sh, in the format that a file's extension names: .png for Linux, .icns for
// macOS, or .syso, the resources that Go links into a Windows program for amd64.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"ghostline/ui/internal/icon"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: export FILE.{png,icns,syso} VERSION")
		os.Exit(2)
	}
	if err := export(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "export:", err)
		os.Exit(1)
	}
}

func export(path, release string) error {
	var out bytes.Buffer
	var err error
	switch filepath.Ext(path) {
	case ".png":
		err = png.Encode(&out, icon.Draw(256))
	case ".icns":
		err = writeICNS(&out)
	case ".syso":
		err = writeResources(&out, release)
	default:
		err = fmt.Errorf("%s is not a .png, .icns or .syso file", path)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}

// writeICNS writes Apple's icon format: a chunk that holds a chunk of PNG for each size.
func writeICNS(w io.Writer) error {
	var chunks []byte
	for _, entry := range []struct {
		kind string
		px   int
	}{{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic08", 256}, {"ic13", 256}, {"ic09", 512}, {"ic14", 512}, {"ic10", 1024}} {
		var picture bytes.Buffer
		if err := png.Encode(&picture, icon.Draw(entry.px)); err != nil {
			return err
		}
		chunks = append(chunks, chunk(entry.kind, picture.Bytes())...)
	}
	_, err := w.Write(chunk("icns", chunks))
	return err
}

// chunk puts a kind and a length, which counts them both, before some data.
func chunk(kind string, data []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(data))), data...)
}

// writeResources writes the icon, and the name that the firewall's prompt and the task manager show.
func writeResources(w io.Writer, release string) error {
	group, err := winres.NewIconFromImages(icon.Images())
	if err != nil {
		return err
	}
	var resources winres.ResourceSet
	var info version.Info
	if err := errors.Join(
		resources.SetIcon(winres.ID(1), group),
		info.Set(version.LangDefault, version.ProductName, "Ghostline"),
		info.Set(version.LangDefault, version.FileDescription, "Ghostline"),
		info.Set(version.LangDefault, version.ProductVersion, release),
	); err != nil {
		return err
	}
	resources.SetVersionInfo(info)
	return resources.WriteObject(w, winres.ArchAMD64)
}
