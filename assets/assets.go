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

// ScriptFonts holds Noto Sans for widely read scripts that Inter lacks, as fonts/scripts/NotoSansSCRIPT[UI]-Regular.ttf.
// SCRIPT is Unicode's name for it.
//
//go:embed fonts/scripts
var ScriptFonts embed.FS

// Models holds the trained models, as models/NAME.onnx.
//
//go:embed models
var Models embed.FS
