package app

import (
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/toolbox"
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

func (s *session) networkTools() []tool.Tool {
	npm := toolbox.NPM{Downloads: s.downloads(), URLs: func() (cdn, data string) {
		current := s.app.config.current()
		return current.CDNURL, current.CDNDataURL
	}}
	return []tool.Tool{toolbox.HTTPGet(s.downloads()), npm.Info(), npm.File()}
}
