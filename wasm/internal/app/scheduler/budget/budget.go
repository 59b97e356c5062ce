// Package budget keeps unattended work within the day's tokens.
package budget

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/workspace"
)

// Spend adds tokens, which may be 0, to a day's unattended work and returns that day's total.
type Spend func(ctx context.Context, day string, tokens int) (int, error)

// ErrSpent is why unattended work stops.
var ErrSpent = errors.New("today's token budget for unattended work (dailyTokens) is spent")

// InLibrary is the Spend of a host that has one store for all its workspaces.
func InLibrary(library *workspace.Library) Spend {
	type tally struct {
		Day    string `json:"day"`
		Tokens int    `json:"tokens"`
	}
	var mu sync.Mutex
	return func(ctx context.Context, day string, tokens int) (int, error) {
		mu.Lock()
		defer mu.Unlock()
		var spent tally
		if _, err := library.Record("spend", &spent); err != nil {
			return 0, err
		}
		if spent.Day != day {
			spent = tally{Day: day}
		}
		if spent.Tokens += tokens; tokens == 0 {
			return spent.Tokens, nil
		}
		return spent.Tokens, library.SetRecord(ctx, "spend", spent)
	}
}

// Daily is the budget that the setting dailyTokens gives.
type Daily struct {
	Settings *settings.Store
	Spend    Spend
}

// Add counts tokens, which may be 0, and returns today's total.
func (d Daily) Add(ctx context.Context, tokens int) (int, error) {
	return d.Spend(context.WithoutCancel(ctx), time.Now().Format(time.DateOnly), tokens)
}

// Check returns an error if unattended work may not go on.
func (d Daily) Check(ctx context.Context) error {
	spent, err := d.Add(ctx, 0)
	if err == nil && spent >= d.Settings.Current().DailyTokens {
		return ErrSpent
	}
	return err
}

// Meter makes a model keep to the budget. As it wraps the model itself, summaries and sub-agents are counted too.
func (d Daily) Meter(model llm.Model) llm.Model { return metered{Model: model, budget: d} }

type metered struct {
	llm.Model
	budget Daily
}

// Stream implements llm.Model.
func (m metered) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if err := m.budget.Check(ctx); err != nil {
		return llm.Message{}, err
	}
	reply, err := m.Model.Stream(ctx, req, emit)
	tokens := reply.Usage.Input + reply.Usage.Output
	if tokens == 0 && len(reply.Parts) > 0 { // a server that counts nothing must not work for ever
		tokens = compact.Overhead(req) + compact.Estimate(req.Messages...) + compact.Estimate(reply)
	}
	if _, failed := m.budget.Add(ctx, tokens); failed != nil && err == nil {
		err = fmt.Errorf("the tokens spent could not be saved: %w", failed)
	}
	return reply, err
}
