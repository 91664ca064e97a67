package web_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

func TestCompareMethods(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("scene.png")
	p.set("#k", "4")
	p.settle(4)
	p.click("#show-comparison")
	p.await(`!$("#cards .pending")`)
	for i, name := range []string{"NCut", "CCNCut, SOC", "CCNCut, IRRQ", "FAST-GE"} {
		card := fmt.Sprintf("#cards article:nth-child(%d)", i+1)
		p.expectText(card+" h3", name)
		for _, want := range []string{"4 segments", "Embedding:", "Time", "Iterations"} {
			p.expectText(card, want)
		}
	}
	p.expectText("#cards article:nth-child(2)", "Objective J1")
	p.click("#cards article:nth-child(3) button")
	p.settle(4)
	p.expectText("#facts", "CCNCut, IRRQ")
}

// download clicks a button, and reads the file that the browser then saves.
func (p tab) download(selector, name string) []byte {
	p.Helper()
	folder := p.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, EventsEnabled: new(true)})
	p.must(err)
	events := chromedp.BrowserEvents(p.ctx, browser.DownloadProgress)
	p.click(selector)
	for event, err := range events {
		p.must(err)
		if event.State == browser.DownloadProgressStateCompleted {
			break
		}
	}
	content, err := os.ReadFile(filepath.Join(folder, name))
	p.must(err)
	return content
}

func TestDownloadEveryForm(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("scene.png")
	p.click("#show-downloads")
	p.set("#download-label", "2")
	for name, start := range map[string]string{
		"labels.png": "\x89PNG", "overlay.png": "\x89PNG", "mask-2.png": "\x89PNG", "cutout-2.png": "\x89PNG",
		"labels.npy": "\x93NUMPY", "embedding.npy": "\x93NUMPY", "coco.json": "{", "segments.geojson": "{",
	} {
		content := p.download(fmt.Sprintf("[name=%q]", strings.Replace(name, "-2", "", 1)), "scene."+name)
		if !bytes.HasPrefix(content, []byte(start)) {
			t.Errorf("%s begins %.8q", name, content)
		}
	}
}

func TestTheCopiedCommandReproducesTheResult(t *testing.T) {
	for _, tool := range []string{"sh", "curl", "jq"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		}
	}
	const stem = "it's $HOME; a, b"
	p := openTab(t, desktop)
	folder := p.pickScene(stem + ".png")
	c := p.centre()
	p.drag(c, c.plus(40, 40))
	p.settle(2)
	p.set("#k", "7")
	p.settle(7)
	p.click("#show-downloads")
	shown := p.download(`[name="labels.png"]`, stem+".labels.png")
	p.click("#downloads .quiet")

	p.click("#show-recipe")
	p.must(os.WriteFile(filepath.Join(folder, "constraints.json"), p.download("#save-json", "constraints.json"), 0o600))
	command := exec.CommandContext(t.Context(), "sh", "-ec", p.text("#recipe-curl"))
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, p.text("#recipe-curl"), output)
	}
	reproduced, err := os.ReadFile(filepath.Join(folder, "labels.png"))
	p.must(err)
	if !bytes.Equal(reproduced, shown) {
		t.Error("the command's labels differ from the page's")
	}
}

// Go's encoder packs small palettes, and picks each row's filter, so noise brings out every case.
func TestLabelMapsAreReadExactly(t *testing.T) {
	p := openTab(t, desktop)
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{2, 4, 16, 256, 65536} {
		bounds := image.Rect(0, 0, 13, 200)
		paletted, deep := image.NewPaletted(bounds, palette.Plan9[:min(count, 256)]), image.NewGray16(bounds)
		want := make([]int, len(paletted.Pix))
		for i := range want {
			want[i] = random.IntN(count)
			paletted.Pix[i] = uint8(want[i])
			deep.SetGray16(i%13, i/13, color.Gray16{Y: uint16(want[i])})
		}
		var file bytes.Buffer
		if count <= 256 {
			p.must(png.Encode(&file, paletted))
		} else {
			p.must(png.Encode(&file, deep))
		}
		got := evaluate[[]int](p, fmt.Sprintf(`import("./assets/labelmap.js")
			.then((module) => module.decodeLabels(Uint8Array.from(atob(%q), (c) => c.charCodeAt(0)).buffer))
			.then((map) => [...map.labels])`, base64.StdEncoding.EncodeToString(file.Bytes())))
		if !slices.Equal(got, want) {
			t.Errorf("a map of %d labels is misread", count)
		}
	}
}
