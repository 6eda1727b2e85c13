package install

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// shell runs scripts in the test's folder, with its programs on PATH. $REPO is the checkout.
type shell struct {
	*WithT
	t         *testing.T
	repo, dir string
	env       []string
}

func newShell(t *testing.T) *shell {
	if !*enabled {
		t.Skip("run it with make install-test")
	}
	repo, err := stack.RepoRoot()
	s := shell{repo: repo, dir: filepath.Join(repo, ".stack", "install")}.within(t)
	s.Expect(err).NotTo(HaveOccurred())
	s.env = append(os.Environ(), "REPO="+repo, "PATH="+s.path("bin")+":"+os.Getenv("PATH"))
	return s
}

// within returns the same shell for another test.
func (s shell) within(t *testing.T) *shell {
	s.t, s.WithT = t, NewWithT(t)
	s.SetDefaultEventuallyTimeout(3 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(time.Second)
	return &s
}

func (s *shell) path(elements ...string) string {
	return filepath.Join(s.dir, filepath.Join(elements...))
}

func (s *shell) command(script string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), "bash", append([]string{"-euo", "pipefail", "-c", script, "script"}, args...)...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// try returns all that a script prints, whether or not it fails. args are its $1 and so on.
func (s *shell) try(script string, args ...string) (string, error) {
	output, err := s.command(script, args...).CombinedOutput()
	return string(output), err
}

// run returns the standard output of a script that must succeed.
func (s *shell) run(script string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.command(script, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	s.Expect(err).NotTo(HaveOccurred(), "%s\n%s\n%s%s", script, args, output, &stderr)
	return strings.TrimSpace(string(output))
}

// await runs a script until it succeeds.
func (s *shell) await(script string, args ...string) {
	s.t.Helper()
	var output string
	s.Eventually(func() (err error) {
		output, err = s.try(script, args...)
		return err
	}).Should(Succeed(), func() string { return script + "\n" + output })
}

func (s *shell) write(name, content string) {
	s.t.Helper()
	s.Expect(os.MkdirAll(filepath.Dir(s.path(name)), 0o755)).To(Succeed())
	s.Expect(os.WriteFile(s.path(name), []byte(content), 0o644)).To(Succeed())
}

// blocks returns the code blocks in a language that stand under a heading of a page, up to the next heading.
func (s *shell) blocks(page, heading, language string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.repo, "docs", page))
	s.Expect(err).NotTo(HaveOccurred())
	_, section, _ := strings.Cut(string(text), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	var code string
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(section, -1) {
		code += block[1]
	}
	s.Expect(code).NotTo(BeEmpty(), "docs/%s has no %s block under %q", page, language, heading)
	return code
}

// follow runs the commands under a heading of docs/install.md, for a version of the provider.
func (s *shell) follow(heading, version string) string {
	s.t.Helper()
	return s.run("VERSION=$1\n"+s.blocks("install.md", heading, "sh"), version)
}
