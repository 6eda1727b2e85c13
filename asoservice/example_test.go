package asoservice_test

import (
	"fmt"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// A whole operator built on the package is in examples/operator.
func ExampleResult_Condition() {
	result := asoservice.Waiting("subnet a: creating").And(asoservice.Stalled("QuotaExceeded", "subnet b: too many subnets"))
	condition := result.Condition("SubnetsReady")
	fmt.Println(condition.Status, condition.Reason)
	fmt.Println(condition.Message)
	// Output:
	// False QuotaExceeded
	// subnet b: too many subnets
	// subnet a: creating
}
