package main

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"slices"

	"ghostline/internal/safefile"
)

// pngHeaderBytes is the length of a PNG's signature and its first chunk.
const pngHeaderBytes = 33

// screenshotMark returns the text chunk that follows a screenshot's header, and tells it from a person's own picture.
func screenshotMark() []byte {
	const kind, text = "tEXt", "Software\x00Ghostline"
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), kind+text...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(kind+text)))
}

func screenshotOutput(path string) safefile.Output {
	return safefile.Output{Path: path, Kind: "a screenshot from Ghostline", Recognise: func(head []byte) bool {
		return bytes.HasPrefix(head[min(pngHeaderBytes, len(head)):], screenshotMark())
	}}
}

func saveScreenshot(path string, frame image.Image) error {
	var file bytes.Buffer
	if err := png.Encode(&file, frame); err != nil {
		return err
	}
	return safefile.Write(path, slices.Insert(file.Bytes(), pngHeaderBytes, screenshotMark()...))
}
