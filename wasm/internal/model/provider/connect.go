package provider

import (
	"cmp"
	"context"
	"sync/atomic"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// Connect returns the endpoint's model, given what Check learned of it. It
// sends nothing. Keep the result: it remembers which reasoning settings the
// server accepts. It is safe for concurrent use.
func Connect(env Env, e Endpoint, info llm.Info) (llm.Model, error) {
	s, err := resolve(env, e)
	if err != nil {
		return nil, err
	}
	if s.model == "" {
		return nil, llm.Refuse("No model is chosen for %s.", s.row.Label)
	}
	if s.row.setsWindow {
		info.Window = cmp.Or(info.Window, e.Window, defaultWindow)
	}
	if s.row.InTab {
		s.server.Fetch = env.Tab.Server(s.model, info.Window)
	}
	target := wire.Target{Server: s.server, Provider: s.row.ID, Model: s.model, Info: info}
	var model llm.Model = advised{s.row.format.client(target, s.row.quirks), s}
	if info.Unloaded && s.row.inspect != nil {
		model = &inspectedLate{model: model, endpoint: s}
	}
	return model, nil
}

// inspectedLate asks, before the first reply, what Check could not ask without loading the model.
type inspectedLate struct {
	model      llm.Model
	endpoint   resolved
	takesTools atomic.Bool
}

func (l *inspectedLate) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if len(req.Tools) > 0 && !l.takesTools.Load() {
		m, err := l.endpoint.row.inspect(ctx, l.endpoint.server, listing{name: l.endpoint.model, inUse: true})
		if m.info.NoTools {
			return llm.Message{}, &llm.Error{Fault: llm.NoTools, Message: "Its chat template would leave them out."}
		}
		l.takesTools.Store(err == nil) // the request itself reports a model that cannot be loaded
	}
	return l.model.Stream(ctx, req, emit)
}

// advised adds the fix to a model's failures.
type advised struct {
	model    llm.Model
	endpoint resolved
}

func (a advised) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply, err := a.model.Stream(ctx, req, emit)
	return reply, a.endpoint.advise(err)
}
