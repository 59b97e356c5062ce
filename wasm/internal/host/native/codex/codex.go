//go:build !js

// Package codex signs requests with the ChatGPT sign-in that `codex login` has stored.
// The core never sees the token, so no transcript, trace or page can hold it.
package codex

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"strings"
	"time"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/platform/fetch"
)

const (
	serviceOrigin = "https://chatgpt.com"
	// standInVariable is the Codex program's own way to name another sign-in server.
	standInVariable = "CODEX_REFRESH_TOKEN_URL_OVERRIDE"
	signInAgain     = "Run `codex login`, and try again."
	largestAnswer   = 64 << 10 // of an error or a refresh
)

// Client is a fetch.Client for the Codex service alone. It reads the sign-in at each request, and at no other time.
type Client struct {
	Fetch fetch.Client
	// LockFile lets one of our processes refresh at a time: a refresh token is good for one use.
	LockFile string
}

// Do implements fetch.Client. Whatever the user must act on is an *llm.Error.
func (c Client) Do(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	if origin := originOf(req.URL); origin == "" || origin != serviceOrigin && origin != originOf(os.Getenv(standInVariable)) {
		return nil, llm.Refuse("The Codex sign-in goes only to %s, not to %s. Unset BUTTERCUP_BASE_URL, and baseUrl in settings.json.", serviceOrigin, origin)
	}
	stored, err := readSignIn()
	if err == nil && stored.tokens.expired() {
		stored, err = c.refresh(ctx, stored.tokens)
	}
	if err != nil {
		return nil, err
	}
	resp, err := c.send(ctx, req, stored.tokens)
	if err != nil || resp.Status != http.StatusUnauthorized {
		return resp, err
	}
	if stored, err = c.refresh(ctx, stored.tokens); err != nil {
		return nil, err
	}
	if resp, err = c.send(ctx, req, stored.tokens); err == nil && resp.Status == http.StatusUnauthorized {
		return nil, llm.Refuse("ChatGPT does not accept the Codex sign-in, even refreshed. " + signInAgain)
	}
	return resp, err
}

// send returns a refusal with its body already read, so that it needs no closing.
func (c Client) send(ctx context.Context, req fetch.Request, t tokens) (*fetch.Response, error) {
	header := map[string]string{"Authorization": "Bearer " + t.Access, "originator": "buttercup"}
	if t.Account != "" {
		header["ChatGPT-Account-ID"] = t.Account
	}
	maps.Copy(header, req.Header)
	req.Header, req.NoRedirect = header, true
	resp, err := c.Fetch.Do(ctx, req)
	if err != nil || resp.Status/100 == 2 {
		return resp, err
	}
	body := bytes.ReplaceAll(readAnswer(resp), []byte(t.Access), []byte("[token]"))
	if err := planRefusal(body); err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// planRefusal explains the refusals that come from the subscription, which no retry would cure.
func planRefusal(body []byte) error {
	var answer struct {
		Error struct {
			Type     string
			ResetsAt int64 `json:"resets_at"`
		}
	}
	_ = json.Unmarshal(body, &answer) // any other body is the wire client's to explain
	switch e := answer.Error; e.Type {
	case "usage_limit_reached":
		reset := "it resets"
		if e.ResetsAt > 0 {
			reset = time.Unix(e.ResetsAt, 0).Format("2 Jan 2006, 15:04 MST")
		}
		return llm.Refuse("Your ChatGPT plan has reached its usage limit for Codex. Wait until %s, add credits at %s/settings/usage, "+
			"or choose another provider. The chat is kept.", reset, serviceOrigin)
	case "usage_not_included":
		return llm.Refuse("Your ChatGPT plan does not include Codex. Change the plan, run `codex login` with another account, or choose another provider.")
	}
	return nil
}

func readAnswer(resp *fetch.Response) []byte {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, largestAnswer)) // a part of it is better than none
	_ = resp.Body.Close()
	return body
}

func originOf(address string) string {
	base, _, _ := strings.Cut(address, "?")
	return provider.Origin(base)
}
