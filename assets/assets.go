// Package assets holds the files that are built into the program. It knows nothing of how they are used.
package assets

import "embed"

// The typeface is Inter, in OpenType form. Its licence lies beside it, in fonts/.
var (
	//go:embed fonts/Inter-Medium.otf
	TextFont string
	//go:embed fonts/Inter-Bold.otf
	BoldFont string
	//go:embed fonts/InterDisplay-BlackItalic.otf
	DisplayFont string
)

// Models holds the trained models, as models/NAME.onnx.
//
//go:embed models
var Models embed.FS
