package graphfile

import (
	"bytes"
	"compress/gzip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"segmentd/solver/graph"
)

const plain = "1 2 0.5\n2 10 3\n1 10 1\n"

var triangle = graph.FromEdges(3, []graph.Edge{{A: 0, B: 1, Weight: 0.5}, {A: 1, B: 2, Weight: 3}, {A: 0, B: 2, Weight: 1}})

func spellings() map[string]string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(plain))
	w.Close()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	return map[string]string{
		"plain":           plain,
		"gzip":            zipped.String(),
		"UTF-16":          utf16,
		"SNAP":            "# Nodes: 3\n# From\tTo\n1\t2\t0.5\n2\t10\t3\n1\t10\t1",
		"aligned":         "  1   2\t0.5 # weak\r  2  10\t3\r\r  1  10\t1\r",
		"spreadsheet":     "\ufeffsep=;\r\nMy graph;;\r\n;;\r\nFrom;To;Weight\r\n1;2;0,5\r\n\"2\";10;3;\r\n1; 10 ;1,000\r\n;;\r\n",
		"decimal comma":   "1 2 0,5\n2 10 3,0\n1 10 1,0\n",
		"other header":    "Von,Nach,Gewicht\n1,2,0.5\n2,10,3\n1,10,1\n",
		"pandas":          ",weight,source,target\n0,0.5,1.0,2.0\n1,3,2.0,10.0\n2,1,1.0,10.0\n",
		"Gephi":           "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,0.5\n2,10,Undirected,1,,3\n1,10,Undirected,2,,1\n",
		"NumPy":           "1.000e+00 2.000e+00 5.000e-01\n2.000e+00 1.000e+01 3.000e+00\n1.000e+00 1.000e+01 1.000e+00\n",
		"networkx":        "1 2 {'colour': 'red', 'weight': 0.5}\n2 10 {'weight': 3}\n1 10 {}\n",
		"both directions": plain + "2 1 0.5\n10 2 3\n10 10 7\n",
		"repeats":         "10 2 1\n10 2 2\n1 2 0.5\n1 10 1\n",
		"names":           "\"Ann, Dr\",Bob B,0.5\nBob B,Cy,3\n\"Ann, Dr\",Cy,1\n",
		"symmetric":       "%%MatrixMarket matrix coordinate real symmetric\n% a comment\n\n3 3 4\n2 1 .5\n3 2 3\n3 1 1\n1 1 -4\n",
		"general":         "%%matrixmarket MATRIX coordinate real general\r\n3 3 4\r\n2 1 .5\r\n1 2 .5\r\n3 2 3\r\n1 3 1\r\n",
		"array":           "%%MatrixMarket matrix array real symmetric\n3 3\n0\n0.5\n1\n0\n3\n0\n",
	}
}

func TestEverySpellingGivesOneGraph(t *testing.T) {
	for name, text := range spellings() {
		got, err := Read([]byte(text), false)
		if err != nil || !reflect.DeepEqual(got.Graph, triangle) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestNodesAndHeaders(t *testing.T) {
	for _, c := range []struct {
		text   string
		header bool
		want   string
	}{
		{plain, false, "1 2 10"},
		{"u v\nv w\n", false, "u v w"},
		{"u v\n7 8\n", false, "7 8"},
		{"source,target\na,b\n", false, "a b"},
		{"who,whom\na,b\n", true, "a b"},
		{"007 7\n1.5 1.50\n", false, "007 1.5 1.50 7"},
		{"Zo\u00eb 1E+1\nZoe\u0308 10\n", false, "10 Zo\u00eb"},
		{"a b 0\n", false, "a b"},
		{"%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\n", false, "1 2 3"},
	} {
		if got, err := Read([]byte(c.text), c.header); err != nil || strings.Join(got.Names, " ") != c.want {
			t.Errorf("%q: %+v, %v", c.text, got, err)
		}
	}
}

func TestGuessesAreTold(t *testing.T) {
	for text, want := range map[string]string{
		"Ann Bob\nann Cy\n":      "look alike",
		"1 2\n3 4\n5 6\n7 n/a\n": `"n/a"`,
		"a b 1\nb a 2\n":         "the larger",
		"from,to,km\na,b,4\n":    `"km"`,
	} {
		if got, err := Read([]byte(text), false); err != nil || !strings.Contains(strings.Join(got.Notes, ""), want) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const matrix = "%%MatrixMarket matrix coordinate real general\n"
	for text, want := range map[string]string{
		"# nothing\n":                        "no edges",
		plain + "3 4 -1\n":                   "line 4: the weight -1 is negative",
		plain + "3 4 NaN\n":                  "line 4",
		"1 2 NA\n2 3 1\n":                    `line 1: the weight "NA"`,
		plain + "3 4\n":                      "line 4: the weight is missing",
		"1 2\n2 3 5\n":                       "line 2: it has 3 columns",
		"0,1,1,0\n1,0,0,1\n":                 "4 columns",
		"a;b;1,234\nb;c;7\n":                 "decimals or thousands",
		"a;b;1.234\nb;c;7,5\n":               "mix",
		"a,#b\n#b,c\n":                       "line 2 starts with #",
		"PK\x03\x04\x00":                     "not text",
		matrix + "3 3 2\n1 2 1\n":            "truncated",
		matrix + "3 4 1\n1 2 1\n":            "square",
		matrix + "3 3 1\n0 2 1\n":            "line 3: the index",
		matrix + "2000000000 2000000000 0\n": "limit",
	} {
		if _, err := Read([]byte(text), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestMarks(t *testing.T) {
	network, _ := Read([]byte(plain), false)
	marks, err := network.ReadMarks([]byte("\ufeff" + `{"groups": [{"label": 300, "nodes": [10]}, {"label": 2, "nodes": ["1", 1]}], "must_link": [[1, 2]]}`))
	want := graph.Links{Groups: [][]int32{{0}, {2}}, Must: [][2]int32{{0, 1}}}
	if err != nil || !reflect.DeepEqual(marks.Links, want) || !slices.Equal(marks.Labels(4), []int{2, 300, 1, 3}) {
		t.Errorf("got %+v, %v", marks, err)
	}
	for text, want := range map[string]string{
		`{"must_link": [[1, 3]]}`:                                                `no node "3"`,
		`{"must_link": [[1, 2, 1]]}`:                                             "two nodes",
		`{"must_link": [[1, 2]], "must_link": []}`:                               "appears twice",
		`{"must_link": [[1, null]]}`:                                             "must_link[0][1], near line 1, must be a node's name",
		`{"groups": [{"label": 4.0}]}`:                                           "at least one node",
		`{"mustlink": []}`:                                                       `"mustlink"`,
		`{"must_link": [[1, 2], [2, 10]], "cannot_link": [[1, 10]]}`:             `"1" and "10" are cannot-linked`,
		`{"groups": [{"label": 4, "nodes": [10]}, {"label": 5, "nodes": [10]}]}`: "groups 4 and 5",
	} {
		if _, err := network.ReadMarks([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range spellings() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := Read(data, false); err == nil && (got.Graph.Nodes() != len(got.Names) || slices.Contains(got.Names, "")) {
			t.Errorf("%d nodes are named %q", got.Graph.Nodes(), got.Names)
		}
	})
}
