package brush

import (
	"cmp"
	"math"
)

// Colour is red, green, blue and alpha, not premultiplied. The transparent colour is all zeros.
type Colour [4]uint8

var (
	transparent = Colour{}
	black       = Colour{0, 0, 0, 255}
	white       = Colour{255, 255, 255, 255}
)

func (c Colour) opaque() Colour { return Colour{c[0], c[1], c[2], 255} }

func (c Colour) chroma() uint8 { return max(c[0], c[1], c[2]) - min(c[0], c[1], c[2]) }

func (c Colour) paper() bool {
	return c == transparent || c == black || c[3] == 255 && min(c[0], c[1], c[2]) >= 240
}

// hue is an angle from just before red, so that every shade of red comes first. Greys come after all hues.
func (c Colour) hue() float64 {
	if c.chroma() == 0 {
		return math.Inf(1)
	}
	r, g, b := float64(c[0]), float64(c[1]), float64(c[2])
	return math.Mod(math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi+380, 360)
}

func byHue(a, b Colour) int {
	return cmp.Or(cmp.Compare(a.hue(), b.hue()), cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]), cmp.Compare(a[2], b[2]))
}

// ink is a premultiplied colour minus the ground's. Paint at any opacity is a multiple of its brush's ink.
type ink [4]float32

func (c Colour) over(ground Colour) ink {
	opacity := float32(c[3]) / 255
	return ink{
		opacity * (float32(c[0]) - float32(ground[0])), opacity * (float32(c[1]) - float32(ground[1])),
		opacity * (float32(c[2]) - float32(ground[2])), opacity * (255 - float32(ground[3])),
	}
}

func (a ink) dot(b ink) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }
func (a ink) minus(b ink) ink   { return ink{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]} }
func (a ink) times(s float32) ink {
	return ink{s * a[0], s * a[1], s * a[2], s * a[3]}
}
func (a ink) strength() float32 { return float32(math.Sqrt(float64(a.dot(a)))) }

// rounding is how far 8-bit channels may lie from the mix that they stand for.
const rounding = 2

// parallel reports whether two inks can be one paint at two opacities.
func (a ink) parallel(b ink) bool {
	const spread = 0.12 // About 7°: editors that blend in linear light bend a ramp by nearly as much.
	if a.dot(a) > b.dot(b) {
		a, b = b, a
	}
	return a.dot(b) > 0 && a.minus(b.times(a.dot(b)/b.dot(b))).strength() <= rounding+spread*a.strength()
}

// between reports whether c is a mix of a and b, and neither of them.
func (c ink) between(a, b ink) bool {
	span, offset := b.minus(a), c.minus(a)
	share := offset.dot(span) / span.dot(span)
	return c != a && c != b && share > 0 && share < 1 && offset.minus(span.times(share)).strength() <= rounding+0.05*span.strength()
}

// mixes reports whether c is some of a plus some of b.
func (c ink) mixes(a, b ink) bool {
	aa, ab, bb := a.dot(a), a.dot(b), b.dot(b)
	ofA, ofB := (c.dot(a)*bb-c.dot(b)*ab)/(aa*bb-ab*ab), (c.dot(b)*aa-c.dot(a)*ab)/(aa*bb-ab*ab)
	return !a.parallel(b) && ofA > 0 && ofB > 0 && c.parallel(a.times(ofA).minus(b.times(-ofB)))
}
