package eval

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"segmentd/eval/evaltest"
	"segmentd/solver"
	"segmentd/solver/constraint"
	"segmentd/solver/picture"
)

type paintings = map[string]evaltest.Painter

var (
	photo, object = evaltest.Square(230, 40), evaltest.Square(1, 2)
	plain         = solver.Options{Method: "ncut", Graph: "pixels", Affinity: "intensity", Rounding: "merge"}
)

func strokes(x, y int) uint8 { return map[[2]int]uint8{{24, 20}: 1, {3, 3}: 2}[[2]int{x, y}] }

func mustTasks(t *testing.T, files paintings) []Task {
	t.Helper()
	tasks, err := Tasks(evaltest.Folder(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return tasks
}

func mustTrial(t *testing.T, files paintings, journal *Journal) *Trial {
	t.Helper()
	trial, err := newTrial(mustTasks(t, files)[0], journal)
	if err != nil {
		t.Fatal(err)
	}
	return trial
}

func TestTruthsGoToTheLongestName(t *testing.T) {
	tasks := mustTasks(t, paintings{
		"images/a.png": photo, "images/a_b.png": photo, "images/.DS_Store": photo,
		"truth/a_1.png": object, "truth/a_2.png": object, "truth/a_b_1.png": object,
	})
	if len(tasks) != 2 || len(tasks[0].Truths) != 2 || len(tasks[1].Truths) != 1 {
		t.Errorf("tasks = %+v", tasks)
	}
}

func TestScribblesShareAPicture(t *testing.T) {
	tasks := mustTasks(t, paintings{
		"images/a.png": photo, "truth/a_1.png": object, "truth/a_2.png": object, "scribbles/a_1.png": strokes, "scribbles/a_2.png": strokes,
	})
	if len(tasks) != 2 || tasks[0].Image != tasks[1].Image || len(tasks[1].Truths) != 1 || stem(tasks[1].Truths[0]) != "a_2" {
		t.Errorf("tasks = %+v", tasks)
	}
}

func TestFaultyFoldersAreNamed(t *testing.T) {
	for want, files := range map[string]paintings{
		"needs the folders":    {"images/a.png": photo},
		"a.png has no truth":   {"images/a.png": photo, "truth/b_1.png": object},
		"b.png has no picture": {"images/a.png": photo, "truth/b.png": object, "scribbles/b.png": strokes},
	} {
		if _, err := Tasks(evaltest.Folder(t, files)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFixedAveragesOverTheTruthsCounts(t *testing.T) {
	trial := mustTrial(t, paintings{"images/a.png": photo, "truth/a_1.png": object, "truth/a_2.png": evaltest.Square(1, 1)}, &Journal{})
	got, err := trial.Fixed(t.Context(), plain)
	// The square is a sixth of the picture. k = 2 covers the truths by 1 and 5/6, and k = 1 by 26/36 and 1.
	if want := (1 + 5./6 + 26./36 + 1) / 4; err != nil || math.Abs(got.Scores.Covering-want) > 1e-9 {
		t.Errorf("covering = %v, %v; want %v", got.Scores.Covering, err, want)
	}
}

func TestDynamicIsTheBestOfFreshRequests(t *testing.T) {
	stripes := func(x, _ int) uint8 { return uint8(x/6 + 1) }
	trial := mustTrial(t, paintings{"images/a.png": func(x, y int) uint8 { return 30 * stripes(x, y) }, "truth/a.png": stripes}, &Journal{})
	got, err := trial.Dynamic(t.Context(), plain)
	if err != nil {
		t.Fatal(err)
	}
	covering, vi := 0.0, math.Inf(1)
	for _, k := range DynamicK {
		o := plain
		o.K, o.Truths = solver.Count(k), trial.inputs.Truths
		fresh, err := solver.Segment(t.Context(), trial.inputs.Image, o)
		if err != nil {
			t.Fatal(err)
		}
		covering, vi = max(covering, fresh.Summary.Scores.Covering), min(vi, fresh.Summary.Scores.VI)
	}
	if got.Scores.Covering != covering || got.Scores.VI != vi {
		t.Errorf("got %+v, want covering %v and VI %v", got.Scores, covering, vi)
	}
}

func TestMarksCutOutAPlainObject(t *testing.T) {
	tasks := mustTasks(t, paintings{"images/a.png": photo, "truth/a.png": object, "scribbles/a.png": strokes})
	chosen, err := Protocols([]string{"scribbles", "box", "clicks"}, tasks[0], solver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, protocol := range chosen {
		got, err := Each(t.Context(), Runner{Tasks: tasks}, func(ctx context.Context, trial *Trial) (Outcome, error) {
			return protocol.Measure(trial, ctx, solver.Options{})
		})
		if err != nil || got[0].IoU < TargetIoU || got[0].Clicks > 3 {
			t.Errorf("%s: %+v, %v", protocol.Name, got, err)
		}
	}
}

func TestClickGoesToTheCentreOfTheLargestError(t *testing.T) {
	truth, labels := picture.NewLabels(20, 9), picture.NewLabels(20, 9)
	for i := range truth.Pix {
		truth.Pix[i] = 2
		if x, y := i%20, i/20; x >= 10 && x < 17 && y >= 1 && y < 8 {
			labels.Pix[i] = 1
		}
	}
	truth.Pix[0] = 1
	if click := nextClick(labels, truth); click.Label != 2 || click.Points[0] != (constraint.Point{13, 4}) {
		t.Errorf("click = %+v", click)
	}
}

func TestResumingSolvesOnlyWhatIsNew(t *testing.T) {
	path, files := filepath.Join(t.TempDir(), "journal"), paintings{"images/a.png": photo, "truth/a.png": object}
	program := "1"
	score := func(ctx context.Context, o solver.Options) (Outcome, error) {
		journal, err := OpenJournal(path, program)
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := mustTrial(t, files, journal).Score(ctx, o)
		return outcome, errors.Join(err, journal.Close())
	}
	first, err := score(t.Context(), plain)
	whole, readErr := os.ReadFile(path)
	if err := errors.Join(err, readErr, os.WriteFile(path, append(whole, whole[:20]...), 0o600)); err != nil {
		t.Fatal(err)
	}
	// Under a cancelled context, only the journal can answer.
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if again, err := score(cancelled, plain); err != nil || again != first {
		t.Errorf("got %+v, %v; want %+v", again, err, first)
	}
	other := plain
	other.Seed++
	if _, err := score(cancelled, other); !errors.Is(err, context.Canceled) {
		t.Errorf("another request: %v", err)
	}
	program = "2"
	if _, err := score(cancelled, plain); !errors.Is(err, context.Canceled) {
		t.Errorf("another program: %v", err)
	}
	program, files["truth/a.png"] = "1", evaltest.Square(1, 1)
	if _, err := score(cancelled, plain); !errors.Is(err, context.Canceled) {
		t.Errorf("another truth: %v", err)
	}
}

func TestAnotherFileIsNotTakenForAJournal(t *testing.T) {
	for _, text := range []string{"notes", "notes\n", "{}\n"} {
		path := filepath.Join(t.TempDir(), "notes")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := OpenJournal(path, "1")
		if left, _ := os.ReadFile(path); err == nil || string(left) != text {
			t.Errorf("%q: error %v, and %q is left", text, err, left)
		}
	}
}
