package state

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/test/asomodel"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// situation is the input of [Next]. It starts as a resource of ours that is as wanted, and was read an hour ago.
type situation struct {
	Observed
	wanted *Wanted
	policy Policy
	intent Intent
	azure  document.Document
}

type change = func(*situation)

func given(changes ...change) *situation {
	spec := document.Document{"size": int64(1), "tags": document.Document{ownerTag: "owned"}}
	s := &situation{wanted: &Wanted{Object: &aso.Object{Kind: "NatGateway", Spec: spec}, Hash: "1"}}
	s.azure = document.With(spec, "tags", document.Document{ownerTag: "owned", ClusterTag: "us"})
	s.Observed = Observed{
		Object: &aso.Object{Kind: "NatGateway", Spec: spec, ObjectMeta: metav1.ObjectMeta{
			Generation: 1, CreationTimestamp: metav1.NewTime(now.Add(-time.Minute)), Finalizers: []string{asomodel.Finalizer},
			Annotations: map[string]string{asomodel.Policy: "skip"},
		}},
		Record:   Record{Format: Format, Ownership: Created, Made: true, Hash: "1", Wrote: s.azure, AskedAt: now.Add(-time.Hour)},
		Evidence: Evidence{OwnerTag: ownerTag, ClusterID: "us"},
		Turn:     func() string { return "" },
	}
	s.Object.Status = aso.Status{ID: "id", ProvisioningState: "Succeeded", AsSpec: func() document.Document { return s.azure }}
	for _, change := range append([]change{answer("Succeeded"), tagged(ownerTag, "owned", ClusterTag, "us")}, changes...) {
		change(s)
	}
	return s
}

func (s *situation) next() Action { return Next(s.Observed, s.wanted, s.policy, s.intent, now) }

func answer(reason string) change {
	return func(s *situation) {
		ready := conditions.Condition{Type: "Ready", Status: "False", Reason: reason, Severity: "Warning", ObservedGeneration: 1, LastTransitionTime: metav1.NewTime(now.Add(-time.Hour))}
		switch reason {
		case "Succeeded":
			ready.Status, ready.Severity = "True", ""
		case "Reconciling":
			ready.Severity = "Info"
		}
		s.Object.Ready = ready
	}
}

func tagged(pairs ...string) change {
	return func(s *situation) {
		tags := document.Document{}
		s.Object.Status.Tags = map[string]string{}
		for i := 0; i < len(pairs); i += 2 {
			tags[pairs[i]], s.Object.Status.Tags[pairs[i]] = pairs[i+1], pairs[i+1]
		}
		s.azure = document.With(s.azure, "tags", tags)
	}
}

func inState(state string) change {
	return func(s *situation) { s.Object.Status.ProvisioningState = state }
}
func parent(is Parentage) change {
	return func(s *situation) {
		s.policy.ProvedBy, s.policy.Identifying, s.Evidence.Parent = Parent, []string{"size"}, is
	}
}
func intent(intent Intent) change {
	return func(s *situation) {
		if s.intent = intent; intent != Discover {
			s.wanted = nil
		}
	}
}

var (
	absent, deleted, orphan, paused, followed = answer("AzureResourceNotFound"), intent(Delete), intent(Apply), intent(Pause), intent(Follow)
	untagged, twins, legacy                   = tagged(), tagged(ownerTag, "owned", ClusterTag, "them"), tagged(ownerTag, "owned")
)

