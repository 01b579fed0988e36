// Package fonts holds the typefaces that are built into the game. It stands apart so that a server can do without them.
package fonts

import "embed"

// The typeface is Inter, in OpenType form. Its licence lies beside it.
var (
	//go:embed Inter-Medium.otf
	Text string
	//go:embed Inter-Bold.otf
	Bold string
	//go:embed InterDisplay-BlackItalic.otf
	Display string
)

// Scripts holds Noto Sans for widely read scripts that Inter lacks, as scripts/NotoSansSCRIPT[UI]-Regular.ttf.
// SCRIPT is Unicode's name for it.
//
//go:embed scripts
var Scripts embed.FS
