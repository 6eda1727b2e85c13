package e2e

import (
	"cmp"
	"path/filepath"
	"slices"
	"testing"
)

// TestAlone's parts count all that a manager does, or change how it runs, so each has the stack to itself.
func TestAlone(t *testing.T) {
	t.Parallel()
	alone.join(t)
	t.Run("NoNeedlessWork", testNoNeedlessWork)
	t.Run("SplitByNamespace", testSplitByNamespace)
	t.Run("SplitByWatchFilter", testSplitByWatchFilter)
	t.Run("AClusterChangesHands", testAClusterChangesHands)
	t.Run("Settings", testSettings)
	t.Run("RenewedCertificateFile", testRenewedCertificateFile)
	t.Run("LiveTags", testLiveTags)
	t.Run("SelfTest", testSelfTest)
	t.Run("BesideCAPZ", testBesideCAPZ)
	t.Run("StoredClusters", testStoredClusters)
	t.Run("Move", testMove)
	t.Run("Canary", testCanary)
	t.Run("TheCheckerCatchesAWritableObject", testTheChecker)
	t.Run("Chaos", testChaos)
	t.Run("Operating", testOperating) // It spoils the stack.
}

// runManager starts each part: it restarts the manager with a log of its own, and with further settings.
// If a program is given, that takes its place.
func (f *fixture) runManager(program string, env []string, args ...string) {
	f.t.Helper()
	m := f.Manager
	path, originalArgs, originalEnv := m.Path, m.Args, m.Env
	f.t.Cleanup(func() { m.Path, m.Args, m.Env = path, originalArgs, originalEnv })
	m.Path, m.Args, m.Env = cmp.Or(program, path), slices.Concat(originalArgs, args), slices.Concat(originalEnv, env)
	m.LogPath = filepath.Join(f.Dir, "manager-"+f.namespace+".log")
	f.restart(m)
}
