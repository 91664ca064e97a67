package main

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"io/fs"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"segmentd/api"
	"segmentd/cmd/segment/batch"
	"segmentd/sample"
	"segmentd/service"
	"segmentd/service/codec"
	"segmentd/service/codec/form"
	"segmentd/solver"
	"segmentd/store"
)

// quick are options that solve a tiny picture at once.
const quick = " -k 3 --method ncut --affinity intensity"

type answer struct {
	status   int
	out, err string
}

func call(ctx context.Context, stdin []byte, line string, more ...string) answer {
	var out, err bytes.Buffer
	status := run(ctx, append(strings.Fields(line), more...), console{bytes.NewReader(stdin), &out, &err})
	return answer{status, out.String(), err.String()}
}

func expect(t *testing.T, status int, says, line string, more ...string) answer {
	t.Helper()
	a := call(t.Context(), nil, line, more...)
	if a.status != status || !strings.Contains(a.err, says) {
		t.Fatalf("segment %s: status %d and %q, want %d and %q", line, a.status, a.err, status, says)
	}
	return a
}

func pngOf(img image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func put(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := batch.WriteFile(path, data); err != nil {
		t.Fatal(err)
	}
}

func get(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// inFolderWith moves to a new folder, with another picture at each path.
func inFolderWith(t *testing.T, paths ...string) {
	t.Chdir(t.TempDir())
	for i, path := range paths {
		img, _ := sample.Scene(32, 24, uint64(i))
		put(t, path, pngOf(img))
	}
}

// wantFiles compares all that is in a folder but the records.
func wantFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	var got []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, ".segment/") {
			got = append(got, path)
		}
		return err
	})
	if slices.Sort(want); err != nil || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Fatalf("%s holds %q (%v), want %q", folder, got, err, want)
	}
}

func startServer(t *testing.T) string {
	log, registry := slog.New(slog.DiscardHandler), prometheus.NewRegistry()
	jobs, err := store.Open(t.Context(), store.Config{Dir: t.TempDir(), Log: log})
	if err != nil {
		t.Fatal(err)
	}
	work := service.New(jobs, service.Config{
		Workers: 1, QueueLimit: 10, MemoryLimit: 1 << 30, Retention: time.Hour, JobTimeout: time.Minute, Lease: time.Minute,
		Limits: service.Limits{Pixels: 1e5, Points: 10, Pairs: 10}, Log: log,
	}, registry)
	go work.Work(t.Context())
	limits := api.Limits{Upload: 1 << 20, JSON: 1 << 10, Parts: 8, Stall: time.Minute}
	server := httptest.NewServer(api.New(work, api.Config{Limits: limits, Metrics: registry, Log: log}, registry))
	t.Cleanup(func() {
		<-work.Stopped()
		server.Close()
		jobs.Close()
	})
	return server.URL
}

func TestTheServerGivesTheSameFiles(t *testing.T) {
	inFolderWith(t, "photo.png")
	put(t, "bad.png", []byte("%PDF-1.7"))
	strokes := image.NewGray(image.Rect(0, 0, 32, 24))
	strokes.Pix[0], strokes.Pix[400] = 3, 7
	put(t, "strokes.png", pngOf(strokes))
	address := startServer(t)
	every := " -f " + strings.ReplaceAll(formNames(), " ", "") + " --label 3"
	for _, options := range []string{"-k 4 --depth 16", `-s strokes.png -c {"must_link":[[[0,1],[9,9]]]} --truth strokes.png --seed 5`} {
		here := expect(t, 0, "", "photo.png --json -o here "+options+every)
		there := expect(t, 0, "", "photo.png --json -o there --server "+address+" "+options+every)
		var outcomes [2]outcome
		for i, a := range []answer{here, there} {
			if err := json.Unmarshal([]byte(a.out), &outcomes[i]); err != nil {
				t.Fatal(err)
			}
		}
		for i, path := range outcomes[0].Files {
			if !bytes.Equal(get(t, path), get(t, outcomes[1].Files[i])) {
				t.Errorf("%s: %s differs", options, path)
			}
		}
		if len(outcomes[0].Files) != len(form.All) || !bytes.Equal(outcomes[0].Params, outcomes[1].Params) || outcomes[1].JobID == "" {
			t.Errorf("%s: here %s, there %s", options, here.out, there.out)
		}
	}
	expect(t, exitFailed, "bad.png: image: the file is PDF", "bad.png --server "+address)
	put(t, "empty.png", nil)
	expect(t, exitFailed, "empty.png is empty", "photo.png -s empty.png --server "+address)
}

