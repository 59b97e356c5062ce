package app

import "buttercup/wasm/internal/tool"

func (s *session) shellTools() []tool.Tool { return nil }

// madeTools reads the tools in .buttercup/tools, and says what is wrong with those that it leaves out.
func (s *session) madeTools() ([]tool.Tool, []error) { return nil, nil }
