package kmeans_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"segmentd/solver/embedding"
	"segmentd/solver/rounding/kmeans"
)

// blobs puts node i near the corner of axis i%dims.
func blobs(nodes, dims int, noise float32) *embedding.Rows {
	random := rand.New(rand.NewPCG(3, 4))
	rows := embedding.NewRows(nodes, dims)
	for i := range nodes {
		for c := range dims {
			rows.Row(i)[c] = noise * random.Float32()
		}
		rows.Row(i)[i%dims]++
	}
	return rows
}

func cluster(t testing.TB, rows *embedding.Rows, s kmeans.Settings) []int32 {
	t.Helper()
	part, err := kmeans.Cluster(t.Context(), rows, s)
	if err != nil {
		t.Fatal(err)
	}
	if used := slices.Compact(slices.Sorted(slices.Values(part))); len(used) != s.K || used[0] != 0 || int(used[s.K-1]) != s.K-1 {
		t.Fatalf("k=%d gave the clusters %v", s.K, used)
	}
	return part
}

func TestFindsBlobsAndAFewFarPoints(t *testing.T) {
	rows := blobs(50000, 6, 0.2)
	const far = 31234
	rows.Row(far)[0], rows.Row(far + 1)[0] = 300, 300
	part := cluster(t, rows, kmeans.Settings{K: 7})
	for i, got := range part {
		if (got == part[i%6]) == (i == far || i == far+1) {
			t.Fatalf("node %d is in cluster %d", i, got)
		}
	}
}

func TestUsesEveryClusterOfEqualPoints(t *testing.T) {
	cluster(t, embedding.NewRows(5, 0), kmeans.Settings{K: 5})
	cluster(t, embedding.NewRows(9000, 3), kmeans.Settings{K: 4})
	cluster(t, blobs(300, 2, 0), kmeans.Settings{K: 256})
}

func TestGroupsNumberTheirClusters(t *testing.T) {
	part := cluster(t, blobs(400, 4, 0.2), kmeans.Settings{K: 4, Groups: [][]int32{{2, 6}, {1}}})
	if part[10] != 0 || part[9] != 1 || part[0] == part[3] {
		t.Errorf("clusters begin %v", part[:12])
	}
}

func TestSignPutsTheFirstGroupFirst(t *testing.T) {
	rows := embedding.NewRows(3, 1)
	rows.Row(0)[0], rows.Row(1)[0], rows.Row(2)[0] = 1, -1, -1
	if part, ok := kmeans.Sign(rows, [][]int32{{2}, {0}}); !ok || !slices.Equal(part, []int32{1, 0, 0}) {
		t.Errorf("got %v, %v", part, ok)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	rows := blobs(30000, 5, 2)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := cluster(t, rows, kmeans.Settings{K: 9})
	runtime.GOMAXPROCS(5)
	if !slices.Equal(cluster(t, rows, kmeans.Settings{K: 9}), want) {
		t.Error("five threads gave other clusters than one")
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := kmeans.Cluster(ctx, blobs(100, 3, 1), kmeans.Settings{K: 3}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCluster(b *testing.B) {
	rows := blobs(481*321, 5, 1)
	for b.Loop() {
		_, _ = kmeans.Cluster(b.Context(), rows, kmeans.Settings{K: 5})
	}
}
