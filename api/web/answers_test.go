package web_test

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"segmentd/sample"
)

const sceneWidth, sceneHeight = 120, 90

func (p tab) scene() []byte {
	picture, _ := sample.Scene(sceneWidth, sceneHeight, 1)
	var file bytes.Buffer
	p.must(png.Encode(&file, picture))
	return file.Bytes()
}

// pickScene opens a small picture, waits for its segments, and returns its folder.
func (p tab) pickScene(name string) string {
	p.Helper()
	folder := p.pick(name, p.scene())
	p.settle(anyK)
	return folder
}

func TestTheSliderRecutsTheSampleWithoutASolve(t *testing.T) {
	skipIfShort(t)
	p := openTab(t, desktop)
	p.click("#sample")
	p.settle(anyK)
	for _, k := range []int{40, 2, 9, 1} {
		p.set("#k", fmt.Sprint(k))
		p.settle(k)
		if got := len(p.labels()); got != k {
			t.Errorf("at k = %d the label map has %d segments", k, got)
		}
	}
	if solves := p.server.count("POST .*"); solves != 1 {
		t.Errorf("%d solves, want 1", solves)
	}

	c := p.centre()
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, c.X, c.Y))
	p.expectText("#tooltip", "273,280 pixels, 100% of the picture")
	p.expectText("#tooltip", "640 × 427 from (0, 0)")
}

func TestWithoutAHierarchyTheSliderSolves(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("scene.png")
	p.set("[name=rounding]", "kmeans")
	p.settle(anyK)
	p.set("#k", "11")
	p.settle(11)
	if got := len(p.labels()); got != 11 {
		t.Errorf("the label map has %d segments, want 11", got)
	}
}

func TestDropAndPaste(t *testing.T) {
	skipIfShort(t)
	p := openTab(t, desktop)
	for name, event := range map[string]string{
		"dropped.png": `new DragEvent("drop", {dataTransfer: data})`,
		"pasted.png":  `new ClipboardEvent("paste", {clipboardData: data})`,
	} {
		evaluate[bool](p, fmt.Sprintf(`fetch("sample.png").then((response) => response.blob()).then((blob) => {
			const data = new DataTransfer();
			data.items.add(new File([blob], %q));
			return dispatchEvent(%s);
		})`, name, event))
		p.settle(anyK)
		p.expectText("#file-name", name)
	}
}

func TestAnEarlierPictureKeepsItsMarks(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("first.png")
	p.drag(p.centre(), p.centre())
	p.settle(2)
	address := evaluate[string](p, "location.href")
	p.pickScene("second.png")
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	if groups := p.constraints().Groups; len(groups) != 1 || p.text("#file-name") != "first.png" {
		t.Errorf("the first picture's address shows %s, with %v", p.text("#file-name"), groups)
	}
}

func TestAStaleAnswerNeverReplacesANewerOne(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("scene.png")
	c := p.centre()
	stale := p.server.hold("GET .*/labels.png")
	p.drag(c, c)
	<-stale.arrived

	p.click("#add-label")
	p.drag(c.plus(200, 100), c.plus(200, 100))
	p.settle(2)
	stale.release()
	p.screenshot()
	if got, want := p.labels(), []string{"Object", "Label 3"}; !slices.Equal(got, want) {
		t.Errorf("the segments are %q, want %q", got, want)
	}
}

// newestJob is a promise of the job that the page submitted last.
const newestJob = `fetch("v1/jobs").then((response) => response.json()).then(({jobs}) => jobs[0])`

func (p tab) eraseNewestJob() {
	p.Helper()
	status := evaluate[int](p, newestJob+`.then(({id}) => fetch("v1/jobs/" + id, {method: "DELETE"})).then(({status}) => status)`)
	if status != http.StatusNoContent {
		p.Fatalf("DELETE gave %d", status)
	}
}

func TestALongJobShowsProgressAndCanBeStopped(t *testing.T) {
	p := openTab(t, desktop)
	p.click("#sample")
	p.settle(anyK)
	p.set("#k", "16")
	p.set("[name=method]", "ccncut-irrq")
	p.set("[name=graph]", "pixels")
	const solving = `!$("#busy").hidden && $("#busy-stage").textContent.startsWith("Solving")`
	p.await(solving)
	cancel := p.server.hold("POST .*/cancel")
	p.keys(kb.Escape)
	cancel.release()
	p.expectText("#problem", "Cancelled")
	if status := evaluate[string](p, newestJob+`.then(({id}) => fetch("v1/jobs/" + id + "?wait=30"))
		.then((response) => response.json()).then(({status}) => status)`); status != "cancelled" {
		t.Errorf("the server's job is %s", status)
	}

	p.click("#retry")
	p.await(solving)
	p.eraseNewestJob()
	p.await(`document.body.dataset.state === "failed"`)
	if problem := p.text("#problem-text"); strings.Contains(problem, "404") {
		t.Errorf("for a job that was erased as it ran, the page says %q", problem)
	}
}

func TestAnErasedJobIsUploadedAgain(t *testing.T) {
	p := openTab(t, desktop)
	p.pickScene("scene.png")
	p.eraseNewestJob()
	p.set("#k", "3")
	p.settle(3)
	if uploads := p.server.count("POST /v1/segment"); uploads != 2 {
		t.Errorf("%d uploads, want 2", uploads)
	}
}

func TestErrorsInPlainWords(t *testing.T) {
	p := openTab(t, desktop)
	p.pick("notes.png", []byte("This is no picture, whatever its name."))
	p.await(`document.body.dataset.state === "failed"`)
	p.expectText("#problem", "JPEG")
}

func TestThePageAsksForAKey(t *testing.T) {
	const key = "a-key-that-is-long-enough-0123456789"
	p := openTab(t, desktop, key)
	p.pick("scene.png", p.scene())
	p.await(`$("#key-dialog").open`)
	p.keys("wrong" + kb.Enter)
	p.await(`$("#key-dialog").open && $("#key-reason").textContent.includes("does not know")`)
	p.set("#key", key)
	p.click("#use-key")
	p.settle(anyK)
	p.do(chromedp.Reload())
	p.settle(anyK)
}

func TestNamesStayText(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	p := openTab(t, desktop)
	p.pickScene(markup + ".png")
	p.set("#labels input[type=text]", markup)
	c := p.centre()
	p.drag(c, c)
	p.settle(2)
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, c.X+1, c.Y+1))
	p.expectText("#tooltip", markup)
	p.expectText("#file-name", markup)
	if got := p.labels()[0]; got != markup || evaluate[bool](p, `$("img[src=x]") !== null`) {
		t.Errorf("a name became markup; the first segment is %q", got)
	}
}
