package cluster

import "strings"

const publicCloud = "AzurePublicCloud"

// azureCloud is one of Azure's separate clouds.
type azureCloud struct {
	dnsSuffix string
	// The public cloud leaves these empty, so that ASO's own settings apply.
	resourceManager, audience, authority string
}

var azureClouds = map[string]azureCloud{
	publicCloud: {dnsSuffix: "cloudapp.azure.com"},
	"AzureChinaCloud": {
		dnsSuffix:       "cloudapp.chinacloudapi.cn",
		resourceManager: "https://management.chinacloudapi.cn",
		audience:        "https://management.core.chinacloudapi.cn",
		authority:       "https://login.chinacloudapi.cn/",
	},
	"AzureUSGovernmentCloud": {
		dnsSuffix:       "cloudapp.usgovcloudapi.net",
		resourceManager: "https://management.usgovcloudapi.net",
		audience:        "https://management.core.usgovcloudapi.net",
		authority:       "https://login.microsoftonline.us/",
	},
	"AzureGermanCloud": {
		dnsSuffix:       "cloudapp.microsoftazure.de",
		resourceManager: "https://management.microsoftazure.de",
		audience:        "https://management.core.cloudapi.de",
		authority:       "https://login.microsoftonline.de/",
	},
}

// cloudName returns the key in azureClouds for a name in any letter case or as the Azure CLI has it.
// An unknown name is returned as it is.
func cloudName(name string) string {
	if name == "" || strings.EqualFold(name, "AzureCloud") {
		return publicCloud
	}
	for known := range azureClouds {
		if strings.EqualFold(name, known) || strings.EqualFold(name+"Cloud", known) {
			return known
		}
	}
	return name
}
