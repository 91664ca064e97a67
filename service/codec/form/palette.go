package form

import (
	"fmt"
	"image/color"
	"math"
)

// Color is the colour of a label in every form. Label 0 is black.
// Hues step by the golden angle, which keeps any few labels in a row far apart.
func Color(label int) color.NRGBA {
	if label == 0 {
		return color.NRGBA{A: 255}
	}
	const goldenAngle, firstHue = 137.50776, 8.0
	hue := math.Mod(firstHue+goldenAngle*float64(label-1), 360)
	shade := [...]struct{ saturation, value float64 }{{0.80, 0.95}, {0.55, 1}, {0.90, 0.70}}[(label-1)/6%3]
	channel := func(offset float64) uint8 {
		sector := math.Mod(offset+hue/60, 6)
		return uint8(math.Round(255 * shade.value * (1 - shade.saturation*max(0, min(sector, 4-sector, 1)))))
	}
	return color.NRGBA{channel(5), channel(3), channel(1), 255}
}

func hexColor(label int) string {
	c := Color(label)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}
