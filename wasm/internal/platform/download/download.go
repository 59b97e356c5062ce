// Package download gets a URL for a tool or the linker: under the user's
// network setting, within limits, and with a failure that names its cause.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"time"

	"buttercup/wasm/internal/platform/fetch"
)

const (
	// MaxBytes is the size past which a download is given up.
	MaxBytes = 64 << 20
	timeout  = 2 * time.Minute
)

// ErrNotPermitted wraps the network setting's refusal. Nothing was sent.
var ErrNotPermitted = errors.New("not downloaded")

// Client downloads under a policy.
type Client struct {
	Fetch  fetch.Client
	Policy fetch.Policy
}

// File is a server's whole answer, whatever its status.
type File struct {
	Status      int
	ContentType string
	Data        []byte
}

// OK reports whether the status is a success.
func (f File) OK() bool { return f.Status/100 == 2 }

// Get downloads an http or https URL.
func (c Client) Get(ctx context.Context, address string) (File, error) {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return File{}, fmt.Errorf("%q is not a URL that starts with http:// or https://", address)
	}
	if err := c.Policy.Permit(ctx, address); err != nil {
		return File{}, fmt.Errorf("%w: %w", ErrNotPermitted, err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s did not finish answering in %s", u.Host, timeout))
	defer cancel()

	// A redirect would carry one host's consent to another.
	_, all := c.Policy.Permitted()
	req := fetch.Request{URL: address, NoRedirect: !all}
	file, err := c.read(ctx, req)
	switch {
	case err != nil && ctx.Err() != nil:
		return File{}, context.Cause(ctx)
	case errors.Is(err, fetch.ErrNoAnswer):
		return File{}, c.diagnose(ctx, req, u.Host)
	case req.NoRedirect && file.Status/100 == 3:
		return File{}, fmt.Errorf("%s redirects, which is followed only when the network setting is on", address)
	}
	return file, err
}

func (c Client) read(ctx context.Context, req fetch.Request) (File, error) {
	res, err := c.Fetch.Do(ctx, req)
	if err != nil {
		return File{}, err
	}
	defer func() { _ = res.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(res.Body, MaxBytes+1))
	if err != nil {
		return File{}, fmt.Errorf("the download of %s broke off: %w", req.URL, err)
	}
	if len(data) > MaxBytes {
		return File{}, fmt.Errorf("%s is over the limit of %d MB for one download", req.URL, MaxBytes>>20)
	}
	return File{Status: res.Status, ContentType: res.Header["content-type"], Data: data}, nil
}

// diagnose finds out what a browser does not say: whether the host is there at all.
func (c Client) diagnose(ctx context.Context, req fetch.Request, host string) error {
	if req.NoRedirect { // the probe below cannot be kept from following one
		return fmt.Errorf("%s could not be read: %s does not let a web page read it (CORS), or is out of reach, "+
			"or redirects, which is followed only when the network setting is on", req.URL, host)
	}
	req.Opaque = true
	res, err := c.Fetch.Do(ctx, req)
	if err != nil {
		return fmt.Errorf("%s did not answer: it is down, its name is wrong, or this machine is offline", host)
	}
	_ = res.Body.Close()
	return fmt.Errorf("%s answered, but does not let a web page read %s (CORS); trying again will not help", host, req.URL)
}
