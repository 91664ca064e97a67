package main

import (
	"path/filepath"
	"strings"
	"testing"

	"segmentd/eval/evaltest"
)

func TestEval(t *testing.T) {
	folder := evaltest.Folder(t, map[string]evaltest.Painter{
		"images/a.png": evaltest.Square(230, 40), "truth/a_1.png": evaltest.Square(1, 2),
	})
	const request = "eval -k 2 --method ncut --graph pixels --affinity intensity --rounding merge --each --journal"
	journal := filepath.Join(t.TempDir(), "journal")
	first := expect(t, 0, "", request, journal, folder)
	if !strings.Contains(first.out, "| a | 1.0000 | 1.0000 | 0.0000 | 2.0000 |") {
		t.Error(first.out)
	}
	// Only the journal can give the same seconds again.
	if again := expect(t, 0, "", request, journal, folder); again.out != first.out {
		t.Errorf("the rerun printed\n%s", again.out)
	}
	expect(t, exitUsage, `unknown protocol "best"`, "eval -p best", folder)
	expect(t, exitUsage, "--thesis sets the parameters", "eval --thesis fixed -k 3", folder)
	expect(t, exitFailed, "no folder scribbles", "eval -p scribbles", folder)
	expect(t, exitFailed, "needs the folders", "eval", t.TempDir())
}
