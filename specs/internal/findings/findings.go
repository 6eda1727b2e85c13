// Package findings collects what is wrong with a spec, and what is merely without effect.
package findings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

type List struct {
	Faults   field.ErrorList
	Warnings []string
	// claimed holds the field that first used each name, by scope.
	claimed map[[2]string]*field.Path
}

// Add passes over a nil fault.
func (f *List) Add(faults ...*field.Error) {
	for _, fault := range faults {
		if fault != nil {
			f.Faults = append(f.Faults, fault)
		}
	}
}

func (f *List) Warn(path *field.Path, message string) {
	f.Warnings = append(f.Warnings, path.String()+": "+message)
}

// AddOrWarn is for a rule that only a resource we create has to obey, when we may not be the one to create it.
func (f *List) AddOrWarn(certain bool, fault *field.Error) {
	if certain {
		f.Add(fault)
		return
	}
	f.Warnings = append(f.Warnings, fault.Error()+" (unless it already exists)")
}

// Unique refuses a value that another field has used in the same scope. Like Azure, it ignores letter case.
func (f *List) Unique(scope string, path *field.Path, value string) {
	key := [2]string{strings.ToLower(scope), strings.ToLower(value)}
	if first, taken := f.claimed[key]; taken {
		f.Add(field.Invalid(path, value, fmt.Sprintf("is already used by %s; choose another", first)))
		return
	}
	if f.claimed == nil {
		f.claimed = map[[2]string]*field.Path{}
	}
	f.claimed[key] = path
}

func (f *List) InRange(path *field.Path, value, lowest, highest int32) {
	if value < lowest || value > highest {
		f.Add(field.Invalid(path, value, fmt.Sprintf("use a number from %d to %d", lowest, highest)))
	}
}

// Rule is a pattern, and how to meet it in words.
type Rule struct {
	pattern *regexp.Regexp
	fix     string
}

func NewRule(pattern, fix string) Rule { return Rule{regexp.MustCompile(pattern), fix} }

func (f *List) Matches(path *field.Path, value string, rule Rule) {
	if !rule.pattern.MatchString(value) {
		f.Add(field.Invalid(path, value, rule.fix))
	}
}

// WithoutOldFaults drops the faults that the stored object has too, so that an old fault never blocks an update.
func WithoutOldFaults(faults, old field.ErrorList) field.ErrorList {
	known := sets.New[string]()
	for _, fault := range old {
		known.Insert(fault.Error())
	}
	return slices.DeleteFunc(faults, func(fault *field.Error) bool { return known.Has(fault.Error()) })
}
