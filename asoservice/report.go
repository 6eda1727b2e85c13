package asoservice

import (
	"cmp"
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// resultOf puts into words where an action leaves a resource.
func (s *step) resultOf(obj client.Object, w *wanted, observed state.Observed, action state.Action) (result Result) {
	id, ifMissing := AzureID(obj), s.ifMissing
	if w != nil && w.entry != nil {
		ifMissing = w.entry.IfMissing
	}
	switch {
	case action.Trouble == state.Gone && ifMissing != "":
		result = Stalled(CodeGone, "%s does not exist in Azure, and will not be created; %s: %s", describe(obj), ifMissing, id)
	case action.Trouble == state.Gone:
		result = Stalled(CodeGone, "%s does not exist in Azure, and will not be created: %s", describe(obj), id)
	case action.Trouble == state.NotOwned:
		result = Stalled(CodeNotOwned, "%s %s: %s", describe(obj), s.whyNotOurs(observed, action.Record), id)
	case action.Trouble == state.FailedInAzure:
		result = Stalled(CodeFailed, "%s is in the Failed state in Azure", describe(obj))
	case action.Trouble == state.Unmergeable:
		result = Stalled(CodeUnmergeable, "%s is not updated, since ASO cannot read back its %s, and the update could lose what others have set there; %s",
			describe(obj), strings.Join(action.Gaps, ", "), cmp.Or(w.entry.IfUnmergeable, "undo the edit"))
	case action.Failure != nil && action.Failure.Transient:
		result = Waiting("%s (retrying)", problemOf(obj, action.Failure).Message)
	case action.Failure != nil:
		result.Stalled = []Problem{problemOf(obj, action.Failure)}
	case action.Waiting != "":
		result = Waiting("%s: %s", describe(obj), action.Waiting)
	}
	if len(action.Lacks) > 0 {
		why := "is written only once"
		if action.Record.Ownership == state.Foreign {
			why = "is not the cluster's"
		}
		result.Unapplied = []string{fmt.Sprintf("%s %s, so it lacks the patched %s", describe(obj), why, strings.Join(action.Lacks, ", "))}
	}
	if len(action.Keeps) > 0 {
		result.Unapplied = append(result.Unapplied, fmt.Sprintf("%s keeps its former %s in Azure; state the value that you want", describe(obj), strings.Join(action.Keeps, ", ")))
	}
	if action.Unread != nil {
		if !s.isOutage(observed.Object, action.Unread) {
			s.outage = max(s.outage, outageOver)
		} else if result.Unread = []Problem{problemOf(obj, action.Unread)}; action.Unread.SignIn {
			s.outage = failsToSignIn
		}
	}
	return result.After(action.After)
}

// isOutage reports whether a failed read still says that Azure cannot be reached. Throttling is an answer from Azure, and
// a large fleet meets it whenever ASO restarts. ASO's times are in whole seconds.
func (p *pass) isOutage(obj *aso.Object, failure *aso.Failure) bool {
	if !failure.SignIn {
		return !failure.Throttled
	}
	return obj.Credential() != p.marks.Credential || obj.Ready.LastTransitionTime.After(p.marks.SignedInAt)
}

// aside makes the result for a resource that lacks only an edit of its tags a done one.
func aside(obj client.Object, result Result) Result {
	result.OldTags = []string{describe(obj)}
	if len(result.Stalled) > 0 {
		result.OldTags[0] = result.Stalled[0].Message
		result.RetryAfter = cmp.Or(result.RetryAfter, state.RetryInterval)
	}
	result.Waiting, result.Stalled = nil, nil
	return result
}

func problemOf(obj client.Object, failure *aso.Failure) Problem {
	return Problem{Code: failure.Code, Message: fmt.Sprintf("%s: %s: %s", describe(obj), failure.Code, failure.Message)}
}

func (p *pass) whyNotOurs(observed state.Observed, rec state.Record) string {
	evidence := observed.Evidence
	if evidence.HeldBy != "" {
		return fmt.Sprintf("belongs to %s; delete that, or replace this %s by one whose resources have other names", evidence.HeldBy, p.client.kindOf(p.owner).Kind)
	}
	otherID, tagged := evidence.OtherCluster(observed.Object.Status), evidence.Namesake(observed.Object.Status)
	why, wayOut := "exists in Azure and is not ours", "delete it, or hand it over with the tag "+p.marks.OwnerTag+"=owned"
	switch {
	case otherID != "":
		why = "is another cluster's, by its tag " + ClusterTag
	case tagged:
		why, wayOut = "has the owner tag, but may be that of another cluster of this name", "use other names, or hand it over with the tag "+ClusterTag+"="+p.marks.ClusterID
	case rec.Lost:
		why = "was ours, but has been replaced or has lost its tags"
	}
	if p.marks.WayOut != nil {
		wayOut = p.marks.WayOut(otherID, tagged)
	}
	return why + "; " + wayOut
}

// describe names a resource for a message, by its kind and its Azure name.
func describe(obj client.Object) string { return keyOf(obj).name() + " " + AzureName(obj) }
