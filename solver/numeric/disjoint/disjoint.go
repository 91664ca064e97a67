// Package disjoint keeps disjoint sets of the numbers from 0, with union by size and path halving.
package disjoint

// Sets holds each member's parent or, for the root of a set, minus the set's size.
type Sets []int32

// New returns n sets of one member each.
func New(n int) Sets {
	s := make(Sets, n)
	for i := range s {
		s[i] = -1
	}
	return s
}

// Find returns the root of i's set.
func (s Sets) Find(i int32) int32 {
	for s[i] >= 0 {
		if grandparent := s[s[i]]; grandparent >= 0 {
			s[i] = grandparent
		}
		i = s[i]
	}
	return i
}

// Root is Find without its shortening of paths, so that several threads may call it.
func (s Sets) Root(i int32) int32 {
	for s[i] >= 0 {
		i = s[i]
	}
	return i
}

// Size is the number of members under a root.
func (s Sets) Size(root int32) int32 { return -s[root] }

// Join unites the sets of two roots, which may be one, and returns the root of the union.
func (s Sets) Join(a, b int32) int32 {
	if a == b {
		return a
	}
	if s[a] > s[b] {
		a, b = b, a
	}
	s[a] += s[b]
	s[b] = a
	return a
}

// Number gives each member the number of its set. Sets count from 0 in the order of their first members.
func (s Sets) Number() (numbers []int32, count int) {
	numbers = make([]int32, len(s))
	for i := range numbers {
		numbers[i] = -1
	}
	for i := range int32(len(s)) {
		root := s.Find(i)
		if numbers[root] < 0 {
			numbers[root] = int32(count)
			count++
		}
		numbers[i] = numbers[root]
	}
	return numbers, count
}
