package resources

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

func TestAnEntryOrItsOwnerMayLetSettingsBeOverwritten(t *testing.T) {
	for name, test := range map[string]struct {
		byEntry bool
		byOwner string
		want    bool
	}{
		"neither":      {false, "", false},
		"the entry":    {true, "", true},
		"the owner":    {false, infrav1.OverwriteSettings, true},
		"another word": {false, "yes", false},
	} {
		owner := &infrav1.AzureMachine{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{infrav1.UnreadableSettingsAnnotation: test.byOwner}}}
		if got := withConsent(asoservice.Entry{Overwrite: test.byEntry}, owner).Overwrite; got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
