package codec

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A picture must decode the same on every machine, whatever is installed there.
func TestNoDecoderLoadsALibraryOrStartsAProgram(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...").Output()
	packages := strings.Fields(string(listed))
	if err != nil || !slices.Contains(packages, "image/png") {
		t.Fatalf("go list: %v", err)
	}
	for _, banned := range []string{"os/exec", "plugin", "github.com/ebitengine/purego"} {
		if slices.Contains(packages, banned) {
			t.Errorf("the decoders import %s", banned)
		}
	}
}