func justRead(s *situation)  { s.Record.Phase, s.Record.AskedAt = Reading, now.Add(-time.Second) }
func longAgo(s *situation)   { s.Record.AskedAt = now.Add(-time.Minute) }
func noObject(s *situation)  { s.Object, s.Record = nil, Record{} }
func direct(s *situation)    { s.wanted.Creation = Direct }
func drifted(s *situation)   { s.azure = document.With(s.azure, "size", int64(9)) }
func held(s *situation)      { s.Evidence.HeldBy = "another" }
func granted(s *situation)   { s.Evidence.Granted = true }
func takenOver(s *situation) { s.Evidence.AdoptsTagged = true }
func borrowing(s *situation) { s.policy.Borrow = true }
func waits(s *situation)     { s.Turn = func() string { return "waiting" } }
func vm(s *situation) {
	s.policy, s.Record.Once, s.Object.Kind = Policy{Writes: Once, Irreplaceable: true}, true, "VirtualMachine"
}
func unknown(s *situation) {
	s.Record = Record{Format: Format, Ownership: Probing, Phase: Reading, AskedAt: now.Add(-time.Second)}
}
func edited(s *situation) {
	s.wanted.Object.Spec, s.wanted.Hash = document.With(s.wanted.Object.Spec, "size", int64(2)), "2"
}
func retagged(s *situation) {
	s.wanted.Object.Spec, s.wanted.Hash = document.With(s.wanted.Object.Spec, "tags", document.Document{ownerTag: "owned", "team": "a"}), "2"
}
func entry(s *situation) {
	s.policy.ProvedBy, s.Object.Untyped, s.Object.Annotations[genruntime.ResourceIDAnnotation] = Parent, true, "id"
}
func unclaimed(s *situation) { delete(s.Object.Annotations, genruntime.ResourceIDAnnotation) }
func exports(s *situation)   { s.wanted.Exports = "1" }
func exported(s *situation) {
	s.Record.Exports, s.Object.Spec = "1", aso.WithExports(s.Object.Spec, document.Document{"secrets": document.Document{"key": "k"}})
}
func inputs(sent, now string) change {
	return func(s *situation) { s.Record.Inputs, s.wanted.Inputs = sent, now }
}
func dropped(ago time.Duration) change {
	return func(s *situation) {
		s.ContainerDeleted, s.Object.DeletionTimestamp = true, new(metav1.NewTime(now.Add(-ago)))
	}
}
func inherited(s *situation) {
	tagged(ClusterTag, "them")(s)
	s.policy.Borrow, s.Record.Ownership, s.Record.Made, s.Record.Bequest = true, Foreign, false, &Bequest{OwnerTag: "theirs", ClusterID: "them"}
}
func liveTags(s *situation) { s.wanted.Retag = true }
func nic(s *situation) {
	s.policy, s.Record.Once, s.Object.Kind = Policy{Writes: Once}, true, "NetworkInterface"
}
func refusedAs(message string) change {
	return func(s *situation) {
		s.policy.MetIfRefused, s.Record.Failure = "is linked", &aso.Failure{Code: "Conflict", Message: message}
	}
}
func sent(s *situation) {
	s.Object.Annotations[asomodel.Policy] = "detach-on-delete"
	s.Record.Phase, s.Record.Outcome, s.Record.SentAt, s.Record.Tries = Writing, Sent, now.Add(-time.Second), 1
}
func polling(s *situation) {
	answer("Reconciling")(s)
	s.Object.Annotations[asomodel.PollerID], s.Object.Annotations[asomodel.PollerToken] = "id", "token"
}
func terminating(s *situation) {
	s.Object.Annotations[asomodel.Policy], s.Object.DeletionTimestamp = "manage", new(metav1.NewTime(now))
	s.Record.Phase, s.Record.SentAt = Leaving, now.Add(-time.Second)
}

