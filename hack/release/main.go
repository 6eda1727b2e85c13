// Command release writes what a release consists of. Run it from the repository's root, as make release does.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

const (
	module = "github.com/clusterapiprovideraso/cluster-api-provider-aso"
	// baseImage is what config/manager names.
	baseImage = "ghcr.io/clusterapiprovideraso/cluster-api-provider-aso"
)

type release struct{ version, image, dir string }

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var r release
	flag.StringVar(&r.version, "version", "", "The version, such as v0.1.0.")
	flag.StringVar(&r.image, "image", baseImage, "The image's name, without a tag.")
	flag.StringVar(&r.dir, "dir", "dist", "The folder to write to.")
	flag.Parse()
	if parsed, err := version.ParseSemantic(r.version); err != nil || r.version != "v"+parsed.String() || parsed.BuildMetadata() != "" {
		return fmt.Errorf("the version %q must look like v0.1.0 or v0.1.0-rc.1", r.version)
	}
	switch flag.Arg(0) {
	case "manifests":
		return r.writeManifests(ctx)
	case "image":
		return r.writeImage(ctx)
	}
	return errors.New("name what to write: manifests or image")
}

func (r release) writeImage(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	programs := map[string][]byte{}
	for _, architecture := range []string{"amd64", "arm64"} {
		fmt.Printf("Building the manager for linux/%s. The first build takes several minutes.\n", architecture)
		path := filepath.Join(scratch, architecture)
		// -gcflags overrides the Makefile's, which trade the program's speed for the compiler's.
		build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-gcflags=all=-dwarf=false", "-o", path,
			"-ldflags", "-s -w -X "+module+"/internal/version.release="+r.version, "./cmd/manager")
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+architecture)
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, strings.TrimSpace(string(output)))
		}
		if programs[architecture], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	archive, err := imageArchive(r.version, programs)
	if err != nil {
		return err
	}
	return write(filepath.Join(r.dir, "manager-"+r.version+".oci.tar"), archive)
}

func write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644)
}
