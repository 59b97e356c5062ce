//go:build !js

package native

import (
	"context"

	"buttercup/wasm/internal/app"
	"buttercup/wasm/internal/host/native/child"
	"buttercup/wasm/internal/host/native/codex"
	"buttercup/wasm/internal/host/native/mcpclient"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
)

func (h Home) host(s *store.Store) app.Host {
	signedIn := codex.Client{Fetch: fetch.Func(Fetch), LockFile: h.path("_server", "codex.lock")}
	return app.Host{Store: s, Fetch: fetch.Func(Fetch), SignedIn: signedIn, Toolchain: child.Toolchain(), Engine: child.Engine(), Runner: child.Runner, Spend: h.spend, KeepCosts: h.keepCosts, MCP: mcpclient.Dialer{}, SaveFile: h.saveExport}
}

// spend is the budget.Spend of all sessions together.
func (h Home) spend(_ context.Context, day string, tokens int) (total int, err error) {
	if tokens != 0 {
		var unlock func(*error)
		if unlock, err = lockFile(h.path("_server", "spend.lock")); err != nil {
			return 0, err
		}
		defer unlock(&err)
	}
	var spent struct {
		Day    string `json:"day"`
		Tokens int    `json:"tokens"`
	}
	file := h.path("_server", "spend.json")
	if err := readJSON(file, &spent); err != nil {
		return 0, err
	}
	if spent.Day != day {
		spent.Day, spent.Tokens = day, 0
	}
	if spent.Tokens += tokens; tokens == 0 {
		return spent.Tokens, nil
	}
	return spent.Tokens, writeJSON(file, spent)
}

// answer gives the app the user's choice. With nobody to ask, it declines.
func answer(ctx context.Context, core protocol.Core, q protocol.Question, ask func(protocol.Question) protocol.Answer) {
	given := protocol.Answer{Choice: q.Choices[len(q.Choices)-1]}
	if ask != nil {
		given = ask(q)
	}
	given.ID = q.ID
	_, _ = core.Handle(ctx, given) // it refuses only what is not among the choices
}
