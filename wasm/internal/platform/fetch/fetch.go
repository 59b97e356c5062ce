// Package fetch is the core's whole view of HTTP. It stands in for net/http,
// which would add 1.8 MB to the module that every page load starts.
package fetch

import (
	"context"
	"errors"
	"io"
)

// Client sends requests: through the browser's fetch, or net/http in a terminal.
type Client interface {
	// Do returns once the headers are in. Ending ctx also ends a read of the body.
	Do(ctx context.Context, req Request) (*Response, error)
}

// Func adapts a function to a Client.
type Func func(ctx context.Context, req Request) (*Response, error)

// Do calls f.
func (f Func) Do(ctx context.Context, req Request) (*Response, error) { return f(ctx, req) }

// Request is one HTTP request.
type Request struct {
	Method string // "" means GET
	URL    string
	Header map[string]string
	Body   []byte
	// Opaque asks only whether anything answers, CORS aside: the response has
	// status 0 and an empty body. It tells a refused origin from a server that is down.
	Opaque bool
	// NoRedirect follows no redirect, so that a key or a consent holds for one origin only.
	// A browser then gives ErrNoAnswer, and a terminal the redirect itself.
	NoRedirect bool
}

// Response is an answer whose body may still be arriving. The caller closes Body.
type Response struct {
	Status int
	Header map[string]string // names in lower case
	Body   io.ReadCloser
}

// ErrNoAnswer wraps every failure to get a response. A browser gives no reason:
// the server may be down, or may have refused this page's origin.
var ErrNoAnswer = errors.New("no answer")

// Policy is the user's network setting, as tools, downloads and the sandbox meet it.
// It does not govern the model's own endpoint.
type Policy interface {
	// Permit returns nil if the URL's host may be reached, asking the user first where the setting says so.
	Permit(ctx context.Context, url string) error
	// Permitted lists the origins that need no question; all is true when every one is open.
	Permitted() (origins []string, all bool)
}
