package findings

import (
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// standIn matches a lone word, a variable, or text that asks to be replaced. A mistyped ID, range or key is none of those.
var standIn = regexp.MustCompile(`^[\w-]{0,48}$|^\$?[<{].*[>}]$|(?i)replace|placeholder|patch|overrid`)

// IsStandIn reports whether a value may be there only for a patch to replace.
func IsStandIn(value string) bool { return standIn.MatchString(value) }

// LeaveToPatches turns into warnings the faults of a template that a ClusterClass's patch may mend: a value that is
// missing, or that is a stand-in. A template that a class has made has had its patches.
func (f *List) LeaveToPatches(template metav1.Object) {
	if _, patched := template.GetLabels()[clusterv1.ClusterTopologyOwnedLabel]; patched {
		return
	}
	f.Faults = slices.DeleteFunc(f.Faults, func(fault *field.Error) bool {
		text, isText := fault.BadValue.(string)
		wrongValue := fault.Type == field.ErrorTypeInvalid || fault.Type == field.ErrorTypeNotSupported
		mendable := fault.Type == field.ErrorTypeRequired || (wrongValue && ((isText && IsStandIn(text)) || fault.BadValue == int32(0)))
		if mendable {
			f.Warnings = append(f.Warnings, fault.Error()+" (unless a ClusterClass patch sets it)")
		}
		return mendable
	})
}
