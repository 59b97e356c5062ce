package app

import "buttercup/wasm/internal/bridge"

func (a *App) traceRoutes() bridge.Routes { return nil }

func traceCommands() []command { return nil }
