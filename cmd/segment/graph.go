package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"segmentd/cmd/segment/graphfile"
	"segmentd/solver"
)

type graphCommand struct {
	File string `arg:"" help:"An edge list or a Matrix Market file, gzipped or not; - is standard input."`

	Out         string `short:"o" default:"-" placeholder:"FILE" help:"Where to write the labels, as CSV; - is standard output."`
	Constraints string `short:"c" placeholder:"JSON" help:"Groups, must_link and cannot_link by node id: a file, or the JSON itself."`
	Header      bool   `help:"The edge list's first row names its columns. Needed only where those names could be nodes."`
	JSON        bool   `help:"Write JSON, with the costs and the account of the solve."`

	Options solver.Options `embed:""`
}

func (graphCommand) Help() string {
	return `A weight is a likeness: heavy edges stay inside clusters. Examples:

    segment graph edges.csv -k 4 -o clusters.csv
    segment graph roads.mtx -k 8 --method ncut --json
    segment graph friends.txt -k 2 -c '{"cannot_link": [["ann", "bob"]]}'`
}

// clustering is what --json writes.
type clustering struct {
	Params solver.Options `json:"params"`
	solver.Solve
	Edges      int            `json:"edges"`
	Violations [][2]string    `json:"violations"`
	Seconds    solver.Seconds `json:"seconds"`
	Notes      []string       `json:"notes,omitempty"`
	Labels     []nodeLabel    `json:"labels"`
}

type nodeLabel struct {
	Node  string `json:"node"`
	Label int    `json:"label"`
}

func (c *graphCommand) Run(ctx context.Context, streams console) error {
	if err := c.check(); err != nil {
		return err
	}
	network, marks, err := c.read(streams)
	if err != nil {
		return err
	}
	solved, err := solver.Cluster(ctx, network.Graph, marks.Links, c.Options)
	if err != nil {
		return err
	}
	result := describeClustering(network, marks, solved)
	for _, note := range result.Notes {
		fmt.Fprintln(streams.err, printable(c.File+": "+note))
	}
	var out bytes.Buffer
	if c.JSON {
		err = json.NewEncoder(&out).Encode(result)
	} else {
		err = csv.NewWriter(&out).WriteAll(result.table())
	}
	if err != nil {
		return err
	}
	return streams.write(c.Out, out.Bytes())
}

func (c *graphCommand) check() error {
	given := c.Options.Given()
	for _, p := range solver.Parameters() {
		if p.PicturesOnly && given[p.Name] != "" {
			return usage("--%s is for pictures, and means nothing on a graph; leave it out", p.Name)
		}
	}
	switch {
	case c.File == stdio && c.Constraints == stdio:
		return usage("only one file can come from standard input")
	case !c.JSON && strings.EqualFold(filepath.Ext(c.Out), ".json"):
		return usage("-o %s would get CSV; add --json, or end the name in .csv", c.Out)
	}
	return refuseOverwrite(c.Out, []string{c.File, c.Constraints})
}

func (c *graphCommand) read(streams console) (network *graphfile.Network, marks graphfile.Marks, err error) {
	data, err := streams.read(c.File)
	if err != nil {
		return nil, marks, err
	}
	if network, err = graphfile.Read(data, c.Header); err != nil {
		return nil, marks, fmt.Errorf("%s: %w", c.File, err)
	}
	if c.Constraints == "" {
		return network, marks, nil
	}
	if data, err = streams.readJSON(c.Constraints); err == nil {
		marks, err = network.ReadMarks(data)
	}
	return network, marks, err
}

func describeClustering(network *graphfile.Network, marks graphfile.Marks, solved *solver.Clustering) clustering {
	result := clustering{
		Params: solved.Params, Solve: solved.Solve, Seconds: solved.Seconds,
		Edges: len(network.Graph.Adj) / 2, Notes: network.Notes, Violations: [][2]string{},
	}
	labels := marks.Labels(int(solved.Params.K))
	for node, cluster := range solved.Labels {
		result.Labels = append(result.Labels, nodeLabel{network.Names[node], labels[cluster-1]})
	}
	for _, pair := range solved.Violations {
		result.Violations = append(result.Violations, [2]string{network.Names[pair[0]], network.Names[pair[1]]})
	}
	result.Notes = append(result.Notes, shortfalls(solved.Solve, len(solved.Violations))...)
	return result
}

func (c clustering) table() [][]string {
	rows := [][]string{{"node", "label"}}
	for _, l := range c.Labels {
		name := l.Node
		if _, err := strconv.ParseFloat(name, 64); err != nil && strings.ContainsAny(name[:1], "=+-@") {
			name = "'" + name // Or a spreadsheet would run it as a formula.
		}
		rows = append(rows, []string{name, strconv.Itoa(l.Label)})
	}
	return rows
}
