package e2e

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/test/manual"
)

// TestManual gives each page a terminal of its own, on one stack.
func TestManual(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	root, err := filepath.Abs("../..")
	g.Expect(err).NotTo(HaveOccurred())
	pages, err := manual.Pages(root)
	g.Expect(err).NotTo(HaveOccurred())
	stackDir := makeUp(t, root)

	for _, page := range pages {
		name := filepath.Base(page.Path)
		if len(page.Steps) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, dir := NewWithT(t), t.TempDir()
			g.Expect(os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples")))).To(Succeed())
			g.Expect(os.Mkdir(filepath.Join(dir, ".stack"), 0o700)).To(Succeed())
			g.Expect(os.Symlink(stackDir, filepath.Join(dir, ".stack", "up"))).To(Succeed())
			shell := manual.Shell{Dir: dir, Profile: "source .stack/up/env", Patience: 2 * patience, Log: t.Logf}
			if err := shell.Run(t.Context(), page); err != nil {
				t.Error(err)
			}
		})
	}
}

// makeUp runs what `make up` does, in a folder of its own so that a developer's stack may go on running.
func makeUp(t *testing.T, root string) (dir string) {
	g, program := NewWithT(t), filepath.Join(root, "bin", "local")
	output, err := exec.Command("go", "build", "-o", program, filepath.Join(root, "hack", "local")).CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)

	dir = filepath.Join(cmp.Or(os.Getenv("CAPASO_LOGS"), t.TempDir()), "the manual's stack") // The name tests the quoting.
	dir, err = filepath.Abs(dir)
	g.Expect(err).NotTo(HaveOccurred())
	up := exec.Command(program, "up", dir)
	up.Stderr, up.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	progress, err := up.StdoutPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(up.Start()).To(Succeed())
	t.Cleanup(func() {
		g.Expect(up.Process.Signal(os.Interrupt)).To(Succeed())
		g.Expect(up.Wait()).To(Succeed())
	})
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if t.Log(lines.Text()); strings.Contains(lines.Text(), "Use it from another terminal") {
			g.Expect(up.Process.Signal(syscall.SIGPIPE)).To(Succeed()) // As when a client hangs up. The stack has to outlive it.
			return dir
		}
	}
	t.Fatal("the stack did not start")
	return ""
}
