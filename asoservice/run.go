package asoservice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
)

// run is one service's part in one pass.
type run[T Object, S Scope] struct {
	Service[T, S]
	*pass
	scope S
	step  int
	// keep holds the wanted resources. It stays nil, and nothing is pruned, unless Specs gave the whole list.
	keep sets.Set[azureID]
}

func (Service[T, S]) kind() Object { return newObject[T]() }

func (s Service[T, S]) bind(p *pass, scope S) runner {
	p.items = append(p.items, nil)
	return &run[T, S]{Service: s, pass: p, scope: scope, step: len(p.items) - 1}
}

func (r *run[T, S]) describe() (Outcome, time.Duration) {
	return Outcome{Service: r.Name, ConditionType: r.Condition}, r.Timeout
}

func (r *run[T, S]) load(ctx context.Context) error {
	objects, err := List[T](ctx, r.client, r.owner)
	for _, obj := range objects {
		// An object with no label was made by the owner's previous controller.
		if service := obj.GetLabels()[ServiceLabel]; service == r.Name || service == "" {
			it := newItem(obj)
			r.client.learnOperator(it)
			r.items[r.step] = append(r.items[r.step], it)
		}
	}
	return err
}

// block keeps later steps from referring to resources of a step that does not run.
func (r *run[T, S]) block() {
	specs, _ := r.Specs(r.scope)
	for _, spec := range specs {
		r.unready = append(r.unready, idOf(spec))
	}
}

func (r *run[T, S]) wanted() ([]*wanted, error) {
	specs, err := r.Specs(r.scope)
	if err != nil {
		if ResultOf(err).Err != nil {
			err = Problem{Code: CodeInvalidSpec, Message: err.Error()}
		}
		return nil, err
	}
	all, ids := make([]*wanted, len(specs)), sets.New[azureID]()
	for i, spec := range specs {
		if all[i] = newWanted(spec); all[i].id == "" || ids.Has(all[i].id) {
			return nil, Problem{Code: CodeInvalidSpec, Message: fmt.Sprintf("%s has no Azure ID, or is wanted twice", describe(spec))}
		}
		ids.Insert(all[i].id)
	}
	r.keep = ids
	return all, nil
}

func (r *run[T, S]) apply(ctx context.Context) Result {
	all, err := r.wanted()
	if _, invalid := errors.AsType[Problem](err); invalid && r.recovering {
		return Result{} // A bad spec must not keep its owner from being deleted.
	} else if err != nil {
		return ResultOf(err)
	}

	var total Result
	var ready []T
	var unready []azureID
	for _, w := range all {
		result := r.reconcile(ctx, w)
		it := r.find(w.id)
		if it != nil && r.PostResource != nil {
			result = r.PostResource(ctx, r.scope, it.object.(T), result)
		}
		if !result.Done() {
			unready = append(unready, w.id)
		} else if it != nil {
			ready = append(ready, it.object.(T))
		}
		total = total.And(result)
	}
	r.unready = append(r.unready, unready...)
	if r.PostReconcile != nil && !r.recovering {
		total = total.And(r.PostReconcile(ctx, r.scope, ready))
	}
	return total
}

// find matches by Azure ID, since another controller or release may have named the object.
func (r *run[T, S]) find(id azureID) *item {
	if i := slices.IndexFunc(r.items[r.step], func(it *item) bool { return it.id == id }); i >= 0 {
		return r.items[r.step][i]
	}
	return nil
}

func (r *run[T, S]) creation(w *wanted) Creation {
	switch {
	case r.recovering:
		return Never
	case r.Creation == nil:
		return Probe
	default:
		return r.Creation(r.scope, w.object.(T))
	}
}

// owns reports whether a resource that exists is ours.
func (r *run[T, S]) owns(it *item) bool {
	return it.ours() || it.hasTag(r.marks.OwnerTag) || (r.Owns != nil && r.Owns(r.scope, it.object.(T)))
}

func (r *run[T, S]) seal(obj Object) {
	if r.Seal != nil {
		r.Seal(obj.(T))
	}
}
