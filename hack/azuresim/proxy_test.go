package azuresim

import (
	"context"
	"fmt"
	"go/build"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// signIn gets a token with the library that ASO uses: by secret, or by assertion if secret is empty.
func (c *client) signIn(authority cloud.Configuration, secret string) error {
	options := azcore.ClientOptions{Cloud: authority, Transport: c.http}
	var credential azcore.TokenCredential
	var err error
	if secret == "" {
		credential, err = azidentity.NewClientAssertionCredential("tenant", "app",
			func(context.Context) (string, error) { return "assertion", nil },
			&azidentity.ClientAssertionCredentialOptions{ClientOptions: options})
	} else {
		credential, err = azidentity.NewClientSecretCredential("tenant", "app", secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	}
	must(c.t, err)
	token, err := credential.GetToken(c.t.Context(), policy.TokenRequestOptions{Scopes: []string{"https://management.core.windows.net/.default"}})
	c.token = token.Token
	return err
}

func TestClouds(t *testing.T) {
	clouds := map[string]cloud.Configuration{
		"management.azure.com":         cloud.AzurePublic,
		"management.chinacloudapi.cn":  cloud.AzureChina,
		"management.usgovcloudapi.net": cloud.AzureGovernment,
	}
	c := newCluster(t)
	for home, authority := range clouds {
		for _, secret := range []string{"secret", ""} {
			must(t, c.signIn(authority, secret))
			for host := range clouds {
				answer := c.send(http.MethodGet, "https://"+host+group+"?api-version=2020-06-01", nil)
				expect(t, "a token for "+home+" works on "+host, answer.status == http.StatusOK, host == home)
			}
		}
	}
	expect(t, "refused hosts", len(c.Refused()), 0)
}

func TestClientSecret(t *testing.T) {
	c := newCluster(t)
	c.SetClientSecret("app", "rotated")
	expect(t, "earlier token", c.send(http.MethodGet, group, nil).code(), "InvalidAuthenticationToken")
	err := c.signIn(cloud.AzurePublic, "secret")
	expect(t, "old secret gets AADSTS7000215", err != nil && strings.Contains(err.Error(), "AADSTS7000215"), true)
	expect(t, "no token", c.send(http.MethodGet, group, nil).status, http.StatusUnauthorized)
	must(t, c.signIn(cloud.AzurePublic, "rotated"))
	c.get(group)
}

func TestRoutes(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNoContent)
	}))
	defer server.Close()
	c := newClient(t)
	transport := c.http.Transport.(*http.Transport).Clone()
	transport.TLSClientConfig.RootCAs.AddCert(server.Certificate())
	transport.TLSClientConfig.ServerName, transport.DisableKeepAlives = "127.0.0.1", true
	c.http.Transport = transport

	must(t, c.Route("api.cluster.test:6443", server.Listener.Addr().String()))
	expect(t, "routed request", c.send(http.MethodGet, "https://api.cluster.test:6443/", nil).status, http.StatusNoContent)

	c.Unroute("api.cluster.test:6443")
	for _, address := range []string{"https://api.cluster.test:6443/", server.URL} {
		_, err := c.try(http.MethodGet, address, nil)
		expect(t, address+" is refused", err != nil, true)
	}
	expect(t, "refused hosts", fmt.Sprint(c.Refused()), fmt.Sprint([]string{"api.cluster.test:6443", server.Listener.Addr().String()}))

	// Route only parses its target.
	for _, target := range []string{"192.0.2.1:443", "api.cluster.test:443"} {
		expect(t, target+" is refused as a target", c.Route("api.cluster.test:6443", target) != nil, true)
	}
}

// The simulator must share no code, and so no mistake, with what it tests.
func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	simulator, err := build.ImportDir(".", 0)
	must(t, err)
	for _, imported := range simulator.Imports {
		if root, _, _ := strings.Cut(imported, "/"); strings.Contains(root, ".") {
			t.Errorf("the simulator imports %s", imported)
		}
	}
}
