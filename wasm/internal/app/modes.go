package app

import "buttercup/wasm/internal/tool"

func (s *session) modeTools() []tool.Tool { return nil }
