package icon

import "testing"

func TestEverySizeShowsACarAndItsGhostOnARoundedTile(t *testing.T) {
	for _, img := range Images() {
		px := img.Bounds().Dx()
		var orange, mint int
		for i := range px * px {
			switch r, g, b, _ := img.At(i%px, i/px).RGBA(); {
			case r > 0xb000 && b < 0x5000:
				orange++
			case g > 0xb000 && r < 0x9000:
				mint++
			}
		}
		if _, _, _, corner := img.At(0, 0).RGBA(); min(orange, mint) < px*px/25 || corner != 0 {
			t.Errorf("at %d pixels, %d are the car's, %d are the ghost's, and the corner's opacity is %d", px, orange, mint, corner)
		}
	}
}