func TestAFolderGoesOnPastABadFile(t *testing.T) {
	inFolderWith(t, "in/a.png", "in/deep/a.png", "in/no-extension", "in/.hidden.png")
	put(t, "in/notes.txt", []byte("no picture"))
	put(t, "in/cut\x1b[2J.png", get(t, "in/a.png")[:99])
	a := expect(t, exitFailed, "3 segmented, 0 skipped as already done, 1 failed", "in -o in/out"+quick)
	if !strings.Contains(a.err, `cut\x1b[2J.png: image: the PNG file is truncated`) || a.out != "" {
		t.Errorf("got %+v", a)
	}
	wantFiles(t, "in/out", "a.labels.png", "deep/a.labels.png", "no-extension.labels.png")
	expect(t, exitFailed, "0 segmented, 3 skipped", "in -o in/out"+quick)
}

func TestARerunDoesOnlyWhatChanged(t *testing.T) {
	inFolderWith(t, "a.png", "b.png")
	const line = ". -f labels,mask" + quick
	expect(t, 0, "2 segmented", line)
	expect(t, 0, "0 segmented, 2 skipped", line)
	if again := expect(t, 0, "2 skipped", line+" --json"); strings.Count(again.out, `"segments":[`) != 2 {
		t.Errorf("the results are not printed again: %s", again.out)
	}
	put(t, "a.labels.png", []byte("damaged"))
	expect(t, 0, "1 segmented, 1 skipped", line)
	put(t, "b.png", get(t, "a.png"))
	expect(t, 0, "1 segmented, 1 skipped", line)
	expect(t, 0, "2 segmented", line+" --force")
	expect(t, 0, "2 segmented", line+" --seed 2")
	expect(t, 0, "2 segmented", line+" --seed 2 --label 2")
	expect(t, 0, "2 segmented", line+` --seed 2 -c {"must_link":[[[0,0],[5,5]]]}`)
}

func TestOneStemNeverOverwrites(t *testing.T) {
	inFolderWith(t, "x/photo.png", "x/Photo.jpg", "y/cat.png", "z/cat.png", "w/dog.png", "v/dog.png")
	expect(t, 0, "4 segmented", "x y z x/photo.png -o out"+quick)
	expect(t, 0, "", "w -o out"+quick)
	first := get(t, "out/dog.labels.png")
	expect(t, 0, "", "v -o out"+quick)
	expect(t, 0, "0 segmented, 6 skipped", "v z y x w -o out"+quick)
	wantFiles(t, "out", "photo.png.labels.png", "Photo.jpg.labels.png", "y-cat.labels.png", "z-cat.labels.png", "dog.labels.png", "dog.png.labels.png")
	if !bytes.Equal(first, get(t, "out/dog.labels.png")) {
		t.Error("a later run overwrote another picture's result")
	}
}

func TestEachPictureMayHaveItsOwnMarks(t *testing.T) {
	inFolderWith(t, "in/a.png", "in/b.png")
	put(t, "marks/a.json", []byte(`{"groups": [{"label": 300, "points": [[1, 1]]}, {"label": 7, "points": [[30, 22]]}]}`))
	expect(t, exitFailed, filepath.Join("marks", "b.json"), "in -c marks -o out")
	if labels, err := codec.DecodeLabels(get(t, "out/a.labels.png")); err != nil || labels.At(1, 1) != 300 || labels.At(30, 22) != 7 {
		t.Errorf("the marks do not hold, or %v", err)
	}
}

func TestMarksAmongThePicturesAreNotSegmented(t *testing.T) {
	inFolderWith(t, "in/a.png")
	truth := image.NewGray(image.Rect(0, 0, 32, 24))
	truth.Pix[0] = 1
	put(t, "in/truths/a.png", pngOf(truth))
	expect(t, 0, "covering", "in --truth in/truths -o out"+quick)
	wantFiles(t, "out", "a.labels.png")
}

