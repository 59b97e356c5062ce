package app

import (
	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/toolbox"
)

// modeTools are set_mode, and the scaffolds and notes that the modes send the model to.
func (s *session) modeTools() []tool.Tool {
	return []tool.Tool{toolbox.SetMode(s.setMode), toolbox.Scaffold(s.toolWorkspace()), toolbox.FrameworkDocs()}
}
