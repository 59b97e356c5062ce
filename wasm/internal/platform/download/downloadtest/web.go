// Package downloadtest is a web in memory, for tests of what downloads.
package downloadtest

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/platform/fetch"
)

// Bodies that make a URL fail as it would in a browser.
const (
	NoCORS = "\x00no CORS"
	Down   = "\x00down"
	// Forbidden, before a body, makes its status 403.
	Forbidden = "\x00forbidden"
)

// Web serves Files by URL, and 404 for the rest. It is also the network setting.
type Web struct {
	Files map[string]string
	// Offline makes every request fail.
	Offline bool
	// Only, unless nil, lists the origins that the user allows.
	Only []string

	mu       sync.Mutex
	requests []fetch.Request
}

// Client downloads from w.
func (w *Web) Client() download.Client { return download.Client{Fetch: w, Policy: w} }

// Requests gives what was sent since it was last called.
func (w *Web) Requests() []fetch.Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	sent := w.requests
	w.requests = nil
	return sent
}

// Do implements fetch.Client.
func (w *Web) Do(_ context.Context, req fetch.Request) (*fetch.Response, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests = append(w.requests, req)
	body, found := w.Files[req.URL]
	if w.Offline || body == Down || (body == NoCORS && !req.Opaque) {
		return nil, fetch.ErrNoAnswer
	}
	body, forbidden := strings.CutPrefix(body, Forbidden)
	res := &fetch.Response{Status: 200, Header: map[string]string{"content-type": "text/plain"}, Body: io.NopCloser(strings.NewReader(body))}
	if !found {
		res.Status = 404
	}
	if forbidden {
		res.Status = 403
	}
	return res, nil
}

// Permit implements fetch.Policy.
func (w *Web) Permit(_ context.Context, url string) error {
	if w.Only == nil || slices.ContainsFunc(w.Only, func(origin string) bool { return strings.HasPrefix(url, origin+"/") }) {
		return nil
	}
	return errors.New("the user denied it")
}

// Permitted implements fetch.Policy.
func (w *Web) Permitted() (origins []string, all bool) { return w.Only, w.Only == nil }
