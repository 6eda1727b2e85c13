package asoservice

import (
	"context"
	"slices"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// stepTimeout limits one run of a service and its hooks.
const stepTimeout = 30 * time.Second

// Step is a [Service] of any kind, or [Entries].
type Step[S Scope] interface {
	kind() Object
	bind(scope S) *step
}

// ID names a step of a plan.
type ID int

// Plan is a dependency graph of services. Every step that can advance does so in one pass.
//
// Most edges need no declaring: a resource is created after the resources of earlier steps that its spec names, and
// deleted before them. So add steps in that order. The zero value is an empty plan.
type Plan[S Scope] struct {
	steps []Step[S]
	after [][]ID
}

// Add appends a step. It starts only when the steps named in after are done, and they are deleted only when it is gone.
// Only earlier steps can be named, so a cycle cannot be written.
func (p *Plan[S]) Add(step Step[S], after ...ID) ID {
	p.steps = append(p.steps, step)
	p.after = append(p.after, after)
	return ID(len(p.steps) - 1)
}

// Kinds returns an empty object of each service's kind, for [Client.Watch].
func (p *Plan[S]) Kinds() []Object {
	var kinds []Object
	for _, step := range p.steps {
		if kind := step.kind(); kind != nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// Planned is a resource that a plan would write.
type Planned struct {
	Object
	// Once is set if no change reaches the resource after its creation, and Retag if an edit of its tags still does.
	Once, Retag bool
	// Borrow and Irreplaceable are the service's.
	Borrow, Irreplaceable bool
}

// Preview returns what Reconcile would create in an empty subscription, less entries and what Prepare adds. It needs no client.
func (p *Plan[S]) Preview(scope S) (all []Planned, _ error) {
	for _, service := range p.steps {
		s := service.bind(scope)
		if s.policy.Writes == NeverWritten {
			continue
		}
		specs, err := s.specs()
		if err != nil {
			return nil, err
		}
		for _, spec := range specs {
			if spec, err = s.patch(spec); err != nil {
				return nil, err
			}
			all = append(all, Planned{spec.(Object), s.policy.Writes == Once && s.reopen == nil, s.retag(spec), s.policy.Borrow, s.policy.Irreplaceable})
		}
	}
	return all, nil
}

// Reconcile applies the steps forwards, then prunes their orphans backwards.
func (p *Plan[S]) Reconcile(ctx context.Context, c *Client, scope S) Report {
	return p.run(ctx, c, state.Apply, scope, func(steps []*step, report Report) {
		for i, r := range steps {
			if waitsFor := slices.IndexFunc(p.after[i], func(id ID) bool { return !report[id].Done() }); waitsFor >= 0 {
				report[i].Result = Waiting("%s: waiting for %s", report[i].Service, report[p.after[i][waitsFor]].Service)
				r.skip()
				continue
			}
			report[i].Result = traced(ctx, r, "reconcile", r.apply)
		}
		for i, r := range slices.Backward(steps) {
			report[i].Result = report[i].And(traced(ctx, r, "prune", r.prune))
		}
	})
}

// Discover gives an object to every wanted resource that lacks one, and is done when it knows whose each is.
// It writes nothing to Azure. Delete works from objects alone, so run Discover to its end first,
// and again if Delete says so.
func (p *Plan[S]) Discover(ctx context.Context, c *Client, scope S) Report {
	return p.run(ctx, c, state.Discover, scope, func(steps []*step, report Report) {
		for i, r := range steps {
			report[i].Result = traced(ctx, r, "discover", r.apply)
		}
		if report.Result().Done() {
			steps[0].noteDiscovered()
		}
	})
}

// Delete deletes backwards, and is done when no object is left. It never calls Specs.
func (p *Plan[S]) Delete(ctx context.Context, c *Client, scope S) Report {
	return p.run(ctx, c, state.Delete, scope, func(steps []*step, report Report) {
		if steps[0].lostSinceDiscovery() {
			c.discovered.Delete(scope.Owner().GetUID())
			report[0].Result = Waiting("someone has deleted an ASO object").And(Result{Undiscovered: true}).After(time.Second)
			return
		}
		needed := make([]bool, len(steps))
		for i, r := range slices.Backward(steps) {
			report[i].Result = traced(ctx, r, "delete", func(ctx context.Context) Result { return r.delete(ctx, !needed[i]) })
			for _, id := range p.after[i] {
				needed[id] = needed[id] || needed[i] || !report[i].Done()
			}
		}
	})
}

// Pause brings every object to rest, and is done when ASO has nothing in flight. It never calls Specs.
func (p *Plan[S]) Pause(ctx context.Context, c *Client, scope S) Report {
	return p.run(ctx, c, state.Pause, scope, func(steps []*step, report Report) {
		for i, r := range steps {
			report[i].Result = traced(ctx, r, "pause", r.pause)
		}
	})
}

// run lists every step's objects and calls visit, unless a list failed or would miss one of our own writes:
// no step may act on a partial picture of its neighbours.
func (p *Plan[S]) run(ctx context.Context, c *Client, intent state.Intent, scope S, visit func([]*step, Report)) Report {
	current := newPass(c, intent, scope)
	c.outages.Delete(scope.Owner().GetUID()) // What changes from now on may escape this pass.
	var unusable Result
	if c.Behind(ctx, scope.Owner().GetUID()) {
		unusable = Waiting("waiting for the cache").After(time.Second)
	}
	report := make(Report, len(p.steps))
	for i, service := range p.steps {
		bound := current.add(service.bind(scope))
		report[i] = Outcome{Service: bound.name, ConditionType: bound.condition}
		if unusable.Done() {
			unusable = ResultOf(bound.load(ctx))
		}
	}
	if unusable.Done() && len(p.steps) > 0 {
		visit(current.steps, report)
		report[0].Result = report[0].After(current.noteOutage(intent == state.Apply && report.Result().Done()))
		for i, s := range current.steps {
			if report[i].Live = convert[Object](s.live); s.entries != nil {
				s.entries.report(&report[i])
			}
		}
		return report
	}
	for i := range report {
		report[i].Result = unusable
	}
	return report
}

// traced runs one phase of a service in its own span and within its time limit.
func traced(ctx context.Context, r *step, phase string, run func(context.Context) Result) Result {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	ctx, span := otel.Tracer("asoservice").Start(ctx, phase+" "+r.name, trace.WithSpanKind(trace.SpanKindInternal))
	defer span.End()

	result := run(ctx)
	if span.IsRecording() {
		reason := result.Condition("").Reason
		span.SetAttributes(attribute.String("asoservice.outcome", reason))
		if result.Err != nil || len(result.Stalled) > 0 {
			span.SetStatus(codes.Error, reason)
		}
	}
	return result
}
