package constraint

import (
	"encoding/json"
	"fmt"
	"math"
)

// Named is constraints on a graph, whose nodes go by name.
type Named struct {
	// Groups holds the nodes of each label.
	Groups               map[int][]string
	MustLink, CannotLink [][2]string
}

// ParseNamed is Parse for a graph: a group has "nodes", and a string or a number stands in place of each point.
func ParseNamed(data []byte) (Named, error) {
	p := namedParser{Named: Named{Groups: map[int][]string{}}}
	if err := p.document(data, []string{"groups", "must_link", "cannot_link"}, p.value); err != nil {
		return Named{}, err
	}
	return p.Named, nil
}

type namedParser struct {
	reader
	Named
}

func (p *namedParser) value(key string) error {
	switch key {
	case "groups":
		return p.list(key, p.group)
	case "must_link":
		return p.links(key, &p.MustLink)
	default:
		return p.links(key, &p.CannotLink)
	}
}

func (p *namedParser) group(index int) error {
	where := fmt.Sprintf("groups[%d]", index)
	var label int
	var nodes []string
	err := p.object(where, []string{"label", "nodes"}, func(key string) (err error) {
		if key == "label" {
			label, err = p.label(where, math.MaxInt32)
		} else {
			nodes, err = p.names(where + ".nodes")
		}
		return err
	})
	if err == nil && (label == 0 || len(nodes) == 0) {
		return refuse("%s needs a label from 1 up, and at least one node", where)
	}
	p.Groups[label] = append(p.Groups[label], nodes...)
	return err
}

func (p *namedParser) links(key string, pairs *[][2]string) error {
	return p.list(key, func(i int) error {
		where := fmt.Sprintf("%s[%d]", key, i)
		ends, err := p.names(where)
		if err != nil {
			return err
		}
		if len(ends) != 2 {
			return p.expected(where, "two nodes", nil)
		}
		*pairs = append(*pairs, [2]string(ends))
		return nil
	})
}

func (p *namedParser) names(where string) (names []string, err error) {
	err = p.list(where, func(i int) error {
		var name nodeName
		if err := p.decoder.Decode(&name); err != nil {
			return p.expected(fmt.Sprintf("%s[%d]", where, i), "a node's name or number", err)
		}
		names = append(names, string(name))
		return nil
	})
	return names, err
}

// nodeName is a JSON string, or a number as it was written.
type nodeName string

func (n *nodeName) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(n))
	}
	*n = nodeName(text)
	_, err := json.Number(text).Float64()
	return err
}
