package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	strictjson "sigs.k8s.io/json"
)

const maxObjectValues = 20_000

var pathStep = regexp.MustCompile(`\[([^\]]*)\]|([^.\[]+)`)

// Document is one object. One that was not read from a file has only its Fields.
type Document struct {
	Fields map[string]any

	file string
	node *yaml.Node
}

// Position returns "file:line" for a path such as spec.subnets[0].name, or for as much of it as the file has.
// It is empty if there is no file.
func (d *Document) Position(path string) string {
	if d.node == nil {
		return ""
	}
	node, line := resolve(d.node), d.node.Line
	for _, step := range pathStep.FindAllStringSubmatch(path, -1) {
		key, value := child(node, step[1]+step[2])
		if i, err := strconv.Atoi(step[1]); err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
			key, value = node.Content[i], resolve(node.Content[i])
		}
		if key == nil {
			break
		}
		node, line = value, key.Line
	}
	return fmt.Sprintf("%s:%d", d.file, line)
}

// Errorf returns an error about a field, with its position.
func (d *Document) Errorf(path, format string, args ...any) error {
	parts := slices.DeleteFunc([]string{d.Position(path), path, fmt.Sprintf(format, args...)}, func(part string) bool { return part == "" })
	return errors.New(strings.Join(parts, ": "))
}

// Decode fills a typed object. The error names every field that the type lacks, or else a value of the wrong type.
func (d *Document) Decode(into any) error {
	text, err := json.Marshal(d.Fields)
	if err != nil {
		return d.Errorf("", "%v", err)
	}
	unknown, err := strictjson.UnmarshalStrict(text, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		found, _, _ := strings.Cut(mismatch.Value, " ")
		return d.Errorf(mismatch.Field, "must be of type %s, not %s", mismatch.Type, found)
	} else if err != nil {
		return d.Errorf("", "%v", err)
	}
	for i, fault := range unknown {
		if field, ok := errors.AsType[strictjson.FieldError](fault); ok {
			unknown[i] = d.Unknown(field.FieldPath())
		}
	}
	return errors.Join(unknown...)
}

func (d *Document) Unknown(path string) error {
	return d.Errorf(path, "unknown field; check its spelling, letter case and indentation")
}

// CheckSize refuses an object from a file that is too large to be validated quickly.
func (d *Document) CheckSize() error {
	if d.node != nil && countValues(d.Fields) > maxObjectValues {
		return d.Errorf("", "the object is over the limit of %d values", maxObjectValues)
	}
	return nil
}

func countValues(value any) int {
	count := 1
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			count += countValues(item)
		}
	case map[string]any:
		for _, item := range value {
			count += countValues(item)
		}
	}
	return count
}

// CheckFilled returns an error that names each ${VARIABLE}, except under the keys given, which may hold scripts.
func (d *Document) CheckFilled(exempt ...string) error {
	var faults []error
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case string:
			if match := variable.FindStringSubmatch(value); match != nil {
				faults = append(faults, d.Errorf(strings.TrimPrefix(path, "."), "%s", unfilled(match[1])))
			}
		case []any:
			for i, item := range value {
				visit(fmt.Sprintf("%s[%d]", path, i), item)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if !slices.Contains(exempt, key) {
					visit(path+"."+key, key)
					visit(path+"."+key, value[key])
				}
			}
		}
	}
	visit("", d.Fields)
	return errors.Join(faults...)
}

func unfilled(name string) string {
	return "${" + name + "} is not filled in; run the file through clusterctl generate yaml or envsubst"
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// child returns a mapping's entry, or nil twice.
func child(node *yaml.Node, name string) (key, value *yaml.Node) {
	node = resolve(node)
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if resolve(node.Content[i]).Value == name && node.Content[i].ShortTag() != "!!merge" {
			return node.Content[i], resolve(node.Content[i+1])
		}
	}
	return nil, nil
}
