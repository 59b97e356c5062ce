package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/phrase"
)

// defaultWindow caps the window that we ask a server for: its memory use grows with it.
const defaultWindow = 32_768

// Report is what a check found.
type Report struct {
	// Models is the server's list. It is filled even beside an error, so that the user can pick.
	Models []string
	// Model is the one to use: the server's spelling of the one asked for, or the obvious choice.
	Model string
	Info  llm.Info
	// Text says what is ready, in a sentence or two.
	Text string
}

// Check asks the endpoint for its models, which proves the address, CORS and the
// key and spends no tokens. Its error is the context's, or an *llm.Error that
// names the cause and the fix.
func Check(ctx context.Context, env Env, e Endpoint) (Report, error) {
	s, err := resolve(env, e)
	if err != nil {
		return Report{}, err
	}
	if s.row.InTab {
		return env.Tab.Check(ctx, s.model, e.Window)
	}
	limited, cancel := context.WithTimeout(ctx, s.checkTimeout())
	defer cancel()
	report, err := s.check(limited, e.Window)
	switch {
	case err == nil:
		return report, nil
	case ctx.Err() != nil:
		return report, ctx.Err()
	case limited.Err() != nil:
		return report, &llm.Error{Fault: llm.Unreachable, Message: s.timedOut()}
	case llm.FaultOf(err) == llm.Unreachable:
		return report, &llm.Error{Fault: llm.Unreachable, Message: s.diagnose(ctx)}
	}
	return report, s.advise(err)
}

// checkTimeout allows for a browser that holds the request while it asks the user's permission.
func (s resolved) checkTimeout() time.Duration {
	if s.needsPermission() && s.env.LocalNetwork == "prompt" {
		return time.Minute
	}
	return 20 * time.Second
}

func (s resolved) check(ctx context.Context, window int) (Report, error) {
	var report Report
	models, err := s.list(ctx)
	if e, ok := errors.AsType[*llm.Error](err); ok && (e.Status == 404 || e.Status == 405) {
		err = llm.Refuse("%s has no list of models (%d). Check the base URL, and that the server there is %s.",
			s.server.BaseURL, e.Status, s.row.Label)
	}
	if err != nil {
		return report, err
	}
	for _, m := range models {
		if !m.noChat && !m.hidden {
			report.Models = append(report.Models, m.name)
		}
	}
	keyNote, err := s.checkKey(ctx)
	if err != nil {
		return report, err
	}
	model, err := s.choose(ctx, models)
	if err != nil {
		return report, err
	}
	report.Model, report.Info = model.name, model.info
	var windowNote string
	report.Info.Window, windowNote = s.window(model.info.Window, window)
	report.Text = s.summary(report) + windowNote + keyNote + model.warning
	return report, nil
}

// checkKey tries the key where the model list has not. If that proves nothing, the note says so.
func (s resolved) checkKey(ctx context.Context) (note string, err error) {
	const untested = " The first message will show whether the key is good."
	switch {
	case s.row.keyPath == "" || s.server.Key == "":
		return "", nil
	case s.row.generic && s.server.BaseURL != s.row.BaseURL:
		return untested, nil
	}
	err = s.server.JSON(ctx, s.row.keyPath, nil, &struct{}{})
	if err == nil || llm.FaultOf(err) == llm.BadKey || ctx.Err() != nil {
		return "", err
	}
	return untested, nil
}

func (s resolved) choose(ctx context.Context, models []listing) (listing, error) {
	if s.model == "" {
		return s.pick(ctx, models)
	}
	m, found := s.find(ctx, models)
	if !found {
		return m, llm.Refuse("%s has no model %q. %s", s.row.Label, s.model, s.howToGetModel(len(models)))
	}
	m, err := s.inspect(ctx, m)
	if err == nil && m.noChat {
		err = llm.Refuse("%s cannot chat. Pick another model.", m.name)
	}
	return m, err
}

// pick chooses only where nothing is at stake: a vendor's models differ in price.
func (s resolved) pick(ctx context.Context, models []listing) (listing, error) {
	if !s.row.Local && len(models) > 1 {
		return listing{}, llm.Refuse("%s answered. Now pick one of its models.", s.row.Label)
	}
	if loaded := slices.DeleteFunc(slices.Clone(models), func(m listing) bool { return m.info.Unloaded }); len(loaded) > 0 {
		models = loaded
	}
	for _, m := range models {
		m, err := s.inspect(ctx, m)
		if err != nil || !m.noChat && !m.remote {
			return m, err
		}
	}
	s.model = "qwen3" // an example for the command
	return listing{}, llm.Refuse("%s is running, but has no model installed that can chat. %s", s.row.Label, s.howToGetModel(0))
}

func (s resolved) find(ctx context.Context, models []listing) (listing, bool) {
	for _, name := range []string{s.model, s.model + ":latest", strings.TrimPrefix(s.model, "models/")} {
		if i := slices.IndexFunc(models, func(m listing) bool { return strings.EqualFold(m.name, name) }); i >= 0 {
			return models[i], true
		}
	}
	plain, _, _ := strings.Cut(s.model, ":")
	switch i := slices.IndexFunc(models, func(m listing) bool { return m.name == plain }); {
	case s.row.variants && i >= 0:
		return listing{name: s.model, info: models[i].info}, true
	case s.row.anyName && len(models) == 1:
		return models[0], true
	case s.row.aliases:
		var e entry
		err := s.server.JSON(ctx, "/models/"+url.PathEscape(s.model), nil, &e)
		m := e.listing()
		return listing{name: s.model, info: m.info, noChat: m.noChat}, err == nil && m.name != ""
	}
	return listing{}, false
}

// inspect makes do with the list where a proxy or an older server lacks the route.
func (s resolved) inspect(ctx context.Context, m listing) (listing, error) {
	if s.row.inspect == nil {
		return m, nil
	}
	if learned, err := s.row.inspect(ctx, s.server, m); err == nil {
		return learned, nil
	}
	return m, ctx.Err()
}

// window grants the user's choice as far as the server can.
func (s resolved) window(most, chosen int) (tokens int, note string) {
	switch {
	case chosen <= 0 && s.row.setsWindow:
		return min(cmp.Or(most, defaultWindow), defaultWindow), ""
	case chosen <= 0:
		return most, ""
	case most == 0 || chosen <= most:
		return chosen, ""
	case s.row.help.window != "":
		return most, fmt.Sprintf(" For a window of %s, restart it with %s %d.", phrase.Thousands(chosen), s.row.help.window, chosen)
	}
	return most, fmt.Sprintf(" That is the model's maximum, so %s cannot be had.", phrase.Thousands(chosen))
}

func (s resolved) summary(r Report) string {
	text := s.row.Label + " is ready: " + r.Model
	if r.Info.Window > 0 {
		text += ", with a window of " + phrase.Thousands(r.Info.Window) + " tokens"
	}
	if r.Info.NoTools {
		return text + ". The model has no tool support, so tools are described in the prompt."
	}
	return text + "."
}
