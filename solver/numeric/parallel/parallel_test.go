package parallel_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"segmentd/solver/numeric/parallel"
)

func TestNestedLoopsVisitEachItemOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const rows, columns = 37, 1001
	// A row has 16 pieces, which these share out evenly, unevenly, and with threads to spare.
	for _, threads := range []int{1, 2, 3, 20} {
		runtime.GOMAXPROCS(threads)
		visits := make([]int, rows*columns)
		parallel.Each(rows, func(row int) {
			parallel.Ranges(columns, 64, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					visits[row*columns+i]++
				}
			})
		})
		if least, most := slices.Min(visits), slices.Max(visits); least != 1 || most != 1 {
			t.Errorf("on %d threads, items were visited %d to %d times", threads, least, most)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "piece failed") {
			t.Errorf("recovered %q", cause)
		}
	}()
	parallel.Each(100, func(i int) {
		if i == 70 {
			panic("piece failed")
		}
	})
}
