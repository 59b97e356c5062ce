package app

import (
	"buttercup/wasm/internal/bridge"
	"buttercup/wasm/internal/tool"
)

// sandboxState is what a session keeps of its sandbox.
type sandboxState struct{}

func (a *App) sandboxRoutes() bridge.Routes { return nil }

func (s *session) sandboxTools() []tool.Tool { return nil }

// leaveScreen is called when another workspace takes this one's place.
func (s *session) leaveScreen() {}

// refence is called after a change of the network setting or the allowed hosts.
func (a *App) refence() {}
