package service

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"time"

	"segmentd/store"
)

func TestBatchDoesNotEvictARefinedPicture(t *testing.T) {
	picture, refined := must(decode(tiny)), store.Job{Lineage: "refined", Parent: "first"}
	pictures := newCache(2 * unrefinedShare * leastBytes)
	pictures.put(refined, picture)
	for i := range 100 {
		pictures.put(store.Job{Lineage: strconv.Itoa(i)}, picture)
	}
	var kept []string
	for _, entry := range pictures.pictures {
		kept = append(kept, entry.lineage)
	}
	if !slices.Equal(kept, []string{"99", "98", "refined"}) {
		t.Errorf("kept %v", kept)
	}
}

func TestCacheYieldsAndRequestsWaitForMemory(t *testing.T) {
	pictures := newCache(1 << 20)
	memory := newLedger(1<<30, pictures)
	pictures.put(store.Job{}, must(decode(tiny)))
	if !memory.admit(memory.capacity, 0) || memory.admit(1, 0) || pictures.size() == 0 {
		t.Fatal("jobs should fill the capacity exactly, beside the cache")
	}
	must(0, memory.reserve(t.Context(), 0, memory.total-memory.capacity))
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if pictures.size() != 0 || memory.reserve(gone, 0, 1) == nil {
		t.Fatal("all memory should be taken")
	}
	go memory.release(memory.capacity, 0)
	must(0, memory.reserve(t.Context(), 0, 1))
}

func TestUploadsDoNotWaitForEachOther(t *testing.T) {
	memory := newLedger(1<<30, newCache(0))
	claims := make([]Claim, 4)
	for i := range claims {
		claims[i].ledger = memory
		must(0, claims[i].Grow(t.Context(), memory.total/4))
	}
	start, outcomes := time.Now(), make(chan error, len(claims))
	for i := range claims {
		go func() {
			defer claims[i].Release()
			outcomes <- claims[i].Grow(t.Context(), memory.total/8)
		}()
	}
	refused := 0
	for range claims {
		if <-outcomes != nil {
			refused++
		}
	}
	if refused != 1 || time.Since(start) >= claimPatience {
		t.Errorf("%d refused, after %v", refused, time.Since(start))
	}
}

func TestLargeIndexLeavesRoomForFewerJobs(t *testing.T) {
	memory := newLedger(1<<30, newCache(0))
	memory.setIndex(memory.total / 2)
	if third := memory.total / 3; !memory.admit(third, 0) || memory.admit(third, 0) {
		t.Error("only one job should fit beside the index")
	}
	if memory.release(memory.total/3, 0); !memory.admit(memory.capacity, 0) {
		t.Error("the largest job should still run alone")
	}
}
