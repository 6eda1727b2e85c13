package v1beta1

// Tags are Azure resource tags. Azure allows 50 on a resource, the provider's own included.
// +kubebuilder:validation:MaxProperties=50
type Tags map[string]string

// Initialization reports the first provisioning of an object to Cluster API.
type Initialization struct {
	// Provisioned turns true once the infrastructure is first ready, and stays true.
	Provisioned *bool `json:"provisioned,omitempty"`
	// ControlPlaneInitialized turns true once a control plane's API server is first ready, and stays true. No other kind has it.
	ControlPlaneInitialized *bool `json:"controlPlaneInitialized,omitempty"`
}
