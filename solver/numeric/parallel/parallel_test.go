package parallel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"segmentd/solver/numeric/parallel"
)

func TestNestedLoopsVisitEachItemOnce(t *testing.T) {
	const rows, columns = 37, 1001
	visits := make([]int, rows*columns)
	parallel.Each(rows, func(row int) {
		parallel.Ranges(columns, 64, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				visits[row*columns+i]++
			}
		})
	})
	if least, most := slices.Min(visits), slices.Max(visits); least != 1 || most != 1 {
		t.Errorf("items were visited %d to %d times", least, most)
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
