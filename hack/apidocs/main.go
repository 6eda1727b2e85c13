// Command apidocs prints the API reference, in Markdown, from the CRDs.
package main

import (
	"fmt"
	"log"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/config/crd"
)

const preface = `<!-- Written by make generate from the comments in api/v1beta1. Do not edit. -->

# API reference

Every kind is namespaced, in infrastructure.cluster.x-k8s.io/v1beta1. "Default" marks what the API server fills in.
The defaults that a description names are worked out by the manager, and never written to your spec.
The AzureASOManaged kinds are also served as the deprecated v1alpha1, with the same fields.
`

type schema = apiextensionsv1.JSONSchemaProps

// described is an object whose fields have been listed.
type described struct {
	where  string
	fields map[string]schema
}

type page struct {
	strings.Builder
	kind      string
	described []described
}

func main() {
	crds, err := crd.All()
	if err != nil {
		log.Fatal(err)
	}
	// A template follows the kind that it makes, and can then refer to that kind's fields. AKS's kinds come last.
	rank := strings.NewReplacer("AzureASOManaged", "~1", "AzureManaged", "~2").Replace
	slices.SortFunc(crds, func(a, b apiextensionsv1.CustomResourceDefinition) int {
		return strings.Compare(rank(a.Spec.Names.Kind), rank(b.Spec.Names.Kind))
	})
	p := &page{}
	p.WriteString(preface + "\n")
	for _, definition := range crds {
		fmt.Fprintf(&p.Builder, "- [%s](#%s)\n", definition.Spec.Names.Kind, strings.ToLower(definition.Spec.Names.Kind))
	}
	for _, definition := range crds {
		root := *definition.Spec.Versions[0].Schema.OpenAPIV3Schema
		p.kind = definition.Spec.Names.Kind
		fmt.Fprintf(&p.Builder, "\n## %s\n\n%s\n\n| Field | Type | Description |\n|---|---|---|\n", p.kind, cell(root.Description))
		for _, name := range []string{"apiVersion", "kind", "metadata"} {
			delete(root.Properties, name)
		}
		p.fields("", root)
	}
	fmt.Print(p.String())
}

func (p *page) fields(prefix string, parent schema) {
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field, path := parent.Properties[name], prefix+name
		element, kind, suffix := field, typeOf(field), ""
		switch {
		case field.Items != nil:
			element, kind, suffix = *field.Items.Schema, "list of "+typeOf(*field.Items.Schema), "[]"
		case field.AdditionalProperties != nil:
			element, kind, suffix = *field.AdditionalProperties.Schema, "map of "+typeOf(*field.AdditionalProperties.Schema), ".*"
		}
		text := strings.Join(append([]string{cell(field.Description)}, rules(element, slices.Contains(parent.Required, name))...), " ")
		earlier := slices.IndexFunc(p.described, func(d described) bool { return reflect.DeepEqual(d.fields, element.Properties) })
		// Conditions and object references are Kubernetes' own, and documented there.
		ours := name != "conditions" && name != "identityRef"
		if ours && earlier >= 0 {
			text += " Has the fields of " + p.described[earlier].where + "."
		}
		fmt.Fprintf(&p.Builder, "| `%s` | %s | %s |\n", path, kind, strings.TrimSpace(text))
		if ours && earlier < 0 && len(element.Properties) > 0 {
			p.described = append(p.described, described{fmt.Sprintf("%s's `%s`", p.kind, path+suffix), element.Properties})
			p.fields(path+suffix+".", element)
		}
	}
}

func typeOf(field schema) string {
	if field.XIntOrString {
		return "integer or string"
	}
	return field.Type
}

func rules(field schema, required bool) (sentences []string) {
	if required {
		sentences = append(sentences, "Required.")
	}
	var values []string
	for _, value := range field.Enum {
		values = append(values, "`"+string(value.Raw)+"`")
	}
	if len(values) > 0 {
		sentences = append(sentences, "One of "+strings.Join(values, ", ")+".")
	}
	if field.Minimum != nil {
		sentences = append(sentences, fmt.Sprintf("At least %.0f.", *field.Minimum))
	}
	if field.Maximum != nil {
		sentences = append(sentences, fmt.Sprintf("At most %.0f.", *field.Maximum))
	}
	if field.Default != nil {
		sentences = append(sentences, "Default `"+string(field.Default.Raw)+"`.")
	}
	return sentences
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`).Replace(strings.Join(strings.Fields(text), " "))
}
