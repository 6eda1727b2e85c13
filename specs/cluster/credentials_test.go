package cluster_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

func TestASOSecretData(t *testing.T) {
	type data = map[string]string
	for _, tc := range []struct {
		cluster, identity string
		secret, want      data
		wantErr           string
	}{
		{identity: `type: ServicePrincipal`, secret: data{"clientSecret": "s3cret\r\n"}, want: data{"AZURE_CLIENT_SECRET": "s3cret"}},
		{identity: `type: ManualServicePrincipal`, secret: data{"clientSecret": "s3cret"}, want: data{"AZURE_CLIENT_SECRET": "s3cret"}},
		{identity: `type: ServicePrincipal`, secret: data{"password": "s3cret"}, wantErr: `Secret default/sp has nothing under the key "clientSecret"`},
		{identity: `type: ServicePrincipal, clientSecret: {name: ""}`, wantErr: "spec.clientSecret.name"},
		{
			identity: `type: ServicePrincipalCertificate`, secret: data{"certificate": "pfx\n", "password": "pw\n"},
			want: data{"AZURE_CLIENT_CERTIFICATE": "pfx\n", "AZURE_CLIENT_CERTIFICATE_PASSWORD": "pw"},
		},
		{
			identity: `type: ServicePrincipalCertificate`, secret: data{"clientSecret": "pem"},
			want: data{"AZURE_CLIENT_CERTIFICATE": "pem", "AZURE_CLIENT_CERTIFICATE_PASSWORD": ""},
		},
		{identity: `type: ServicePrincipalCertificate, certPath: /cert`, wantErr: "spec.certPath"},
		{identity: `type: UserAssignedMSI`, secret: data{"clientSecret": "stale"}, want: data{"AUTH_MODE": "podidentity"}},
		{identity: `type: UserAssignedIdentityCredential, userAssignedIdentityCredentialsPath: /c`, want: data{"AZURE_USER_ASSIGNED_IDENTITY_CREDENTIALS": "/c"}},
		{identity: `type: UserAssignedIdentityCredential`, wantErr: "spec.userAssignedIdentityCredentialsPath"},
		{cluster: `azureEnvironment: AzureUSGovernmentCloud`, identity: `type: WorkloadIdentity`, want: data{
			"AUTH_MODE":                       "workloadidentity",
			"AZURE_RESOURCE_MANAGER_ENDPOINT": "https://management.usgovcloudapi.net",
			"AZURE_RESOURCE_MANAGER_AUDIENCE": "https://management.core.usgovcloudapi.net",
			"AZURE_AUTHORITY_HOST":            "https://login.microsoftonline.us/",
		}},
	} {
		t.Run(tc.identity, func(t *testing.T) {
			cred := cluster.Credential{Identity: servicePrincipal().Identity, Secret: map[string][]byte{}}
			if err := yaml.UnmarshalStrict([]byte("{"+tc.identity+"}"), &cred.Identity.Spec); err != nil {
				t.Fatal(err)
			}
			for key, value := range tc.secret {
				cred.Secret[key] = []byte(value)
			}
			secret, err := reconcileCluster(t, demoAzureCluster(t, tc.cluster), specs.Options{}, ownedVnet).ASOSecretData(cred, "")
			if tc.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), tc.wantErr) || strings.Contains(err.Error(), "s3cret") {
					t.Errorf("got error %v", err)
				}
				return
			}
			got := data{}
			for key, value := range secret {
				got[key] = string(value)
			}
			tc.want["AZURE_SUBSCRIPTION_ID"], tc.want["AZURE_TENANT_ID"], tc.want["AZURE_CLIENT_ID"] = zeroGUID, "tenant", "client"
			if diff := cmp.Diff(tc.want, got); diff != "" || err != nil {
				t.Errorf("%s (error: %v)", diff, err)
			}
		})
	}
}

func TestCloudConfig(t *testing.T) {
	const identityID = demoGroupID + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/nodes"
	for name, tc := range map[string]struct {
		spec     string
		identity infrav1.VMIdentity
		want     map[string]any
	}{
		"no identity": {want: map[string]any{
			"aadClientId": "client", "aadClientSecret": "s3cret", "useManagedIdentityExtension": false,
			"subnetName": "demo-node-subnet", "routeTableName": "demo-node-routetable", "loadBalancerName": "", "enableVmssFlexNodes": nil,
		}},
		"system identity": {identity: infrav1.VMIdentitySystemAssigned, want: map[string]any{
			"aadClientId": nil, "aadClientSecret": nil, "useManagedIdentityExtension": true, "userAssignedIdentityID": nil,
		}},
		"user identity": {identity: infrav1.VMIdentityUserAssigned, want: map[string]any{"aadClientSecret": nil, "userAssignedIdentityID": identityID}},
		"network": {
			spec: `extendedLocation: {name: la, type: EdgeZone}, networkSpec: {vnet: {resourceGroup: net}, nodeOutboundLB: {name: out}}`,
			want: map[string]any{"extendedLocationName": "la", "resourceGroup": "demo", "securityGroupResourceGroup": "net", "loadBalancerName": "out"},
		},
		"overrides": {
			spec: `cloudProviderConfigOverrides: {backOffs: {cloudProviderBackoffJitter: 1200m}, rateLimits: [
				{name: defaultRateLimit, config: {cloudProviderRateLimitBucket: 5}}, {name: diskRateLimit, config: {cloudProviderRateLimit: true, cloudProviderRateLimitQPS: "0.3"}}]}`,
			want: map[string]any{
				"cloudProviderBackoffJitter": 1.2, "cloudProviderBackoff": nil, "cloudProviderRateLimitBucket": 5.0, "defaultRateLimit": nil, "vmType": "vmss",
				"diskRateLimit": map[string]any{"cloudProviderRateLimit": true, "cloudProviderRateLimitQPS": 0.3},
			},
		},
	} {
		c := reconcileCluster(t, demoAzureCluster(t, tc.spec), specs.Options{EdgeZone: true}, ownedVnet)
		config := azureJSON(t, c, tc.identity, infrav1.UserAssignedIdentity{ProviderID: "azure://" + identityID})
		for key, want := range tc.want {
			if !cmp.Equal(config[key], want) {
				t.Errorf("%s: %s is %v, want %v", name, key, config[key], want)
			}
		}
	}
}