func TestNext(t *testing.T) {
	const ready, waiting, failed, gone, notOwned, broken, oldTags = "ready", "waiting", "failed", "gone", "not owned", "Failed in Azure", "old tags"
	for name, test := range map[string]struct {
		given  *situation
		verb   Verb
		proof  Proof
		report string
	}{
		"a name is read before it is written":            {given(noObject), Rest, "", waiting},
		"unless it cannot be in use":                     {given(noObject, direct), Write, ProofNewName, waiting},
		"which it is if another owner holds it":          {given(noObject, direct, held), Rest, "", waiting},
		"not-found allows a creation":                    {given(unknown, absent), Write, ProofNotFound, waiting},
		"but not an old one":                             {given(unknown, absent, longAgo), Read, "", waiting},
		"nor before its turn":                            {given(unknown, absent, waits), Rest, "", waiting},
		"nor of what another owner holds":                {given(unknown, absent, held), Rest, "", notOwned},
		"a failed read is not a not-found":               {given(unknown, answer("AuthorizationFailed")), Rest, "", failed},
		"at rest nothing happens":                        {given(), Rest, "", ready},
		"an edit starts with a read":                     {given(edited), Read, "", waiting},
		"and so does drift":                              {given(drifted), Read, "", waiting},
		"the cluster's tag allows the write":             {given(edited, justRead), Write, ProofClusterTag, waiting},
		"so does the owner tag, on what we made":         {given(edited, justRead, legacy), Write, ProofOwnerTag, waiting},
		"alone it may be a namesake's":                   {given(unknown, legacy), Rest, "", notOwned},
		"which is not borrowed either":                   {given(unknown, legacy, borrowing), Rest, "", notOwned},
		"nor deleted":                                    {given(deleted, unknown, legacy), Release, "", ready},
		"even if we tried to create it":                  {given(deleted, justRead, legacy, func(s *situation) { s.Record.Made, s.Record.Outcome = false, Refused }), Release, "", ready},
		"unless the owner remembers it":                  {given(deleted, unknown, legacy, func(s *situation) { s.Evidence.Remembered = true }), Destroy, ProofOwnerTag, waiting},
		"or has no ID":                                   {given(deleted, unknown, legacy, func(s *situation) { s.Evidence.ClusterID = "" }), Destroy, ProofOwnerTag, waiting},
		"or is older than its ID":                        {given(deleted, unknown, legacy, takenOver), Destroy, ProofOwnerTag, waiting},
		"then the new tag is no reason to write":         {given(unknown, legacy, takenOver), Rest, "", ready},
		"and a twin's is still not ours":                 {given(unknown, twins, takenOver), Rest, "", notOwned},
		"another cluster's tag outweighs the owner tag":  {given(edited, justRead, twins), Rest, "", notOwned},
		"and a holder outweighs every tag":               {given(unknown, held), Rest, "", notOwned},
		"and a person's word":                            {given(unknown, held, granted), Rest, "", notOwned},
		"a person's word hands over what has no tag":     {given(unknown, untagged, granted), Write, ProofWord, waiting},
		"someone else's can be borrowed":                 {given(unknown, untagged, borrowing), Rest, "", ready},
		"but not a twin's":                               {given(unknown, twins, borrowing), Rest, "", notOwned},
		"nor what was ours":                              {given(justRead, untagged, borrowing), Rest, "", notOwned},
		"a parent proves its child":                      {given(edited, justRead, untagged, parent(ParentOurs)), Write, ProofParent, waiting},
		"once it has been read":                          {given(edited, justRead, untagged, parent(ParentOursOnce)), ReadParent, "", waiting},
		"a lost parent takes its children":               {given(justRead, untagged, parent(ParentLost)), Rest, "", notOwned},
		"equal values alone prove nothing":               {given(unknown, untagged, parent(ParentForeign)), Rest, "", notOwned},
		"with our memory they do":                        {given(deleted, justRead, untagged, parent(ParentForeign), func(s *situation) { s.Record.Guest = true }), Destroy, ProofValue, waiting},
		"and our memory alone does not":                  {given(deleted, justRead, untagged, drifted, parent(ParentForeign), func(s *situation) { s.Record.Guest = true }), Release, "", ready},
		"a write waits for someone else's operation":     {given(edited, justRead, inState("Updating")), Rest, "", waiting},
		"which does not make it less ready":              {given(inState("Updating")), Rest, "", ready},
		"a resource left Failed is written again":        {given(justRead, inState("Failed")), Write, ProofClusterTag, waiting},
		"an outage leaves it ready":                      {given(answer("ServiceUnavailable")), Rest, "", ready},
		"but not what was gone before":                   {given(vm, answer("ServiceUnavailable"), func(s *situation) { s.Record.Missing = true }), Rest, "", gone},
		"what lay in something that has gone is read":    {given(func(s *situation) { s.ContainerGoneAt = now }), Read, "", waiting},
		"a resource that has gone is made again":         {given(absent, justRead), Write, ProofNotFound, waiting},
		"a VM is not":                                    {given(vm, absent, justRead), Rest, "", gone},
		"nor is it written for an edit":                  {given(vm, edited, justRead), Rest, "", ready},
		"nor for its tags, unless that is allowed":       {given(vm, retagged, justRead), Rest, "", oldTags},
		"then it is read":                                {given(vm, retagged, liveTags), Read, "", oldTags},
		"and written, and stays fit for use":             {given(vm, retagged, liveTags, justRead), Write, ProofClusterTag, oldTags},
		"no write mends a Failed VM":                     {given(vm, retagged, liveTags, justRead, inState("Failed")), Rest, "", broken},
		"but one mends a NIC":                            {given(nic, justRead, inState("Failed")), Write, ProofClusterTag, waiting},
		"which is reported while that backs off":         {given(nic, inState("Failed"), func(s *situation) { s.Record.RetryAt = now.Add(time.Second) }), Rest, "", broken},
		"a status that is known to be stale is read":     {given(func(s *situation) { s.wanted.StaleBefore = now.Add(-time.Minute) }), Read, "", ready},
		"a refusal can say that the wish is met":         {given(unknown, absent, refusedAs("it is linked")), Rest, "", ready},
		"and any other is retried":                       {given(unknown, absent, refusedAs("no")), Write, ProofNotFound, waiting},
		"what is borrowed may have to be alike":          {given(unknown, untagged, borrowing, drifted, func(s *situation) { s.policy.Alike = []string{"size"} }), Rest, "", notOwned},
		"a write that ASO has not taken up is untouched": {given(followed, sent, answer("Reconciling")), Leave, "", waiting},
		"one that it follows is blocked":                 {given(followed, sent, polling), Block, "", waiting},
		"by skip, if the kind has no block":              {given(followed, sent, polling, func(s *situation) { s.Object.Kind = "RouteTable" }), Read, "", waiting},
		"one that succeeded comes to rest":               {given(followed, sent), Rest, "", waiting},
		"and is ready before that":                       {given(sent), Leave, "", ready},
		"a VM even if its spec has moved on":             {given(vm, sent, edited), Leave, "", ready},
		"one that was refused is read":                   {given(followed, sent, answer("SkuNotAvailable")), Read, "", failed},
		"one that is throttled is left to ASO":           {given(followed, sent, answer("TooManyRequests")), Leave, "", waiting},
		"a policy changed by hand is put back":           {given(followed, func(s *situation) { s.Object.Annotations[asomodel.Policy] = "manage" }), Read, "", waiting},
		"a retry waits for its backoff":                  {given(drifted, justRead, func(s *situation) { s.Record.RetryAt = now.Add(time.Second) }), Rest, "", waiting},
		"and then reads again":                           {given(drifted, justRead, func(s *situation) { s.Record.RetryAt = now }), Read, "", waiting},
		"an edit ends the backoff":                       {given(edited, justRead, func(s *situation) { s.Record.RetryAt = now.Add(time.Hour) }), Write, ProofClusterTag, waiting},
		"an entry waits for ASO to work out its ID":      {given(entry, unclaimed), Rest, "", waiting},
		"and goes at once without one":                   {given(entry, unclaimed, deleted), Release, "", ready},
		"an edit that no status shows is written":        {given(entry, justRead, func(s *situation) { s.wanted.Hash = "2" }), Write, ProofClusterTag, waiting},
		"but not before what it names exists":            {given(entry, justRead, edited, func(s *situation) { s.wanted.Waiting = "later" }), Rest, "", waiting},
		"ASO follows an entry's write to its end":        {given(entry, followed, sent, polling), Block, "", waiting},
		"new exports need a read, and no write":          {given(entry, exports), Read, "", waiting},
		"and so do those that someone took off":          {given(entry, exports, func(s *situation) { s.Record.Exports = "1" }), Read, "", waiting},
		"one that fails is reported":                     {given(entry, exports, exported, justRead, answer("WriteFailure")), Rest, "", failed},
		"and does not stop a deletion":                   {given(entry, exported, deleted, justRead, answer("WriteFailure")), Read, "", failed},
		"someone else's resource exports nothing":        {given(entry, exports, unknown, untagged), Rest, "", notOwned},
		"a name of our own proves a role":                {given(entry, deleted, justRead, untagged, func(s *situation) { s.Record.UniqueName = true }), Destroy, ProofValue, waiting},
		"an entry's guest that was changed is given up":  {given(entry, deleted, justRead, untagged, drifted, func(s *situation) { s.Record.Guest = true }), Release, "", ready},
		"a Secret that an entry reads brings a write":    {given(entry, justRead, inputs("owner 1", "owner 2")), Write, ProofClusterTag, waiting},
		"but not for a move":                             {given(entry, justRead, inputs("before 1", "after 2")), Rest, "", ready},
		"nor does a field that Azure changes too":        {given(entry, justRead, func(s *situation) { s.wanted.Hash = "1.2" }), Rest, "", ready},
		"a met wish is tried again with fewer siblings":  {given(unknown, absent, refusedAs("it is linked"), func(s *situation) { s.Record.Siblings = 1 }), Write, ProofNotFound, waiting},
		"what is inherited is never written":             {given(edited, justRead, inherited), Rest, "", ready},
		"and is deleted in the end":                      {given(deleted, justRead, inherited), Destroy, ProofBequest, waiting},
		"once its maker has let go":                      {given(deleted, justRead, inherited, held), Rest, "", waiting},
		"and it can be read":                             {given(deleted, justRead, inherited, answer("AuthorizationFailed")), Rest, "", failed},
		"unless someone has made it again":               {given(deleted, justRead, inherited, untagged), Release, "", ready},
		"a pause at rest needs nothing":                  {given(paused), Rest, "", ready},
		"a pause stops a write":                          {given(paused, sent, polling), Read, "", waiting},
		"and not a deletion":                             {given(paused, terminating), Leave, "", waiting},
		"discovery creates nothing":                      {given(intent(Discover), unknown, absent), Rest, "", ready},
		"a deletion starts with a read":                  {given(deleted), Read, "", waiting},
		"and needs a proof":                              {given(deleted, justRead), Destroy, ProofClusterTag, waiting},
		"what someone made again under the name stays":   {given(deleted, justRead, untagged), Release, "", ready},
		"an orphan goes the same way":                    {given(orphan, justRead), Destroy, ProofClusterTag, waiting},
		"unless it goes only with its owner":             {given(orphan, justRead, func(s *situation) { s.policy.Deleted = WithOwner }), Leave, "", ready},
		"an object outlasts its group's deletion":        {given(deleted, func(s *situation) { s.policy.Deleted = WithParent }), Leave, "", waiting},
		"and then goes without a request":                {given(deleted, func(s *situation) { s.policy.Deleted, s.ContainerDeleted = WithParent, true }), Drop, "", ready},
		"ASO gets time to let go of it":                  {given(deleted, dropped(time.Second)), Leave, "", waiting},
		"but may not be there":                           {given(deleted, dropped(time.Minute)), Release, "", waiting},
		"a refused deletion is paced by our own clock":   {given(deleted, terminating, answer("ScopeLocked")), Leave, "", failed},
		"and called off if it is wanted again":           {given(terminating, answer("ScopeLocked")), CallOff, "", waiting},
	} {
		t.Run(name, func(t *testing.T) {
			action := test.given.next()
			report := map[Trouble]string{Gone: gone, NotOwned: notOwned, FailedInAzure: broken, NoTrouble: waiting}[action.Trouble]
			switch {
			case action.OldTags:
				report = oldTags
			case action.Ready():
				report = ready
			case action.Failure != nil:
				report = failed
			}
			if action.Verb != test.verb || action.Proof != test.proof || report != test.report {
				t.Errorf("got verb %d, proof %q and %s; want %d, %q and %s", action.Verb, action.Proof, report, test.verb, test.proof, test.report)
			}
		})
	}
}

