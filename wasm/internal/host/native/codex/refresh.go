//go:build !js

package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/fetch"
)

const (
	tokenURL = "https://auth.openai.com/oauth/token"
	// clientID is the public id under which `codex login` got the tokens. No other can refresh them.
	clientID = "app_EMoamEEZ73f0CkXaXp7hrann"
)

// refresh returns a sign-in newer than stale: the one that another program has stored meanwhile, or else its own.
func (c Client) refresh(ctx context.Context, stale tokens) (signIn, error) {
	lock := flock.New(c.LockFile)
	if err := os.MkdirAll(filepath.Dir(c.LockFile), 0o700); err != nil {
		return signIn{}, cannotStore(err)
	}
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return signIn{}, cannotStore(err)
	}
	defer func() { _ = lock.Unlock() }() // the system frees it at the latest when we end

	before, err := readSignIn()
	if err != nil || before.tokens != stale && !before.tokens.expired() {
		return before, err
	}
	trial, err := before.prepare()
	if trial.clear(); err != nil {
		return before, cannotStore(err)
	}
	fresh, failure := c.exchange(ctx, before.tokens.Refresh)
	for range 5 {
		now, err := readSignIn()
		switch {
		case err != nil || now.tokens != before.tokens: // Codex has signed out, signed in or refreshed: its word stands
			return now, err
		case failure != nil:
			return now, failure
		}
		if err := now.store(fresh); err == nil {
			return readSignIn()
		} else if !errors.Is(err, errChanged) {
			return now, cannotStore(err)
		}
	}
	return before, cannotStore(errChanged)
}

func (s signIn) store(fresh tokens) error {
	r, err := s.prepare()
	defer r.clear()
	if err != nil {
		return err
	}
	return r.commit(s.data, s.with(fresh))
}

func cannotStore(err error) error {
	return llm.Refuse("The Codex sign-in needs refreshing, and the result cannot be stored: %v. Run `codex` once, which refreshes it.", err)
}

// exchange spends a refresh token. STOP does not end it: without the answer, the user would be signed out.
func (c Client) exchange(ctx context.Context, refreshToken string) (tokens, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	address := cmp.Or(os.Getenv(standInVariable), tokenURL)
	body, _ := json.Marshal(map[string]string{"client_id": clientID, "grant_type": "refresh_token", "refresh_token": refreshToken}) // plain text
	resp, err := c.Fetch.Do(ctx, fetch.Request{
		Method: http.MethodPost, URL: address, Header: map[string]string{"Content-Type": "application/json"}, Body: body, NoRedirect: true,
	})
	if err == nil {
		var fresh tokens
		readable := json.Unmarshal(readAnswer(resp), &fresh) == nil
		switch {
		case resp.Status == http.StatusOK && readable && fresh.Access != "":
			return fresh, nil
		case resp.Status == http.StatusBadRequest || resp.Status == http.StatusUnauthorized:
			return tokens{}, llm.Refuse("The Codex sign-in has expired or was revoked. " + signInAgain)
		}
		err = fmt.Errorf("it answered %d, with no token", resp.Status)
	}
	return tokens{}, &llm.Error{Fault: llm.Transient, Message: fmt.Sprintf("The Codex sign-in could not be refreshed at %s: %v.", originOf(address), err)}
}