func TestAResultNeverReplacesAnInput(t *testing.T) {
	inFolderWith(t, "a.png")
	expect(t, 0, "", "a.png -k 2")
	first := get(t, "a.labels.png")
	for _, use := range []string{"--truth", "--scribbles", ""} {
		expect(t, exitFailed, "would overwrite the input a.labels.png", "a.png "+use+" a.labels.png"+quick)
		if !bytes.Equal(first, get(t, "a.labels.png")) {
			t.Fatalf("%q: the input was replaced", use)
		}
	}
}

func TestStandardStreamsAndSingleFiles(t *testing.T) {
	inFolderWith(t, "a.png")
	expect(t, 0, "3 segments in out/mine.png", "a.png -o out/mine.png"+quick)
	if piped := call(t.Context(), get(t, "a.png"), "-"+quick); piped != (answer{0, string(get(t, "out/mine.png")), ""}) {
		t.Errorf("got %+v", piped)
	}
	wantFiles(t, ".", "a.png", "out/mine.png")
	if a := expect(t, 0, "", "sample"); a.out != string(sample.PNG()) {
		t.Error("the sample differs")
	}
}

// interrupter is a standard output whose first write is Ctrl-C.
type interrupter struct{ stop context.CancelFunc }

func (i interrupter) Write(p []byte) (int, error) {
	i.stop()
	return len(p), nil
}

func TestAnInterruptedRunLeavesWholeFilesAndResumes(t *testing.T) {
	inFolderWith(t, "in/a.png", "in/b.png", "in/c.png")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var said bytes.Buffer
	if status := run(ctx, strings.Fields("in -o out -j 1 --json"+quick), console{nil, interrupter{stop}, &said}); status != exitInterrupted {
		t.Fatalf("status %d: %s", status, &said)
	}
	wantFiles(t, "out", "a.labels.png")
	expect(t, 0, "2 segmented, 1 skipped", "in -o out"+quick)
}

func TestMisuseIsExplained(t *testing.T) {
	inFolderWith(t, "a.png", "b.png")
	for line, says := range map[string]string{
		"a.png -k 0":                  "from 1 to 256",
		"a.png --method cut":          "not one of",
		"a.png --metod ncut":          "--method",
		"a.png --soc-lambda 0":        "out of range",
		"a.png -f overlai":            `"overlay.png"`,
		"a.png b.png -o -":            "one form of one picture",
		"a.png -o - --json":           "standard output",
		"a.png -o ./a.png":            "overwrite",
		"a.png -s b.png -o b.png":     "overwrite",
		"graph a.png -k 2 -o a.png":   "overwrite",
		"graph a.png -k 2 -o a.json":  "add --json",
		"graph a.png --downsample 2":  "--downsample is for pictures",
		"graph a.png --graph regions": "--graph is for pictures",
		"graph a.png --embedding":     "--embedding is for pictures",
		"a.png -o result.jpg":         "ends in .png",
		"a.png -f npy -o result.png":  "ends in .npy",
		"- -s -":                      "standard input",
		"a.png --server ftp://nobody": "address",
	} {
		expect(t, exitUsage, says, line)
	}
	expect(t, exitFailed, "absent.png", "absent.png")
	expect(t, exitFailed, "limit", "a.png --max-megapixels 0.0001")
	expect(t, exitFailed, "its labels are [1, 2, 3]", "a.png -f labels,mask --label 9"+quick)
	wantFiles(t, ".", "a.png", "b.png")
}

func TestHelpHasExamplesAndEveryParameter(t *testing.T) {
	help := expect(t, 0, "", "--help").out
	want := []string{"segment photo.jpg -k 6 -o out", "segment graph"}
	for _, p := range solver.Parameters() {
		want = append(want, "--"+p.Name)
	}
	for _, words := range want {
		if !strings.Contains(help, words) {
			t.Errorf("the help lacks %q", words)
		}
	}
	if a := expect(t, 0, "", "--version"); a.out != "segment dev\n" {
		t.Errorf("the version is %q", a.out)
	}
}
