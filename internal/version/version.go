// Package version tells which release a program was built from.
package version

import "runtime/debug"

// release is set by the release build, with -ldflags -X.
var release string

// String returns the release, or else the module version that the go command recorded.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
