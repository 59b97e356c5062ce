package app

import (
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/download"
)

// downloads is the web as the network setting lets this session reach it.
func (s *session) downloads() download.Client {
	return download.Client{Fetch: s.app.host.Fetch, Policy: s.network}
}

// toolchain holds the cdnUrl setting as it is now, so get one for each use.
func (s *session) toolchain() toolchain.Client {
	host := s.app.host
	transport := host.Toolchain
	if transport == nil {
		transport = toolchain.OnPage{Page: host.Page}
	}
	return toolchain.Client{Transport: transport, Downloads: s.downloads(), Cache: host.Store, CDN: s.app.config.current().CDNURL}
}
