package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"segmentd/solver/constraint"
)

// afterAll undoes what the tests share.
var afterAll []func()

func TestMain(m *testing.M) {
	m.Run()
	for _, undo := range afterAll {
		undo()
	}
}

func findBrowser() string {
	for _, name := range []string{os.Getenv("SEGMENTD_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// sharedBrowser is started once. Each test has its own tab and, by its server's port, its own storage.
var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser()), chromedp.DisableGPU,
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-sync", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	afterAll = append(afterAll, cancel, stop)
	return ctx, chromedp.Do(ctx)
})

// tab is the page, as a person uses it. A script error or a breach of the security policy fails its test.
type tab struct {
	*testing.T
	ctx    context.Context
	server *server
}

var (
	desktop = chromedp.EmulateViewport(1100, 720)
	phone   = chromedp.EmulateViewport(390, 844, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch)
)

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it solves pictures at full size")
	}
}

func openTab(t *testing.T, screen chromedp.Action[chromedp.Void], keys ...string) tab {
	if findBrowser() == "" {
		if os.Getenv("CI") != "" {
			t.Fatal("CI needs Chromium")
		}
		t.Skip("no Chromium on PATH or in SEGMENTD_BROWSER")
	}
	browser, err := sharedBrowser()
	if err != nil {
		t.Fatal(err)
	}
	s := startServer(t, keys)
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewWindow(false))
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	var listener sync.WaitGroup
	console := chromedp.Console(ctx)
	listener.Go(func() {
		for message := range console {
			if message.IsException() || message.Source == "security" {
				t.Errorf("in the page: %s", message)
			}
		}
	})
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	t.Cleanup(func() { cancel(); closeTab(); listener.Wait() })

	p := tab{t, ctx, s}
	_, err = chromedp.Call(ctx, page.BringToFront, cdp.Empty{}) // A hidden tab draws no frames.
	p.must(err)
	p.do(screen, chromedp.Navigate(s.URL))
	p.await(`document.body.dataset.state === "empty"`)
	return p
}

func (p tab) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.must(chromedp.Do(p.ctx, actions...))
}

// evaluate runs an expression, in which $ is querySelector.
func evaluate[T any](p tab, expression string) T {
	p.Helper()
	script := fmt.Sprintf("(async ($) => (%s))((selector) => document.querySelector(selector))", expression)
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	p.must(err)
	return value
}

func (p tab) await(condition string) {
	p.Helper()
	if !evaluate[bool](p, fmt.Sprintf(`new Promise((resolve) => {
		setTimeout(() => resolve(false), 45000);
		const look = () => (%s) ? resolve(true) : requestAnimationFrame(look);
		look();
	})`, condition)) {
		p.Fatalf("never true: %s\nthe page says: %s", condition, p.text("body"))
	}
}

// settle waits for the answer to the last change, and expects it to have k segments.
func (p tab) settle(k int) {
	p.Helper()
	p.await(`["ready", "failed"].includes(document.body.dataset.state)`)
	if problem := p.text("#problem-text"); problem != "" {
		p.Fatal(problem)
	}
	if got := p.text("#k-value"); k != anyK && got != fmt.Sprint(k) {
		p.Fatalf("the page shows %s segments, want %d", got, k)
	}
}

const anyK = 0

func (p tab) text(selector string) string {
	p.Helper()
	return evaluate[string](p, fmt.Sprintf("((e) => e.value || e.innerText)($(%q))", selector))
}

func (p tab) expectText(selector, want string) {
	p.Helper()
	if got := p.text(selector); !strings.Contains(got, want) {
		p.Fatalf("%s says %q, want %q in it", selector, got, want)
	}
}

func (p tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p tab) keys(keys string, modifiers ...chromedp.Modifier) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// set changes a slider, list or field, as at the end of a person's gesture.
func (p tab) set(selector, value string) {
	p.Helper()
	evaluate[bool](p, fmt.Sprintf(`["input", "change"].every((type) =>
		Object.assign($(%q), {value: %q}).dispatchEvent(new Event(type, {bubbles: true})))`, selector, value))
}

// pick opens a file through the file picker, and returns its folder.
func (p tab) pick(name string, content []byte) string {
	p.Helper()
	path := filepath.Join(p.TempDir(), name)
	p.must(os.WriteFile(path, content, 0o600))
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
	p.await(fmt.Sprintf(`$("#file-name").textContent === %q`, name))
	return filepath.Dir(path)
}

// spot is a position in the window, in CSS pixels.
type spot struct{ X, Y float64 }

func (s spot) plus(x, y float64) spot { return spot{s.X + x, s.Y + y} }

// centre is the middle of the canvas, where a fitted picture has its middle.
func (p tab) centre() spot {
	return evaluate[spot](p, `((r) => ({X: r.x + r.width / 2, Y: r.y + r.height / 2}))($("#canvas").getBoundingClientRect())`)
}

func (p tab) drag(from, to spot) {
	p.Helper()
	p.do(chromedp.MouseEvent(chromedp.MousePressed, from.X, from.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(chromedp.MouseMoved, to.X, to.Y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, to.X, to.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// touch puts fingers down at the first spots, moves them to the others in turn, and lifts them.
func (p tab) touch(steps ...[]spot) {
	p.Helper()
	for i, fingers := range append(steps, nil) {
		event := input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchMove, TouchPoints: []*input.TouchPoint{}}
		switch i {
		case 0:
			event.Type = input.DispatchTouchEventTypeTouchStart
		case len(steps):
			event.Type = input.DispatchTouchEventTypeTouchEnd
		}
		for id, finger := range fingers {
			event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: finger.X, Y: finger.Y, ID: new(float64(id))})
		}
		_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, event)
		p.must(err)
	}
}

func (p tab) screenshot() []byte {
	p.Helper()
	evaluate[float64](p, `new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))`)
	file, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	p.must(err)
	return file
}

func (p tab) decode(file []byte) image.Image {
	p.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	p.must(err)
	return decoded
}

// constraints are those of the answer on the screen, as the page offers them for copying.
func (p tab) constraints() (set constraint.Set) {
	p.Helper()
	p.settle(anyK)
	text := evaluate[string](p, `($("#show-recipe").click(), $("#recipe").close(), $("#recipe-json").value)`)
	p.must(json.Unmarshal([]byte(text), &set))
	return set
}

// labels are those that the answer on the screen has, as the download dialog lists them.
func (p tab) labels() []string {
	p.Helper()
	return evaluate[[]string](p, `($("#show-downloads").click(), $("#downloads").close(),
		[...$("#download-label").options].map((option) => option.text))`)
}
