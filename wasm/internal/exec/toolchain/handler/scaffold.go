package handler

import (
	"context"
	"fmt"
	"strings"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/exec/toolchain"
)

func scaffold(_ context.Context, req request[string]) (reply toolchain.Reply[any], err error) {
	files := resources.Scaffold(req.Args)
	if files == nil {
		return reply, fmt.Errorf("there is no scaffold %.80q: choose from %s", req.Args, strings.Join(resources.Scaffolds(), ", "))
	}
	reply.Value = files
	return reply, nil
}
