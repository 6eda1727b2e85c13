// Package specs turns this provider's API objects into Azure Service Operator
// (ASO) objects. It holds the defaults, names and tags, and the admission rules
// that depend on them. It is pure: it has no client, clock or randomness.
//
// Each subject has a subpackage; this one holds what they and their callers share.
//
// A constructor such as cluster.New works out the effective values and reports
// every fault. Its builder methods then cannot fail. Each returns fresh objects
// that carry their Azure ID and name their owner and references by Azure ID.
package specs

import "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"

// Options are the manager's settings that affect what is built.
type Options struct {
	// These are the feature gates of the same names.
	APIServerILB, EdgeZone, LiveTags, MachinePool bool
	// NoPoolRollouts keeps the instances of a pool whose model changes.
	NoPoolRollouts bool
	// SubscriptionID serves an AzureCluster that names no subscription.
	SubscriptionID string
	// Catalog knows sizes and regions. Nil means the built-in rules.
	Catalog *catalog.Catalog
}
