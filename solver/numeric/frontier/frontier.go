// Package frontier is the priority queue of a shortest-path search.
// It is several times faster than container/heap, which allocates for each entry.
package frontier

// Entry is a node that was reached from a source at some distance.
type Entry struct {
	Distance     float32
	Node, Source int32
}

// Queue is a binary heap, nearest first.
type Queue []Entry

// Push adds an entry.
func (q *Queue) Push(e Entry) {
	heap := append(*q, e)
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].Distance > e.Distance; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *q = e, heap
}

// Pop removes the nearest entry of a queue that is not empty.
func (q *Queue) Pop() Entry {
	heap, n := *q, len(*q)-1
	nearest, last := heap[0], heap[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		// This compiles without a branch, which would often be mispredicted. heap[n] still holds last, and ends the walk.
		right := 0
		if heap[child+1].Distance < heap[child].Distance {
			right = 1
		}
		child += right
		if heap[child].Distance >= last.Distance {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *q = last, heap[:n]
	return nearest
}