func TestAValueThatAzureKeepsItsOwnWayIsWrittenForOnlyOnce(t *testing.T) {
	s := given(drifted, justRead)
	write := s.next()
	if write.Verb != Write || len(write.Drift) != 1 || write.Drift[0].Path != "size" {
		t.Fatalf("got %+v", write)
	}
	s = given(drifted, sent, followed, func(s *situation) { s.Record = write.Record })
	rested := s.next().Record
	if action := given(drifted, func(s *situation) { s.Record = rested }).next(); !action.Ready() {
		t.Errorf("got %+v", action)
	}
	if action := given(func(s *situation) { s.Record, s.azure = rested, document.With(s.azure, "size", int64(7)) }).next(); action.Verb != Read {
		t.Errorf("another value is drift, yet got %+v", action)
	}
}

func TestTheClustersTagNeverTakesTheLastFreePlace(t *testing.T) {
	for others, want := range map[int]bool{48: true, 49: false} {
		pairs := []string{ownerTag, "owned"}
		for i := range others {
			pairs = append(pairs, fmt.Sprint("theirs", i), "x")
		}
		s := given(edited, justRead, tagged(pairs...))
		tags := tagsOf(Edit(s.Observed, s.wanted, s.next()).Spec)
		if (tags[ClusterTag] != nil) != want || len(tags) != 50 {
			t.Errorf("beside %d other tags, the %d are %v", others, len(tags), tags)
		}
	}
}

