package web_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"reflect"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/tiff"

	"segmentd/solver/constraint"
)

func TestToolsHistoryAndReload(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("scene.png")
	c := p.centre()

	p.drag(c.plus(-80, 0), c.plus(80, 0))
	p.keys("2")
	p.drag(c.plus(-250, -180), c.plus(-250, -180))
	p.click("#add-label")
	p.drag(c.plus(-60, 120), c.plus(60, 120))
	p.settle(3)
	p.keys("m")
	p.drag(c.plus(200, -150), c.plus(260, -150))
	p.keys("c")
	p.drag(c.plus(-200, 60), c.plus(-200, 60))
	p.drag(c.plus(200, 60), c.plus(200, 60))
	drawn := p.constraints()
	if len(drawn.Groups) != 3 || len(drawn.Groups[1].Points) != 1 || len(drawn.MustLink) != 1 || len(drawn.CannotLink) != 1 {
		t.Fatalf("two strokes, a click and two links gave %+v", drawn)
	}

	p.keys("e")
	p.drag(c.plus(0, -20), c.plus(0, 80))
	erased := p.constraints()
	if left, had := len(erased.Groups[0].Points), len(drawn.Groups[0].Points); left >= had || left < had/2 || len(erased.CannotLink) != 0 {
		t.Fatalf("erasing across a stroke of %d points and a link left %+v", had, erased)
	}

	expect := func(after string, want constraint.Set) {
		t.Helper()
		if got := p.constraints(); !reflect.DeepEqual(got, want) {
			t.Fatalf("after %s: %+v, want %+v", after, got, want)
		}
	}
	p.keys("z", chromedp.ModifierCtrl)
	expect("undo", drawn)
	submitted := p.server.count("POST .*/(segment|refine)")
	p.do(chromedp.Reload())
	expect("a reload", drawn)
	p.click("#redo")
	expect("redo", erased)
	if again := p.server.count("POST .*/(segment|refine)") - submitted; again != 0 || p.server.count("POST /v1/segment") != 1 {
		t.Errorf("a reload and a redo took %d solves, and the picture was uploaded %d times", again, p.server.count("POST /v1/segment"))
	}

	p.click("#clear")
	expect("clearing", constraint.Set{})
	p.keys("b")
	p.drag(c.plus(520, 300).plus(-130, -20), c)
	p.settle(2)
	if box := p.constraints().Box; box == nil || *box != (constraint.Box{sceneWidth / 2, sceneHeight / 2, sceneWidth / 2, sceneHeight / 2}) {
		t.Errorf("a box from beyond the corner to the centre is %v", box)
	}
}

func TestKeysZoomPanAndMark(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("scene.png")
	fitted := p.text("#zoom-fit")
	p.keys("++" + kb.ArrowRight + kb.ArrowDown + kb.Enter)
	point := p.constraints().Groups[0].Points[0]
	if dx, dy := point[0]-sceneWidth/2, point[1]-sceneHeight/2; dx <= 0 || dx != dy || p.text("#zoom-fit") == fitted {
		t.Errorf("a step right and down from the centre marked %v at zoom %s", point, p.text("#zoom-fit"))
	}
	p.keys("0")
	p.expectText("#zoom-fit", fitted)
}

// The target is found in a screenshot, so this holds only if what is drawn and what is sent agree.
func TestMarksLandOnARotatedPhotoAtAnyZoomAndDensity(t *testing.T) {
	skipIfShort(t)
	p := openTab(t, phone)
	p.pick("phone.jpg", rotatedPhoto(t))
	p.settle(anyK)
	p.set("#opacity", "0")

	tapTarget := func(when string) {
		t.Helper()
		p.touch([]spot{p.findTarget()})
		groups := p.constraints().Groups
		if len(groups) != 1 || len(groups[0].Points) != 1 || !image.Pt(groups[0].Points[0][0], groups[0].Points[0][1]).In(shownTarget.Inset(6)) {
			t.Fatalf("%s, a tap on the middle of %v gave %+v", when, shownTarget, groups)
		}
		evaluate[bool](p, `!$("#undo").click()`)
		p.settle(anyK)
	}
	tapTarget("fitted")

	fitted, at := p.text("#zoom-fit"), p.findTarget()
	p.touch([]spot{at.plus(-10, 0), at.plus(10, 0)}, []spot{at.plus(-90, 60), at.plus(10, 60)})
	if marks := p.constraints(); !marks.Empty() || p.text("#zoom-fit") == fitted {
		t.Fatalf("a pinch left the zoom at %s and the marks %+v", p.text("#zoom-fit"), marks)
	}
	tapTarget("zoomed and panned")
}

func TestAFormatThatTheBrowserCannotShow(t *testing.T) {
	p := openTab(t, desktop)
	var file bytes.Buffer
	p.must(tiff.Encode(&file, targetPicture(), nil))
	p.pick("scan.tif", file.Bytes())
	p.settle(anyK)
	p.set("#opacity", "0")
	at := p.findTarget()
	p.drag(at, at)
	if point := p.constraints().Groups[0].Points[0]; !image.Pt(point[0], point[1]).In(storedTarget.Inset(6)) {
		t.Errorf("a click on the middle of %v gave %v", storedTarget, point)
	}
}

// A red square in a picture of 320×240, and where it is once the picture is turned clockwise.
var storedTarget, shownTarget = image.Rect(96, 48, 112, 64), image.Rect(176, 96, 192, 112)

func targetPicture() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 320, 240))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	draw.Draw(picture, storedTarget, image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	return picture
}

func rotatedPhoto(t *testing.T) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, targetPicture(), &jpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	const orientation6 = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08" +
		"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return slices.Insert(file.Bytes(), 2, []byte(orientation6)...)
}

// findTarget gives the middle of what is pure red on the screen.
func (p tab) findTarget() spot {
	p.Helper()
	screen := p.decode(p.screenshot())
	var red image.Rectangle
	for y := range screen.Bounds().Dy() {
		for x := range screen.Bounds().Dx() {
			if r, g, b, _ := screen.At(x, y).RGBA(); r > 0xd000 && g < 0x3000 && b < 0x3000 {
				red = red.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if red.Empty() {
		p.Fatal("the picture's red square is not on the screen")
	}
	density := evaluate[float64](p, "devicePixelRatio")
	return spot{float64(red.Min.X+red.Max.X) / 2 / density, float64(red.Min.Y+red.Max.Y) / 2 / density}
}
