package app

import (
	"sync"

	"buttercup/wasm/internal/tool"
	"buttercup/wasm/internal/toolbox"
)

// shellState is what a session keeps of its shell.
type shellState struct {
	once  sync.Once
	shell *toolbox.Shell
}

func (s *session) newShell() *toolbox.Shell {
	return &toolbox.Shell{Workspace: s.toolWorkspace(), Toolchain: s.toolchain}
}

func (s *session) shellTools() []tool.Tool { return []tool.Tool{s.newShell().Tool()} }

// madeTools reads the tools in .buttercup/tools, and says what is wrong with those that it leaves out.
func (s *session) madeTools() ([]tool.Tool, []error) { return toolbox.Made(s.newShell(), s.runner()) }
