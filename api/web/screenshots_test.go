package web_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the page")

func TestScreenshotsHaveNoSidewaysScroll(t *testing.T) {
	for name, screen := range map[string]chromedp.Action[chromedp.Void]{
		"desktop": chromedp.EmulateViewport(1200, 720),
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
