package spectest

import "testing"

// Seeds returns how many seeds a property test tries. With -short, which the race detector needs, it is a tenth.
func Seeds(all int) int {
	if testing.Short() {
		return all / 10
	}
	return all
}
