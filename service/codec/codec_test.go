package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
	"golang.org/x/image/tiff"
)

func losslessFiles(img *image.NRGBA) map[string][]byte {
	deep := redrawn(image.NewNRGBA64(img.Rect), img)
	libraryTIFF := func(img image.Image) []byte {
		return written(func(w io.Writer) error { return tiff.Encode(w, img, &tiff.Options{Compression: tiff.Deflate}) })
	}
	inks := channels(img, 0, 1, 2, 3)
	for i := range inks {
		inks[i] ^= 0xff
	}
	bitmap := asBMP(img)
	gapped := slices.Concat(bitmap[:54], make([]byte, 10), bitmap[54:])
	gapped[bmpPixelOffset] += 10
	return map[string][]byte{
		"PNG":                  asPNG(img),
		"interlaced RGBA PNG":  interlacedPNG(img),
		"16-bit PNG":           asPNG(deep),
		"PNG with sRGB":        withPNGProfile(asPNG(img), icc.Srgb_xyz_profile_data),
		"BMP":                  bitmap,
		"BMP with a gap":       gapped,
		"TIFF":                 libraryTIFF(img),
		"16-bit TIFF":          libraryTIFF(deep),
		"CMYK TIFF":            rawTIFF(tags{tagPhotometric: {tiffCMYK}, tagSamples: {4}}, inks),
		"TIFF with a 4th band": rawTIFF(tags{tagPhotometric: {tiffRGB}, tagSamples: {4}, tagExtraSamples: {0}}, channels(img, 0, 1, 2, 0)),
		"planar TIFF": rawTIFF(tags{tagPhotometric: {tiffRGB}, tagSamples: {3}, tagPlanar: {2}},
			channels(img, 0), channels(img, 1), channels(img, 2)),
	}
}

func TestLosslessFormsGiveTheSamePixels(t *testing.T) {
	for name, file := range losslessFiles(scene()) {
		t.Run(name, func(t *testing.T) { wantPicture(t, file, scene(), 0, "") })
	}
	indexed := redrawn(image.NewPaletted(scene().Rect, palette.Plan9), scene())
	for _, file := range [][]byte{asPNG(indexed), asGIF(indexed), asBMP(indexed)} {
		wantPicture(t, file, indexed, 0, "")
	}
}

func TestJPEG(t *testing.T) {
	file := asJPEG(scene())
	wantPicture(t, file, scene(), 5, "")

	start := bytes.Index(file, []byte{0xff, jpegHuffman})
	webcam := slices.Concat(file[:start], file[start+2+int(binary.BigEndian.Uint16(file[start+2:])):])
	wantPicture(t, webcam, decode(t, file).Image, 0, "")
	wantPicture(t, append(slices.Clone(file), "a video that the phone appended"...), decode(t, file).Image, 0, "")
}

// stored is how a camera in each EXIF orientation keeps the pixel that is displayed at (x, y).
func stored(img *image.NRGBA, orientation int) *image.NRGBA {
	out := image.NewNRGBA(img.Rect)
	if orientation >= 5 {
		out = image.NewNRGBA(image.Rect(0, 0, height, width))
	}
	for y := range height {
		for x := range width {
			fromRight, fromBottom := width-1-x, height-1-y
			at := [...][2]int{{x, y}, {fromRight, y}, {fromRight, fromBottom}, {x, fromBottom},
				{y, x}, {y, fromRight}, {fromBottom, fromRight}, {fromBottom, x}}[orientation-1]
			out.SetNRGBA(at[0], at[1], img.NRGBAAt(x, y))
		}
	}
	return out
}

func TestEveryOrientation(t *testing.T) {
	for o := 1; o <= 8; o++ {
		t.Run(fmt.Sprint(o), func(t *testing.T) {
			img := stored(scene(), o)
			wantPicture(t, withChunk(asPNG(img), chunk("eXIf", exif(o))), scene(), 0, "")
			wantPicture(t, withSegment(asJPEG(img), jpegExif, append([]byte(exifPrefix), exif(o)...)), scene(), 5, "")
			wantPicture(t, rawTIFF(tags{
				tagWidth: {img.Rect.Dx()}, tagHeight: {img.Rect.Dy()}, tagPhotometric: {tiffRGB}, tagSamples: {3}, tagOrientation: {o},
			}, channels(img, 0, 1, 2)), scene(), 0, "")
		})
	}
}

func TestDamagedMetadataSparesThePicture(t *testing.T) {
	badCRC := chunk("tEXt", []byte("key\x00value"))
	badCRC[len(badCRC)-1]++
	wantPicture(t, withChunk(asPNG(scene()), badCRC), scene(), 0, "")
	wantPicture(t, withSegment(asJPEG(scene()), jpegExif, []byte(exifPrefix+"MM\x00*\xff\xff\xff\xff and so on")), scene(), 5, "")

	cutShort := rawTIFF(tags{tagOrientation: {6}, tagDNGVersion: {1}})
	wantPicture(t, withChunk(asPNG(stored(scene(), 6)), chunk("eXIf", cutShort[:len(cutShort)-9])), scene(), 0, "")

	sound := matrixProfile(1, srgbPrimaries)
	countless, endless := slices.Clone(sound), slices.Clone(sound)
	copy(countless[128:], "\xff\xff\xff\xff")
	copy(endless[bytes.Index(endless, []byte("para")):], "curv\x00\x00\x00\x00\xff\xff\xff\xff")
	for _, profile := range [][]byte{[]byte("rubbish"), sound[:200], countless, endless} {
		wantPicture(t, withPNGProfile(asPNG(scene()), profile), scene(), 0, "profile")
	}
}

