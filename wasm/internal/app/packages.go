package app

import "buttercup/wasm/internal/tool"

func (s *session) networkTools() []tool.Tool { return nil }
