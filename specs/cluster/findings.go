package cluster

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// findings collects what is wrong with a spec, and what is merely without effect.
type findings struct {
	faults   field.ErrorList
	warnings []string
	// claimed holds the field that first used each name, by scope.
	claimed map[[2]string]*field.Path
}

func (f *findings) add(faults ...*field.Error) { f.faults = append(f.faults, faults...) }

func (f *findings) warn(path *field.Path, message string) {
	f.warnings = append(f.warnings, path.String()+": "+message)
}

// addOrWarn is for a rule that only a resource we create has to obey, when we may not be the one to create it.
func (f *findings) addOrWarn(certain bool, fault *field.Error) {
	if certain {
		f.add(fault)
		return
	}
	f.warnings = append(f.warnings, fault.Error()+" (unless it already exists)")
}

// unique refuses a value that another field has used in the same scope. Like Azure, it ignores letter case.
func (f *findings) unique(scope string, path *field.Path, value string) {
	key := [2]string{strings.ToLower(scope), strings.ToLower(value)}
	if first, taken := f.claimed[key]; taken {
		f.add(field.Invalid(path, value, fmt.Sprintf("is already used by %s; choose another", first)))
		return
	}
	if f.claimed == nil {
		f.claimed = map[[2]string]*field.Path{}
	}
	f.claimed[key] = path
}

func (f *findings) inRange(path *field.Path, value, lowest, highest int32) {
	if value < lowest || value > highest {
		f.add(field.Invalid(path, value, fmt.Sprintf("use a number from %d to %d", lowest, highest)))
	}
}

// nameRule is a pattern, and how to meet it in words.
type nameRule struct {
	pattern *regexp.Regexp
	fix     string
}

func (f *findings) matches(path *field.Path, value string, rule nameRule) {
	if !rule.pattern.MatchString(value) {
		f.add(field.Invalid(path, value, rule.fix))
	}
}
