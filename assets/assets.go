// Package assets holds the models that are built into the program. It knows nothing of how they are used.
package assets

import "embed"

// Models holds the trained models, as models/NAME.onnx.
//
//go:embed models
var Models embed.FS
