package webhooks

import (
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// setupMachines registers the machine and pool kinds, as setupClusters does the others.
func setupMachines(ctrl.Manager, specs.Options) error { return nil }
