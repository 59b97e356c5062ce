package app

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/model/recovery"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
)

// endpoint is what is known of the chosen model's server. The lamp is drawn from it.
type endpoint struct {
	mu     sync.Mutex
	latest *check
	failed string // why the last request failed, or ""
}

// check is one look at an endpoint. All but target and done are set when done is closed.
type check struct {
	target target
	done   chan struct{}
	report provider.Report
	conn   *connection
	err    error
}

// target is every setting that a connection depends on.
type target struct {
	provider.Endpoint
	recoveries bool
}

// connection is a model whose server has answered.
type connection struct {
	model    *recovery.Model
	info     llm.Info
	env      provider.Env
	endpoint provider.Endpoint
}

func (a *App) target() (target, error) {
	s := a.config.current()
	e, err := a.config.endpointFor(s.Provider)
	return target{Endpoint: e, recoveries: s.Recoveries}, err
}

// Configure merges and saves settings, then checks the endpoint without spending tokens.
func (a *App) Configure(ctx context.Context, patch Patch) protocol.Done {
	if err := a.Set(ctx, patch); err != nil {
		return protocol.Done{Text: sentence(err)}
	}
	c := a.startCheck(ctx)
	<-c.done
	if c.err != nil {
		return protocol.Done{Text: sentence(c.err)}
	}
	return protocol.Done{OK: true, Text: c.report.Text}
}

// startCheck checks the saved endpoint in the background. The newest check is the one that counts.
func (a *App) startCheck(ctx context.Context) *check {
	t, err := a.target()
	c := &check{target: t, done: make(chan struct{}), err: err}
	a.endpoint.mu.Lock()
	a.endpoint.latest, a.endpoint.failed = c, ""
	a.endpoint.mu.Unlock()
	a.showLamp()

	go func() {
		ctx := context.WithoutCancel(ctx)
		if c.err == nil {
			c.conn, c.report, c.err = a.connect(ctx, t)
		}
		if c.err == nil {
			a.noteVerified(ctx, t, c.report.Model)
		}
		a.endpoint.mu.Lock()
		if c.err == nil {
			c.target.Model = c.report.Model
		}
		close(c.done)
		a.endpoint.mu.Unlock()
		a.showSettings()
		a.showLamp()
		a.active().measure()
	}()
	return c
}

func (a *App) connect(ctx context.Context, t target) (*connection, provider.Report, error) {
	env := a.environment(ctx, t.Endpoint)
	report, err := provider.Check(ctx, env, t.Endpoint)
	if err != nil {
		return nil, report, err
	}
	t.Model = report.Model
	model, err := provider.Connect(env, t.Endpoint, report.Info)
	if err != nil {
		return nil, report, err
	}
	mended := recovery.Wrap(model, report.Info, recovery.Options{NoRecoveries: !t.recoveries})
	return &connection{model: mended, info: report.Info, env: env, endpoint: t.Endpoint}, report, nil
}

// noteVerified saves that the endpoint answered, and the model if the check chose one.
func (a *App) noteVerified(ctx context.Context, t target, model string) {
	if s := a.config.current(); s.Verified && s.Model == model {
		return
	}
	err := a.config.update(ctx, func(s *saved) error {
		if s.Provider == t.Provider && s.BaseURL == t.BaseURL && s.Model == t.Model {
			s.Verified, s.Model = true, model
		}
		return nil
	})
	if err != nil {
		a.active().fail(err)
	}
}

// environment asks the page who it is. A public page must also make the first call to a
// local server itself, because a browser asks for that permission only on a page's behalf.
func (a *App) environment(ctx context.Context, e provider.Endpoint) provider.Env {
	env := provider.Env{Fetch: a.host.Fetch}
	if a.host.Page == nil {
		return env
	}
	knock := ""
	if row, _ := provider.Find(e.Provider); row.Local {
		knock = provider.Origin(e.BaseURL)
	}
	page, _ := bridge.Ask[struct{ Origin, UserAgent, LocalNetwork string }](ctx, a.host.Page, "probe", map[string]string{"knock": knock})
	env.PageOrigin, env.UserAgent, env.LocalNetwork = page.Origin, page.UserAgent, page.LocalNetwork
	return env
}

// standing returns the latest check if it is of the settings in force, and whether it has ended.
func (a *App) standing() (c *check, done bool) {
	t, _ := a.target()
	a.endpoint.mu.Lock()
	defer a.endpoint.mu.Unlock()
	if c = a.endpoint.latest; c == nil {
		return nil, false
	}
	select {
	case <-c.done:
		if c.target != t {
			return nil, false
		}
		return c, true
	default:
		return c, false
	}
}

// connected returns the connection if there is one now, without waiting.
func (a *App) connected() *connection {
	if c, done := a.standing(); done {
		return c.conn
	}
	return nil
}

// connection returns the chosen model, checking its server first if the last check failed or is out of date.
func (a *App) connection(ctx context.Context) (*connection, error) {
	c, done := a.standing()
	if c == nil || (done && c.err != nil) {
		if c == nil && a.host.Page != nil && !a.config.current().Verified {
			return nil, errors.New("no model is ready: choose one in KEYS and press SAVE")
		}
		c = a.startCheck(ctx)
	}
	select {
	case <-c.done:
		return c.conn, c.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// window is the chosen model's window in tokens, or 0 if it is unknown.
func (a *App) window() int {
	if conn := a.connected(); conn != nil {
		return conn.info.Window
	}
	return 0
}

func (a *App) models() []string {
	if c, done := a.standing(); done {
		return c.report.Models
	}
	return nil
}

func (a *App) setFailed(text string) {
	a.endpoint.mu.Lock()
	defer a.endpoint.mu.Unlock()
	a.endpoint.failed = text
}

func (a *App) showLamp() {
	c, done := a.standing()
	a.endpoint.mu.Lock()
	failed := a.endpoint.failed
	a.endpoint.mu.Unlock()

	lamp := protocol.Lamp{State: "notready"}
	switch {
	case c == nil:
	case !done:
		lamp.State, lamp.Usable = "checking", a.config.current().Verified
	case c.err != nil:
		lamp.Text = sentence(c.err)
	default:
		lamp = protocol.Lamp{State: "ready", Usable: true, Text: cmp.Or(failed, c.report.Text)}
		if a.active().working() {
			lamp.State = "busy"
		} else if failed != "" {
			lamp.State = "error"
		}
	}
	a.host.Emit(lamp)
}

// sentence is an error as it is shown to the user.
func sentence(err error) string {
	text := err.Error()
	if first, _, _ := strings.Cut(text, " "); first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = strings.ToUpper(text[:1]) + text[1:] // but never a name such as maxSteps or a.txt
	}
	return text
}
