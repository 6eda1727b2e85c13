package state

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

func TestWhatAnAmendmentSends(t *testing.T) {
	reference := document.Document{"reference": document.Document{"armId": "/the/nic"}}
	inAzure := func(s *situation) {
		s.azure = document.Merge(s.azure, nil, document.Document{"location": "eastus", "size": int64(9), "theirs": "x"})
		s.Object.Spec = document.With(s.Object.Spec, "nic", reference)
		s.Record.Wrote = document.Document{"tags": document.Document{ownerTag: "owned", "dropped": "1"}}
	}
	theirTags := tagged(ownerTag, "owned", ClusterTag, "us", "dropped", "1", "policy", "1")
	tags := document.Document{ownerTag: "owned", ClusterTag: "us", "team": "a", "policy": "1"}
	for name, test := range map[string]struct {
		kind change
		want document.Document
		uses []string
	}{
		"a VM gets only its tags":     {vm, document.Document{"location": "eastus", "tags": tags}, []string{"/the/nic"}},
		"a NIC gets what Azure shows": {nic, document.Document{"location": "eastus", "size": int64(9), "theirs": "x", "tags": tags}, nil},
	} {
		s := given(test.kind, theirTags, inAzure, retagged, liveTags, justRead)
		action := s.next()
		edited := Edit(s.Observed, s.wanted, action)
		if diff := cmp.Diff(test.want, edited.Spec); diff != "" || !slices.Equal(action.Record.Uses, test.uses) || !WrittenForGood(edited, action.Record) {
			t.Errorf("%s: %s%+v", name, diff, action.Record)
		}
	}
}

func TestAPublicIPKeepsItsZonesAndASubnetItsPolicy(t *testing.T) {
	zonal := func(s *situation) {
		s.Object.Kind, s.wanted.Object.Spec = "PublicIPAddress", document.With(s.wanted.Object.Spec, "zones", []any{"1", "2"})
	}
	if action := given(zonal, justRead).next(); action.Verb != Rest {
		t.Errorf("an IP from before its region had zones: got %+v", action)
	}
	s := given(zonal, edited, justRead)
	if spec := Edit(s.Observed, s.wanted, s.next()).Spec; spec["zones"] != nil || spec["size"] != int64(2) {
		t.Errorf("an edit of it sends %v", spec)
	}

	const policy = "privateLinkServiceNetworkPolicies"
	s = given(justRead, func(s *situation) {
		s.Object.Kind, s.wanted.Object.Spec = "VirtualNetworksSubnet", document.With(s.wanted.Object.Spec, policy, "Disabled")
	})
	if action := s.next(); action.Verb != Write || action.Record.Wrote[policy] != nil {
		t.Errorf("a later write would take the policy back: %+v", action)
	}
}
