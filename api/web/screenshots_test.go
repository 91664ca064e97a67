package web_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"segmentd/sample"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the page")

func TestScreenshotsHaveNoSidewaysScroll(t *testing.T) {
	skipIfShort(t)
	for name, screen := range map[string]chromedp.Action[chromedp.Void]{
		"desktop": chromedp.EmulateViewport(1200, 760),
		"phone":   chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile),
	} {
		t.Run(name, func(t *testing.T) {
			p := openTab(t, screen)
			look := func(view string) {
				t.Helper()
				if !evaluate[bool](p, `document.documentElement.scrollWidth <= Math.min(innerWidth, visualViewport.width + 16)`) {
					t.Errorf("%s%s is wider than the screen", name, view)
				}
				if *screenshots != "" {
					p.must(os.WriteFile(filepath.Join(*screenshots, name+view+".png"), p.screenshot(), 0o644))
				}
			}
			look("-empty")
			p.click("#sample")
			p.settle(anyK)
			look("")
			p.markSample()
			look("-marks")
			p.click("#show-comparison")
			p.await(`!$("#cards .pending")`)
			look("-compare")
			p.keys(kb.Escape)
			for _, dialog := range []string{"downloads", "recipe"} {
				p.click("#show-" + dialog)
				look("-" + dialog)
				p.keys(kb.Escape)
			}
			p.do(chromedp.Navigate(p.server.URL + "/reference.html"))
			look("-reference")
		})
	}
}

// markSample paints on the balloon, the sky and the field, and asks for further segments.
func (p tab) markSample() {
	p.Helper()
	zoom := evaluate[float64](p, `parseInt($("#zoom-fit").textContent) / 100`)
	corner := p.centre().plus(-sample.Width/2*zoom, -sample.Height/2*zoom)
	for i, stroke := range []struct {
		name     string
		from, to spot
	}{
		{"Balloon", spot{165, 80}, spot{205, 140}},
		{"Sky", spot{290, 50}, spot{420, 90}},
		{"Field", spot{400, 320}, spot{570, 345}},
	} {
		if i >= 2 {
			evaluate[bool](p, `!$("#add-label").click()`)
		}
		p.set(fmt.Sprintf("#labels li:nth-child(%d) [type=text]", i+1), stroke.name)
		p.keys(fmt.Sprint(i + 1))
		p.drag(corner.plus(stroke.from.X*zoom, stroke.from.Y*zoom), corner.plus(stroke.to.X*zoom, stroke.to.Y*zoom))
	}
	p.settle(3)
	p.set("#k", "6")
	p.settle(6)
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, corner.X+230*zoom, corner.Y+110*zoom))
}