func TestProfilesAreApplied(t *testing.T) {
	// The profile has gamma 1.8, and red and blue exchanged.
	profile := matrixProfile(1.8, [3][3]float64{srgbPrimaries[2], srgbPrimaries[1], srgbPrimaries[0]})
	img := scene()
	for pixel := range slices.Chunk(img.Pix, 4) {
		pixel[0], pixel[2] = pixel[2], pixel[0]
		for c, v := range pixel[:3] {
			pixel[c] = uint8(255*math.Pow((float64(v)/255+0.055)/1.055, 2.4/1.8) + 0.5)
		}
	}
	wantPicture(t, withPNGProfile(asPNG(img), profile), scene(), 0.3, "")
	inTwoParts := withSegment(withSegment(asJPEG(img), jpegProfile, append([]byte("ICC_PROFILE\x00\x01\x02"), profile[:99]...)),
		jpegProfile, append([]byte("ICC_PROFILE\x00\x02\x02"), profile[99:]...))
	wantPicture(t, inTwoParts, scene(), 5, "")

	// Display P3's (187, 105, 62) is sRGB's (200, 100, 50).
	p3 := redrawn(image.NewNRGBA(img.Rect), image.NewUniform(color.NRGBA{187, 105, 62, 255}))
	rust := redrawn(image.NewNRGBA(img.Rect), image.NewUniform(color.NRGBA{200, 100, 50, 255}))
	wantPicture(t, withChunk(asPNG(p3), chunk("cICP", []byte{12, 13, 0, 1})), rust, 1, "")
}

func TestSixteenBitRanges(t *testing.T) {
	ramp := image.NewGray(image.Rect(0, 0, 256, 64))
	for i := range ramp.Pix {
		ramp.Pix[i] = uint8(i)
	}
	dark := image.NewGray(ramp.Rect)
	for i, v := range ramp.Pix {
		dark.Pix[i] = v / 20
	}
	for name, c := range map[string]struct {
		want   *image.Gray
		sample func(v, i int) int
		note   string
	}{
		"widened and dark": {dark, func(v, _ int) int { return v * 257 }, ""},
		"full":             {ramp, func(v, i int) int { return v<<8 + i%251 }, ""},
		"12 bits shifted":  {ramp, func(v, _ int) int { return v << 4 }, "12 bits"},
		"12 bits scaled":   {ramp, func(v, _ int) int { return v * 4095 / 255 }, "12 bits"},
		"10 bits":          {ramp, func(v, i int) int { return v<<2 + i%3 }, "10 bits"},
		"a hot pixel":      {ramp, func(v, i int) int { return map[bool]int{false: v << 4, true: 65535}[i == 255] }, "12 bits"},
		"a thermal camera": {ramp, func(v, _ int) int { return 29000 + 7*v }, "29000 to 30785"},
	} {
		t.Run(name, func(t *testing.T) {
			deep := image.NewGray16(ramp.Rect)
			for i, v := range c.want.Pix {
				binary.BigEndian.PutUint16(deep.Pix[2*i:], uint16(c.sample(int(v), i)))
			}
			wantPicture(t, asPNG(deep), c.want, 0, c.note)
			wantPicture(t, asPNG(redrawn(image.NewNRGBA64(deep.Rect), deep)), c.want, 0, c.note)
		})
	}
}

func TestHiddenColourIsErased(t *testing.T) {
	hiding, erased := scene(), scene()
	for i := 0; i < len(hiding.Pix); i += 12 {
		hiding.Pix[i+3] = 0
		clear(erased.Pix[i : i+4])
	}
	if !bytes.Equal(decode(t, asPNG(hiding)).Image.Pix, erased.Pix) {
		t.Error("a transparent pixel kept its colour")
	}
}

func TestAnimationsGiveTheirFirstFrame(t *testing.T) {
	first := redrawn(image.NewPaletted(scene().Rect, palette.Plan9), scene())
	dot := image.NewPaletted(image.Rect(3, 2, 4, 3), palette.Plan9[:2])
	wantPicture(t, asGIF(append([]*image.Paletted{first}, slices.Repeat([]*image.Paletted{dot}, 2000)...)...), first, 0, "first")

	canvas := image.NewNRGBA(first.Rect)
	canvas.Set(3, 2, color.Black)
	wantPicture(t, asGIF(dot, first), canvas, 0, "first")

	wantPicture(t, withChunk(asPNG(first), chunk("acTL", []byte{0, 0, 9, 9, 0, 0, 0, 0})), first, 0, "first")

	stack := losslessFiles(scene())["planar TIFF"]
	stack[len(stack)-1] = 8
	wantPicture(t, stack, scene(), 0, "first")
}

func TestFaxWithBlackAsZero(t *testing.T) {
	whiteRuns := bytes.Repeat([]byte{0xff}, 4) // In Group 4, a set bit repeats the row above.
	whiteRuns = append(whiteRuns, 0x00, 0x10, 0x01)
	for photometric, want := range []color.Gray{tiffWhiteIsZero: {255}, tiffBlackIsZero: {0}} {
		file := rawTIFF(tags{tagHeight: {32}, tagBits: {1}, tagCompression: {4}, tagPhotometric: {photometric}}, whiteRuns)
		wantPicture(t, file, redrawn(image.NewGray(image.Rect(0, 0, width, 32)), image.NewUniform(want)), 0, "")
	}
}
