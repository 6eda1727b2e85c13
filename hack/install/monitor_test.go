package install

import (
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/bench/measure"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

type secretKey struct{ Name, Key string }

// serviceMonitor has the fields that say how to scrape.
type serviceMonitor struct {
	Spec struct {
		Selector  struct{ MatchLabels labels.Set }
		Endpoints []struct {
			Port, Scheme  string
			Authorization struct{ Credentials secretKey }
			TLSConfig     struct {
				ServerName string
				CA         struct{ Secret secretKey }
			}
		}
	}
}

// scrapeAsTheMonitorSays installs what the release's monitor needs, and then plays Prometheus.
func (n *node) scrapeAsTheMonitorSays() {
	file, err := os.ReadFile(n.path("repository", "infrastructure-aso", thisVersion, "service-monitor.yaml"))
	n.Expect(err).NotTo(HaveOccurred())
	objects, err := stack.Decode(file)
	n.Expect(err).NotTo(HaveOccurred())
	var monitor serviceMonitor
	for _, obj := range objects {
		if obj.GetKind() == "ServiceMonitor" {
			n.Expect(yaml.Unmarshal([]byte(n.json(obj)), &monitor)).To(Succeed())
		} else {
			n.run(`kubectl apply --filename - <<< "$1"`, n.json(obj))
		}
	}
	n.Expect(monitor.Spec.Endpoints).To(HaveLen(1))
	endpoint := monitor.Spec.Endpoints[0]

	ip, port, _ := strings.Cut(n.run(`kubectl --namespace capaso-system get services -l "$1" \
		-o "jsonpath={.items[0].spec.clusterIP} {.items[0].spec.ports[?(@.name=='$2')].port}"`, monitor.Spec.Selector.MatchLabels.String(), endpoint.Port), " ")
	target := url.URL{Scheme: endpoint.Scheme, Host: net.JoinHostPort(ip, port), Path: "/metrics"}
	trust := rest.TLSClientConfig{ServerName: endpoint.TLSConfig.ServerName, CAData: n.secret(endpoint.TLSConfig.CA.Secret)}
	scrape := func(token string) (string, error) {
		client, err := rest.HTTPClientFor(&rest.Config{BearerToken: token, TLSClientConfig: trust, Proxy: http.ProxyURL(nil)})
		n.Expect(err).NotTo(HaveOccurred())
		page, err := measure.Fetch(n.t.Context(), client, target.String())
		return string(page), err
	}
	n.Eventually(scrape).WithArguments(string(n.secret(endpoint.Authorization.Credentials))).Should(ContainSubstring(`capaso_azure_resources{kind="VirtualMachine"`))
	n.Expect(scrape(n.run("kubectl create token default"))).Error().To(MatchError(ContainSubstring("403")), "an account without the role reads nothing")
}

// secret waits for a value of a Secret in the manager's namespace.
func (n *node) secret(ref secretKey) []byte {
	var encoded string
	n.Eventually(func() string {
		encoded = n.run(`kubectl --namespace capaso-system get secret "$1" -o "jsonpath={.data.${2//./\\.}}"`, ref.Name, ref.Key)
		return encoded
	}).ShouldNot(BeEmpty())
	value, err := base64.StdEncoding.DecodeString(encoded)
	n.Expect(err).NotTo(HaveOccurred())
	return value
}
