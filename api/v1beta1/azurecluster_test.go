package v1beta1_test

import (
	"encoding/json"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

func TestFailureDomainsAreAlwaysWrittenAsAList(t *testing.T) {
	const list = `{"ready":false,"failureDomains":[{"name":"1","controlPlane":true},{"name":"2","controlPlane":false,"attributes":{"a":"b"}}]}`
	for _, tc := range []struct {
		stored, want string
		wasMap       bool
	}{
		{`{"failureDomains":{"2":{"attributes":{"a":"b"}},"1":{"controlPlane":true}}}`, list, true},
		{list, list, false},
		{`{"failureDomains":{}}`, `{"ready":false}`, true},
		{`{"failureDomains":null}`, `{"ready":false}`, false},
	} {
		var status infrav1.AzureClusterStatus
		if err := json.Unmarshal([]byte(tc.stored), &status); err != nil {
			t.Fatal(err)
		}
		got, err := json.Marshal(status.DeepCopy())
		if err != nil || string(got) != tc.want || status.FailureDomains.WasMap != tc.wasMap {
			t.Errorf("%s: got %s, WasMap %t, error %v", tc.stored, got, status.FailureDomains.WasMap, err)
		}
	}
}

func TestAllowedNamespaces(t *testing.T) {
	team := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team", Labels: map[string]string{"tier": "gold"}}}
	for allowed, want := range map[string]bool{
		`null`:                                   false,
		`{}`:                                     true,
		`{list: null}`:                           true,
		`{list: []}`:                             false,
		`{list: [other]}`:                        false,
		`{list: [other, team]}`:                  true,
		`{selector: {}}`:                         false,
		`{selector: {matchLabels: {tier: tin}}}`: false,
		`{list: [other], selector: {matchLabels: {tier: gold}}}`:          true,
		`{selector: {matchExpressions: [{key: tier, operator: Exists}]}}`: true,
	} {
		identity := &infrav1.AzureClusterIdentity{}
		if err := yaml.UnmarshalStrict([]byte("{metadata: {namespace: team}, spec: {allowedNamespaces: "+allowed+"}}"), identity); err != nil {
			t.Fatal(err)
		}
		// Writing the object back, as adding a finalizer does, must not widen it.
		written, err := json.Marshal(identity.DeepCopy())
		if err != nil {
			t.Fatal(err)
		}
		var stored infrav1.AzureClusterIdentity
		if err := json.Unmarshal(written, &stored); err != nil {
			t.Fatal(err)
		}
		if got, err := stored.Allows(team); got != want || err != nil {
			t.Errorf("%s: got %t, %v; want %t", allowed, got, err, want)
		}
	}

	broken := &infrav1.AzureClusterIdentity{Spec: infrav1.AzureClusterIdentitySpec{AllowedNamespaces: &infrav1.AllowedNamespaces{
		Selector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "tier", Operator: "Near"}}},
	}}}
	if got, err := broken.Allows(team); got || err == nil {
		t.Errorf("a selector that cannot be read: got %t, %v", got, err)
	}
}
