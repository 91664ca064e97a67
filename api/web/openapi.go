package web

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// spec is the part of an OpenAPI document that the reference shows, in the document's order.
type spec struct {
	Info       struct{ Title, Version, Description string }
	Paths      ordered[pathItem]
	Components struct{ Schemas ordered[schema] }
}

type pathItem struct {
	Parameters        []parameter
	Get, Post, Delete *operation
}

type operation struct {
	Method, Path         string `yaml:"-"`
	ID                   string `yaml:"operationId"`
	Summary, Description string
	Parameters           []parameter
	RequestBody          *message `yaml:"requestBody"`
	Responses            ordered[message]
}

type parameter struct {
	Name, In, Description string
	Required              bool
	Schema                schema
}

// message is a request's body or a response.
type message struct {
	Description string
	Content     ordered[struct{ Schema schema }]
}

type schema struct {
	Ref                       string `yaml:"$ref"`
	Type, Format, Description string
	Default, Minimum, Maximum string
	Nullable                  bool
	Enum, Required            []string
	Items                     *schema
	Properties                ordered[schema]
	AllOf                     []schema `yaml:"allOf"`
	OneOf                     []schema `yaml:"oneOf"`
	AnyOf                     []schema `yaml:"anyOf"`
}

const schemaPrefix = "#/components/schemas/"

// Name is that of the named schema which s refers to, or "".
func (s schema) Name() string { return strings.TrimPrefix(s.Ref, schemaPrefix) }

// Requires reports whether the property must be present.
func (s schema) Requires(property string) bool { return slices.Contains(s.Required, property) }

// Operations lists every method of every path.
func (s spec) Operations() []operation {
	var all []operation
	for _, path := range s.Paths {
		item := path.Value
		methods := ordered[*operation]{{"GET", item.Get}, {"POST", item.Post}, {"DELETE", item.Delete}}
		for _, method := range methods {
			if method.Value == nil {
				continue
			}
			op := *method.Value
			op.Method, op.Path, op.Parameters = method.Key, path.Key, slices.Concat(item.Parameters, op.Parameters)
			all = append(all, op)
		}
	}
	return all
}

// ordered is a YAML mapping that keeps its order.
type ordered[T any] []struct {
	Key   string
	Value T
}

func (o *ordered[T]) UnmarshalYAML(node *yaml.Node) error {
	*o = make(ordered[T], len(node.Content)/2)
	for i := range *o {
		(*o)[i].Key = node.Content[2*i].Value
		if err := node.Content[2*i+1].Decode(&(*o)[i].Value); err != nil {
			return err
		}
	}
	return nil
}

func parseSpec(source []byte) (spec, error) {
	var document yaml.Node
	var s spec
	if err := yaml.Unmarshal(source, &document); err != nil {
		return s, err
	}
	if err := inline(document.Content[0], &document); err != nil {
		return s, err
	}
	return s, document.Decode(&s)
}

// inline puts its target in the place of each $ref below node. Named schemas stay links.
func inline(root, node *yaml.Node) error {
	if ref := member(node, "$ref"); ref != nil && !strings.HasPrefix(ref.Value, schemaPrefix) {
		target := root
		for key := range strings.SplitSeq(strings.TrimPrefix(ref.Value, "#/"), "/") {
			if target = member(target, key); target == nil {
				return fmt.Errorf("line %d: %s leads nowhere", ref.Line, ref.Value)
			}
		}
		*node = *target
	}
	for _, child := range node.Content {
		if err := inline(root, child); err != nil {
			return err
		}
	}
	return nil
}

func member(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}
