package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// cliques is three cliques of five nodes, a0 to c4, in a weak chain.
func cliques() []byte {
	edges := []byte("source,target,weight\na0,b0,0.1\nb1,c0,0.05\n")
	for _, name := range "abc" {
		for i := range 5 {
			for j := range i {
				edges = fmt.Appendf(edges, "%c%d,%c%d,1\n", name, i, name, j)
			}
		}
	}
	return edges
}

func cluster(t *testing.T, options string) map[string]int {
	t.Helper()
	a := call(t.Context(), cliques(), "graph - --json "+options)
	var result clustering
	if err := json.Unmarshal([]byte(a.out), &result); err != nil || a.status != 0 {
		t.Fatalf("%s: %+v, %v", options, a, err)
	}
	labels := map[string]int{}
	for _, l := range result.Labels {
		labels[l.Node] = l.Label
	}
	return labels
}

func TestEveryMethodFindsTheCliques(t *testing.T) {
	for _, method := range []string{"ncut", "ccncut-soc", "ccncut-irrq", "fastge"} {
		labels := cluster(t, "-k 3 --method "+method)
		for node, label := range labels {
			for other, otherLabel := range labels {
				if (label == otherLabel) != (node[0] == other[0]) {
					t.Fatalf("%s gives %v", method, labels)
				}
			}
		}
		labels = cluster(t, `-c {"groups":[{"label":7,"nodes":["a3"]},{"label":3,"nodes":["b3"]}],"must_link":[["a2","c2"]]} --method `+method)
		if len(labels) != 15 || labels["a3"] != 7 || labels["b3"] != 3 || labels["a2"] != labels["c2"] {
			t.Errorf("%s, with constraints, gives %v", method, labels)
		}
	}
}

func TestNodeNamesStayTextInTheCSV(t *testing.T) {
	a := call(t.Context(), []byte("\"=1+1\",\"a,b\"\n-5,x\n"), "graph - -k 2")
	if !strings.HasPrefix(a.out, "node,label\n-5,") || !strings.Contains(a.out, "\n'=1+1,") || !strings.Contains(a.out, "\n\"a,b\",") {
		t.Errorf("got %+v", a)
	}
}
