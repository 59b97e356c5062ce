package handler

import (
	"net/http"

	"buttercup/wasm/internal/bridge"
)

func serveTraces(*http.ServeMux, bridge.Handler) {}
