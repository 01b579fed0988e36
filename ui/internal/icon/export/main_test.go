package main

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"image/png"
	"testing"
)

func TestTheAppleIconIsAChainOfPictures(t *testing.T) {
	var out bytes.Buffer
	if err := writeICNS(&out); err != nil {
		t.Fatal(err)
	}
	data := out.Bytes()
	if string(data[:4]) != "icns" || int(binary.BigEndian.Uint32(data[4:])) != len(data) {
		t.Fatalf("a file of %d bytes begins %q", len(data), data[:8])
	}
	widths := map[string]int{}
	for data = data[8:]; len(data) > 0; data = data[binary.BigEndian.Uint32(data[4:]):] {
		config, err := png.DecodeConfig(bytes.NewReader(data[8:]))
		if err != nil {
			t.Fatal(err)
		}
		widths[string(data[:4])] = config.Width
	}
	if widths["ic07"] != 128 || widths["ic10"] != 1024 {
		t.Errorf("the pictures' widths are %v", widths)
	}
}

func TestTheWindowsResourcesAreAnObjectThatHoldsThePictures(t *testing.T) {
	var out bytes.Buffer
	if err := writeResources(&out, "1.2"); err != nil {
		t.Fatal(err)
	}
	object, err := pe.NewFile(bytes.NewReader(out.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	if object.Machine != pe.IMAGE_FILE_MACHINE_AMD64 || object.Section(".rsrc") == nil || !bytes.Contains(out.Bytes(), []byte("\x89PNG")) {
		t.Errorf("the object is for machine %#x, and lacks resources or pictures", object.Machine)
	}
}
