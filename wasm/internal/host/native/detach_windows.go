package native

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps a process alive when its terminal is closed or interrupted.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
