package owner

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	utilcache "k8s.io/apimachinery/pkg/util/cache"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
)

func TestAnOwnerLooksAgainAtWhatSendsNoEvent(t *testing.T) {
	readsSecret := map[extra.Source]string{{Kind: "Secret", Name: "password"}: "1"}
	stalled := asoservice.ResultOf(asoservice.Problemf("QuotaExceeded", "no cores are left"))
	for name, c := range map[string]struct {
		versions map[extra.Source]string
		result   asoservice.Result
		want     time.Duration
	}{
		"at rest":                        {want: 0},
		"an entry reads a Secret":        {versions: readsSecret, want: 10 * time.Minute},
		"it does, and a retry is sooner": {versions: readsSecret, result: asoservice.Result{RetryAfter: time.Second}, want: time.Second},
		"it does, and a retry is later":  {versions: readsSecret, result: asoservice.Result{RetryAfter: time.Hour}, want: 10 * time.Minute},
		"stalled":                        {result: stalled, want: 10 * time.Second},
	} {
		s := &Session{Env: &Env{stalled: utilcache.NewExpiring()}, Object: &infrav1.AzureCluster{}, versions: c.versions}
		NewWithT(t).Expect(s.nextLook(c.result)).To(Equal(c.want), name)
	}
}
