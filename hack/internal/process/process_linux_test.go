package process_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/process"
)

const parentLog = "PROCESS_TEST_PARENT_LOG"

// With parentLog set, the test binary is a parent that starts a child, prints its ID and waits to be killed.
func TestMain(m *testing.M) {
	log := os.Getenv(parentLog)
	if log == "" {
		m.Run()
		return
	}
	child := &process.Process{Path: "sleep", Args: []string{"600"}, LogPath: log}
	if err := child.Start(context.Background()); err != nil {
		panic(err)
	}
	fmt.Println(child.PID())
	time.Sleep(time.Minute)
}

func running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestChildDiesWithKilledParent(t *testing.T) {
	g := gomega.NewWithT(t)
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), parentLog+"="+filepath.Join(t.TempDir(), "log"))
	out, err := parent.StdoutPipe()
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect(parent.Start()).To(gomega.Succeed())
	var child int
	g.Expect(fmt.Fscan(out, &child)).To(gomega.Equal(1))
	g.Expect(running(child)).To(gomega.BeTrue())

	g.Expect(parent.Process.Kill()).To(gomega.Succeed())
	g.Expect(parent.Wait()).NotTo(gomega.Succeed())
	g.Eventually(running, time.Minute).WithArguments(child).Should(gomega.BeFalse())
}

func TestFailedStartQuotesTheLog(t *testing.T) {
	p := &process.Process{
		Name: "broken", Path: "sh", Args: []string{"-c", "echo unknown flag; exit 3"}, LogPath: filepath.Join(t.TempDir(), "log"),
		Checks: []process.Check{func(context.Context) error { return os.ErrNotExist }},
	}
	gomega.NewWithT(t).Expect(p.Start(t.Context())).To(gomega.MatchError(gomega.And(
		gomega.ContainSubstring("exit status 3"), gomega.ContainSubstring("unknown flag"))))
}
