package handler

import (
	"net/http"

	"buttercup/wasm/internal/bridge"
)

func serveShell(*http.ServeMux, bridge.Handler) {}
