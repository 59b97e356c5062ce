package handler

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"

	"buttercup/wasm/internal/platform/bridge"
)

// Local is a toolchain.Transport that serves a request in the calling process.
// Unlike a worker or a child process, it cannot kill a route that ignores its context.
type Local struct{}

// RoundTrip implements toolchain.Transport.
func (Local) RoundTrip(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, route, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	res := httptest.NewRecorder()
	New(host).ServeHTTP(res, req)
	if res.Code != http.StatusOK {
		return nil, errors.New(strings.TrimSpace(res.Body.String()))
	}
	return res.Body.Bytes(), nil
}
