package asoservice

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// step is one service's part in one pass.
type step struct {
	*pass
	hooks
	index                      int
	name, condition, ifMissing string
	kind                       Object
	policy                     state.Policy

	items []*item
	live  []Object
	// keep holds the wanted resources. It stays nil, and nothing is pruned, unless Specs gave the whole list.
	keep sets.Set[azureID]
}

func (s *step) load(ctx context.Context) error {
	objects, err := s.client.owned(ctx, s.kind, s.owner)
	for _, obj := range objects {
		// An object with no label and no record was made by the owner's previous controller.
		if service := obj.GetLabels()[ServiceLabel]; service == s.name || (service == "" && obj.GetAnnotations()[RecordAnnotation] == "") {
			s.client.learnOperator(s.track(obj))
		}
	}
	return err
}

func (s *step) track(obj Object) *item {
	it := newItem(obj)
	if it.deletion = s.policy.Deleted; s.intent == state.Delete {
		it.deletion = s.fate(obj)
	}
	s.items, s.byID[it.id] = append(s.items, it), it
	if lock := it.id.lock(); lock != "" {
		s.children[lock] = append(s.children[lock], it)
	}
	return it
}

// skip keeps later steps from referring to resources of a step that does not run.
func (s *step) skip() {
	specs, _ := s.specs()
	for _, spec := range specs {
		s.unready.Insert(idOf(spec))
	}
}

func (s *step) wanted() ([]*wanted, error) {
	specs, err := s.specs()
	if err == nil && s.policy.Writes == OnDifference && !aso.CanMerge(s.kind) {
		err = fmt.Errorf("service %s: ASO cannot merge this version of its kind; use the newest", s.name)
	}
	if err != nil {
		if ResultOf(err).Err != nil {
			err = Invalid(err)
		}
		return nil, err
	}
	all, ids := make([]*wanted, len(specs)), sets.New[azureID]()
	for i, spec := range specs {
		if all[i] = newWanted(spec); all[i].id == "" || ids.Has(all[i].id) {
			return nil, Problem{Code: CodeInvalidSpec, Message: describe(spec) + " has no Azure ID, or is wanted twice"}
		}
		ids.Insert(all[i].id)
	}
	s.keep = ids
	return all, nil
}

// apply also discovers, if that is the pass's intent.
func (s *step) apply(ctx context.Context) Result {
	all, err := s.wanted()
	if _, invalid := errors.AsType[Problem](err); invalid && s.intent == state.Discover {
		return Result{} // A bad spec must not keep its owner from being deleted.
	} else if err != nil {
		return ResultOf(err)
	}

	// Objects are matched by Azure ID, since another controller or release may have named them.
	byID := map[azureID]*item{}
	for _, it := range s.items {
		byID[it.id] = it
	}
	var total Result
	var ready []Object
	var unready []azureID
	for _, w := range all {
		var result Result
		it := byID[w.id]
		if it == nil {
			it, result = s.begin(ctx, w)
		} else {
			result = s.advance(ctx, it, w, true)
		}
		if it != nil {
			result, s.live = s.postResource(ctx, it.typed, result), append(s.live, it.typed)
		}
		if !result.Done() || (it != nil && it.record.Amending && it.inFlight()) {
			unready = append(unready, w.id)
		}
		if result.Done() && it != nil {
			ready = append(ready, it.typed)
		}
		total = total.And(result)
	}
	s.unready.Insert(unready...)
	if s.intent == state.Apply {
		total = total.And(s.postReconcile(ctx, ready))
	}
	return total
}

// prune deletes the orphans: objects of this service whose resources are no longer wanted.
func (s *step) prune(ctx context.Context) (total Result) {
	for _, it := range s.items {
		// An object that we never took up is not known to be an orphan.
		if s.keep != nil && !s.keep.Has(it.id) && it.Labels[ServiceLabel] != "" {
			total = total.And(s.advance(ctx, it, nil, true))
		}
	}
	return total
}

func (s *step) delete(ctx context.Context, mayStart bool) (total Result) {
	for _, it := range s.items {
		if heir := s.heir(it.typed); heir != nil && !it.Terminating() {
			total = total.And(ResultOf(s.handOver(ctx, it, heir, Inherited)))
		} else {
			total = total.And(s.advance(ctx, it, nil, mayStart))
		}
	}
	if total.Done() && mayStart {
		return total.And(s.postDelete(ctx))
	}
	return total
}

func (s *step) pause(ctx context.Context) (total Result) {
	var paused []Object
	for _, it := range s.items {
		if total = total.And(s.advance(ctx, it, nil, false)); !it.Writable() {
			paused = append(paused, it.typed)
		}
	}
	if len(paused) == len(s.items) {
		total = total.And(s.onPause(ctx, paused))
	}
	return total
}
