//go:build !js

package native

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"buttercup/wasm/internal/platform/fetch"
)

// Fetch is a fetch.Func over net/http.
func Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	request, err := http.NewRequestWithContext(ctx, req.Method, req.URL, bytes.NewReader(req.Body))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", fetch.ErrNoAnswer, err)
	}
	for name, value := range req.Header {
		request.Header.Set(name, value)
	}
	var client http.Client
	if req.NoRedirect {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", fetch.ErrNoAnswer, errors.Unwrap(err)))
	}
	header := make(map[string]string, len(response.Header))
	for name, values := range response.Header {
		header[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return &fetch.Response{Status: response.StatusCode, Header: header, Body: response.Body}, nil
}