func TestAParentIsReadAgainOnceItsOwnersDeletionBegins(t *testing.T) {
	s := given(justRead)
	for since, want := range map[time.Time]Parentage{{}: ParentOurs, now.Add(-time.Minute): ParentOurs, now: ParentOursOnce} {
		s.Evidence.LeavingSince = since
		if got := ParentageOf(s.Object, s.Record, s.Evidence, now); got != want {
			t.Errorf("deleted since %v: got %v, want %v", since, got, want)
		}
	}
}

func TestAChildIsGivenUpOnlyWhenItsParentsObjectStaysAway(t *testing.T) {
	parentless := func(since time.Time) change {
		return func(s *situation) { s.Evidence.Parentless, s.Record.ParentlessAt = true, since }
	}
	lately, long := now.Add(-time.Minute), now.Add(-parentReturnsWithin)
	for name, test := range map[string]struct {
		*situation
		verb      Verb
		ownership Ownership
		since     time.Time
	}{
		"it stays ours":                 {given(justRead, untagged, parent(ParentForeign), parentless(time.Time{})), Rest, Created, now},
		"but is not written":            {given(edited, justRead, untagged, parent(ParentForeign), parentless(lately)), Rest, Created, lately},
		"nor deleted, nor let go":       {given(deleted, justRead, untagged, parent(ParentForeign), parentless(lately)), Rest, Created, lately},
		"until the object is back":      {given(deleted, justRead, untagged, parent(ParentOurs), func(s *situation) { s.Record.ParentlessAt = lately }), Destroy, Created, time.Time{}},
		"or the time is up":             {given(deleted, justRead, untagged, parent(ParentForeign), parentless(long)), Release, Foreign, long},
		"what was never ours is judged": {given(unknown, untagged, parent(ParentForeign), parentless(time.Time{})), Rest, Foreign, time.Time{}},
	} {
		if got := test.next(); got.Verb != test.verb || got.Record.Ownership != test.ownership || !got.Record.ParentlessAt.Equal(test.since) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestANamesakesResourceProvesNoChild(t *testing.T) {
	for want, s := range map[Parentage]*situation{ParentForeign: given(unknown, legacy), ParentOurs: given(unknown, legacy, takenOver)} {
		if got := ParentageOf(s.Object, s.Record, s.Evidence, now); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestADoomedObjectGetsASOsFinalizerBackWithItsNextRead(t *testing.T) {
	for doing, want := range map[Intent]int{Pause: 0, Delete: 1} {
		s := given(intent(doing), func(s *situation) { s.Record.Doomed = true })
		edited := Edit(s.Observed, nil, s.next())
		if len(edited.Finalizers) != want || RecordOf(edited).Doomed != (want == 0) || edited.Writable() {
			t.Errorf("intent %d leaves %+v", doing, edited.ObjectMeta)
		}
	}
}

func TestFormat1(t *testing.T) {
	const written = `"hash":"h","fields":["osProfile","size","tags"],"tags":["ours"]`
	ourTags := document.Document{"tags": document.Document{"ours": "1"}}
	for name, test := range map[string]struct {
		kind, record string
		changes      []change
		want         Record
	}{
		"an open object": {"NatGateway", `"state":"created",` + written, []change{sent},
			Record{Ownership: Created, Made: true, Guest: true, Hash: "h", Wrote: document.Document{"size": int64(1), "osProfile": document.Document{"customData": bootstrapData}, "tags": ourTags["tags"]}}},
		"a sealed one": {"VirtualMachine", `"state":"sealed",` + written, nil,
			Record{Ownership: Created, Once: true, Made: true, Guest: true, Hash: "h", Wrote: ourTags}},
		"a VM in flight, whose bootstrap data stays out": {"VirtualMachine", `"state":"created",` + written, []change{sent, polling, func(s *situation) { s.Object.Status.ID = "" }},
			Record{Ownership: Created, Guest: true, Outcome: Sent, Hash: "h", Wrote: ourTags}},
		"a refused write":  {"VirtualMachineScaleSet", `"state":"adopted","keep":true,"problem":{"code":"x"}`, nil, Record{Ownership: Adopted, Made: true, Guest: true, Keep: true, Outcome: Refused, Wrote: document.Document{"tags": document.Document{}}}},
		"someone else's":   {"NatGateway", `"state":"foreign",` + written, nil, Record{Ownership: Foreign, Hash: "h"}},
		"about to be gone": {"NatGateway", `"state":"probing","leaving":true`, nil, Record{Ownership: Probing, Phase: Leaving}},
	} {
		obj := given(test.changes...).Object
		obj.Kind, obj.Annotations[RecordAnnotation], test.want.Format = test.kind, `{"format":1,`+test.record+`}`, 1
		obj.Spec = document.Document{"size": int64(1), "osProfile": document.Document{"customData": bootstrapData}, "tags": document.Document{"ours": "1", "theirs": "2"}}
		got := RecordOf(obj)
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		obj.Annotations[RecordAnnotation], test.want.Format = got.String(), Format
		if diff := cmp.Diff(test.want, RecordOf(obj)); diff != "" || !strings.Contains(got.String(), `"format":2`) {
			t.Errorf("%s, stored again: %s", name, diff)
		}
	}
}

func TestAValueIsReadAgainAfterWhatItsDeletionWaitedFor(t *testing.T) {
	disk := func(s *situation) { s.policy.ProvedBy, s.Evidence.Value = Value, true }
	waited := given(deleted, justRead, disk, waits, func(s *situation) { s.Evidence.Value = false }).next().Record
	// The VM has gone, and the last read still names it.
	action := given(deleted, disk, func(s *situation) { s.Record, s.Evidence.Value = waited, false }).next()
	if action.Verb != Read || action.Record.Lost {
		t.Errorf("got %+v", action)
	}
}

func TestWhatAPatchCannotReachIsReported(t *testing.T) {
	size := func(value int64) document.Leaves { return document.LeavesOf(document.Document{"size": value}) }
	patched := func(s *situation) { edited(s); s.wanted.Stated = size(2) }
	dropped := func(s *situation) {
		s.wanted.Object.Spec, s.Record.Wrote = document.Without(s.wanted.Object.Spec, "size"), document.Without(s.Record.Wrote, "size")
		s.Record.Stated = size(1)
	}
	for name, test := range map[string]struct {
		given        *situation
		lacks, keeps []string
	}{
		"what is written once lacks a new patch": {given(nic, patched), []string{"size"}, nil},
		"and so does what is borrowed":           {given(unknown, untagged, borrowing, patched), []string{"size"}, nil},
		"Azure keeps a value that was dropped":   {given(dropped), nil, []string{"size"}},
		"until someone changes it":               {given(dropped, drifted), nil, nil},
	} {
		if action := test.given.next(); !action.Ready() || !slices.Equal(action.Lacks, test.lacks) || !slices.Equal(action.Keeps, test.keeps) {
			t.Errorf("%s: got %+v", name, action)
		}
	}
}
