package cluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

const maxLoadBalancerRules = 250

// cloudConfig is the Azure cloud provider's azure.json, less the rate limits of single clients.
type cloudConfig struct {
	Cloud                        string `json:"cloud"`
	TenantID                     string `json:"tenantId"`
	SubscriptionID               string `json:"subscriptionId"`
	ClientID                     string `json:"aadClientId,omitempty"`
	ClientSecret                 string `json:"aadClientSecret,omitempty"`
	ResourceGroup                string `json:"resourceGroup"`
	SecurityGroupName            string `json:"securityGroupName"`
	SecurityGroupResourceGroup   string `json:"securityGroupResourceGroup"`
	Location                     string `json:"location"`
	ExtendedLocationType         string `json:"extendedLocationType,omitempty"`
	ExtendedLocationName         string `json:"extendedLocationName,omitempty"`
	VMType                       string `json:"vmType"`
	VnetName                     string `json:"vnetName"`
	VnetResourceGroup            string `json:"vnetResourceGroup"`
	SubnetName                   string `json:"subnetName"`
	RouteTableName               string `json:"routeTableName"`
	RouteTableResourceGroup      string `json:"routeTableResourceGroup"`
	LoadBalancerSKU              string `json:"loadBalancerSku"`
	LoadBalancerName             string `json:"loadBalancerName"`
	MaximumLoadBalancerRuleCount int    `json:"maximumLoadBalancerRuleCount"`
	UseManagedIdentityExtension  bool   `json:"useManagedIdentityExtension"`
	UseInstanceMetadata          bool   `json:"useInstanceMetadata"`
	EnableVmssFlexNodes          bool   `json:"enableVmssFlexNodes,omitempty"`
	UserAssignedIdentityID       string `json:"userAssignedIdentityID,omitempty"`
	rateLimit
	backOff
}

type rateLimit struct {
	Enabled     bool    `json:"cloudProviderRateLimit,omitempty"`
	QPS         float64 `json:"cloudProviderRateLimitQPS,omitempty"`
	Bucket      int     `json:"cloudProviderRateLimitBucket,omitempty"`
	QPSWrite    float64 `json:"cloudProviderRateLimitQPSWrite,omitempty"`
	BucketWrite int     `json:"cloudProviderRateLimitBucketWrite,omitempty"`
}

type backOff struct {
	Retry    bool    `json:"cloudProviderBackoff,omitempty"`
	Retries  int     `json:"cloudProviderBackoffRetries,omitempty"`
	Exponent float64 `json:"cloudProviderBackoffExponent,omitempty"`
	Duration int     `json:"cloudProviderBackoffDuration,omitempty"`
	Jitter   float64 `json:"cloudProviderBackoffJitter,omitempty"`
}

// CloudConfig returns the data of the <name>-azure-json Secret for machines with the given identity.
// Machines that have none get the cluster's own client ID and secret.
func (c *Cluster) CloudConfig(cred Credential, identity infrav1.VMIdentity, userAssigned []infrav1.UserAssignedIdentity) (map[string][]byte, error) {
	config := c.baseCloudConfig()
	config.TenantID = strings.TrimSpace(cred.Identity.Spec.TenantID)
	switch identity {
	case infrav1.VMIdentityUserAssigned:
		if len(userAssigned) == 0 {
			return nil, errors.New("identity is UserAssigned but userAssignedIdentities is empty; list an identity")
		}
		config.UseManagedIdentityExtension = true
		config.UserAssignedIdentityID = "/" + strings.TrimLeft(strings.TrimPrefix(userAssigned[0].ProviderID, "azure:"), "/")
	case infrav1.VMIdentitySystemAssigned:
		config.UseManagedIdentityExtension = true
	default:
		config.ClientID = strings.TrimSpace(cred.Identity.Spec.ClientID)
		if kind := cred.Identity.Spec.Type; kind == infrav1.ServicePrincipal || kind == infrav1.ManualServicePrincipal {
			secret, err := cred.clientSecret()
			if err != nil {
				return nil, err
			}
			config.ClientSecret = string(secret)
		}
	}

	text, err := config.encode(c.spec.CloudProviderConfigOverrides)
	if err != nil {
		return nil, fmt.Errorf("spec.cloudProviderConfigOverrides cannot be written as JSON: %w", err)
	}
	return map[string][]byte{
		"azure.json":               text,
		"control-plane-azure.json": bytes.Clone(text),
		"worker-node-azure.json":   bytes.Clone(text),
	}, nil
}

func (c *Cluster) baseCloudConfig() cloudConfig {
	vnet, nodes := c.spec.NetworkSpec.Vnet, c.nodeSubnet()
	config := cloudConfig{
		Cloud:                        c.spec.AzureEnvironment,
		SubscriptionID:               c.spec.SubscriptionID,
		ResourceGroup:                c.spec.ResourceGroup,
		Location:                     c.spec.Location,
		VnetName:                     vnet.Name,
		VnetResourceGroup:            vnet.ResourceGroup,
		SubnetName:                   nodes.Name,
		SecurityGroupName:            nodes.SecurityGroup.Name,
		SecurityGroupResourceGroup:   vnet.ResourceGroup,
		RouteTableName:               nodes.RouteTable.Name,
		RouteTableResourceGroup:      vnet.ResourceGroup,
		VMType:                       "vmss",
		LoadBalancerSKU:              standardSKU,
		MaximumLoadBalancerRuleCount: maxLoadBalancerRules,
		UseInstanceMetadata:          true,
		EnableVmssFlexNodes:          c.opts.MachinePool,
	}
	if lb := c.spec.NetworkSpec.NodeOutboundLB; lb != nil {
		config.LoadBalancerName = lb.Name
	}
	if location := c.spec.ExtendedLocation; location != nil {
		config.ExtendedLocationType, config.ExtendedLocationName = location.Type, location.Name
	}
	return config
}

// encode applies the overrides. The default rate limit and the back-off go at the top level; other limits under their names.
func (config cloudConfig) encode(overrides *infrav1.CloudProviderConfigOverrides) ([]byte, error) {
	const indent = "    "
	if overrides == nil {
		return json.MarshalIndent(config, "", indent)
	}
	b := overrides.BackOffs
	config.backOff = backOff{
		Retry: b.CloudProviderBackoff, Retries: b.CloudProviderBackoffRetries, Duration: b.CloudProviderBackoffDuration,
		Exponent: aso.Float(b.CloudProviderBackoffExponent), Jitter: aso.Float(b.CloudProviderBackoffJitter),
	}
	limits := map[string]rateLimit{}
	for _, limit := range overrides.RateLimits {
		l := limit.Config
		limits[limit.Name] = rateLimit{
			Enabled: l.CloudProviderRateLimit, Bucket: l.CloudProviderRateLimitBucket, BucketWrite: l.CloudProviderRateLimitBucketWrite,
			QPS: aso.Float(l.CloudProviderRateLimitQPS), QPSWrite: aso.Float(l.CloudProviderRateLimitQPSWrite),
		}
	}
	config.rateLimit = limits["defaultRateLimit"]
	delete(limits, "defaultRateLimit")

	fields := map[string]json.RawMessage{}
	if err := errors.Join(convertJSON(config, &fields), convertJSON(limits, &fields)); err != nil {
		return nil, err
	}
	return json.MarshalIndent(fields, "", indent)
}
