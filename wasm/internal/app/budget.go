package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
)

// Spend adds tokens, which may be 0, to a day's unattended work and returns that day's total.
type Spend func(ctx context.Context, day string, tokens int) (int, error)

var errBudget = errors.New("today's token budget for unattended work (dailyTokens) is spent")

// spendInStore is the Spend of a host that has one store for all its sessions.
func (a *App) spendInStore(ctx context.Context, day string, tokens int) (int, error) {
	a.heart.spending.Lock()
	defer a.heart.spending.Unlock()
	type tally struct {
		Day    string `json:"day"`
		Tokens int    `json:"tokens"`
	}
	var spent tally
	if _, err := a.library.Record("spend", &spent); err != nil {
		return 0, err
	}
	if spent.Day != day {
		spent = tally{Day: day}
	}
	if spent.Tokens += tokens; tokens == 0 {
		return spent.Tokens, nil
	}
	return spent.Tokens, a.library.SetRecord(ctx, "spend", spent)
}

func (a *App) spendToday(ctx context.Context, tokens int) (int, error) {
	return a.host.Spend(context.WithoutCancel(ctx), time.Now().Format(time.DateOnly), tokens)
}

// checkBudget returns an error if unattended work may not go on.
func (a *App) checkBudget(ctx context.Context) error {
	spent, err := a.spendToday(ctx, 0)
	if err == nil && spent >= a.config.current().DailyTokens {
		return errBudget
	}
	return err
}

// metered is a model that keeps to the daily budget. As it wraps the model
// itself, summaries and sub-agents are counted too.
type metered struct {
	llm.Model
	app *App
}

// Stream implements llm.Model.
func (m metered) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if err := m.app.checkBudget(ctx); err != nil {
		return llm.Message{}, err
	}
	reply, err := m.Model.Stream(ctx, req, emit)
	tokens := reply.Usage.Input + reply.Usage.Output
	if tokens == 0 && len(reply.Parts) > 0 { // a server that counts nothing must not work for ever
		tokens = compact.Overhead(req) + compact.Estimate(req.Messages...) + compact.Estimate(reply)
	}
	if _, failed := m.app.spendToday(ctx, tokens); failed != nil && err == nil {
		err = fmt.Errorf("the tokens spent could not be saved: %w", failed)
	}
	return reply, err
}
