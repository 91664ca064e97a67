// Package graphfile reads weighted graphs, and constraints on their nodes, as people save them.
package graphfile

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"segmentd/solver/graph"
)

// The limits on a graph.
const (
	MaxNodes = 10_000_000
	MaxBytes = 1 << 30 // of text, after gzip
)

// Network is a graph whose nodes have names. They are in the order of their names, whatever the order of the file.
type Network struct {
	Graph *graph.Graph
	Names []string
	// Notes tell the user of choices that were made for them.
	Notes []string
}

// Read reads a Matrix Market file or an edge list, told apart by content.
// With header set, an edge list's first row names its columns whatever it looks like.
func Read(data []byte, header bool) (*Network, error) {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		var err error
		if data, err = gunzip(data); err != nil {
			return nil, err
		}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if bytes.ContainsRune(data, 0) {
		return nil, errors.New("the file is not text; save it as CSV in UTF-8, or as Matrix Market")
	}
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data))
	if start := strings.TrimLeft(text, "% \t\n"); strings.EqualFold(start[:min(len(start), len(banner))], banner) {
		return readMatrixMarket(text)
	}
	return readEdgeList(text, header)
}

func gunzip(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, MaxBytes+1))
	}
	if err != nil {
		return nil, fmt.Errorf("the gzip file is damaged or truncated: %w", err)
	}
	if len(data) > MaxBytes {
		return nil, errors.New("the file unpacks to more than the limit of 1 GiB")
	}
	return data, nil
}

func checkWeight(weight float64) error {
	switch {
	case weight < 0:
		return fmt.Errorf("the weight %v is negative; a weight is a likeness, from 0 up", weight)
	case !(weight <= math.MaxFloat32):
		return fmt.Errorf("the weight %v is not a finite 32-bit number", weight)
	}
	return nil
}

// newNetwork makes arcs undirected. Repeats in one direction add up, as in a sparse matrix. An edge
// that is listed both ways is one edge, with the larger weight.
func newNetwork(names []string, arcs []graph.Edge) *Network {
	ends := func(e graph.Edge) int64 { return int64(min(e.A, e.B))<<32 | int64(max(e.A, e.B)) }
	slices.SortFunc(arcs, func(a, b graph.Edge) int {
		return cmp.Or(cmp.Compare(ends(a), ends(b)), cmp.Compare(a.Weight, b.Weight))
	})
	edges, uneven := arcs[:0], 0
	for i := 0; i < len(arcs); {
		edge := arcs[i]
		var forward, backward float32
		for ; i < len(arcs) && ends(arcs[i]) == ends(edge); i++ {
			if arcs[i].A == edge.A {
				forward += arcs[i].Weight
			} else {
				backward += arcs[i].Weight
			}
		}
		edge.Weight = max(forward, backward)
		if lesser := min(forward, backward); lesser > 0 && lesser < 0.9999*edge.Weight {
			uneven++
		}
		edges = append(edges, edge)
	}
	network := &Network{Graph: graph.FromEdges(len(names), edges), Names: names}
	if uneven > 0 {
		network.Notes = append(network.Notes, fmt.Sprintf("%d edges have another weight in each direction; the larger was used", uneven))
	}
	return network
}
