package app

import (
	"sync"

	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/toolbox"
)

// shellState is what a session keeps of its shell.
type shellState struct {
	once  sync.Once
	shell *toolbox.Shell
}

// sharedShell serves the shell tool and the made tools, so that each sees the folders that another left empty.
func (s *session) sharedShell() *toolbox.Shell {
	s.shell.once.Do(func() { s.shell.shell = &toolbox.Shell{Workspace: s.toolWorkspace(), Toolchain: s.toolchain} })
	return s.shell.shell
}

func (s *session) shellTools() []tool.Tool { return []tool.Tool{s.sharedShell().Tool()} }

// madeTools reads the tools in .buttercup/tools, and says what is wrong with those that it leaves out.
func (s *session) madeTools() ([]tool.Tool, []error) {
	return toolbox.Made(s.sharedShell(), s.runner())
}
