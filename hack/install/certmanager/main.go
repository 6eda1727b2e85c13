// Command certmanager links cert-manager's own webhook, CA injector and controllers for self-signed certificates.
// cert-manager's commands are modules that the Go module proxy does not serve. The first argument picks the part,
// and the rest are those of cert-manager's Helm chart.
package main

import (
	"context"
	"fmt"
	"os"

	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
)

func main() {
	ctrl.SetLogger(klog.Background())
	parts := map[string]func(context.Context) error{"controller": runControllers, "cainjector": runInjector, "webhook": runWebhook}
	if len(os.Args) < 2 || parts[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "certmanager: the first argument must be controller, cainjector or webhook")
		os.Exit(2)
	}
	if err := parts[os.Args[1]](ctrl.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "certmanager:", err)
		os.Exit(1)
	}
}
