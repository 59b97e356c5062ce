//go:build unix

package native

import "syscall"

// detached keeps a process alive when its terminal is closed or interrupted.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
