//go:build !linux

package process

import "syscall"

// Only Linux can tie a child to its parent's life. Elsewhere a parent that is killed leaves its children running.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
