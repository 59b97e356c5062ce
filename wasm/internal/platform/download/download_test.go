package download_test

import (
	"context"
	"crypto/rand"
	"io"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/platform/download/downloadtest"
	"buttercup/wasm/internal/platform/fetch"
)

func newWeb() *downloadtest.Web {
	return &downloadtest.Web{Files: map[string]string{
		"https://a.test/closed": downloadtest.NoCORS,
		"https://a.test/down":   downloadtest.Down,
	}}
}

func TestARefusedOriginIsToldFromADeadHost(t *testing.T) {
	_, err := newWeb().Client().Get(t.Context(), "https://a.test/closed")
	assert.ErrorContains(t, err, "a.test answered, but does not let a web page read https://a.test/closed (CORS)")
	_, err = newWeb().Client().Get(t.Context(), "https://a.test/down")
	assert.ErrorContains(t, err, "a.test did not answer")
}

func TestConsentForOneHostSendsNothingThatCouldFollowARedirect(t *testing.T) {
	web := newWeb()
	web.Only = []string{"https://a.test"}
	_, err := web.Client().Get(t.Context(), "https://a.test/closed")
	assert.ErrorContains(t, err, "(CORS)")
	assert.Equal(t, []fetch.Request{{URL: "https://a.test/closed", NoRedirect: true}}, web.Requests())
}

func TestNothingIsSentWithoutConsentOrAWebAddress(t *testing.T) {
	web := newWeb()
	web.Only = []string{}
	_, err := web.Client().Get(t.Context(), "https://a.test/")
	assert.ErrorIs(t, err, download.ErrNotPermitted)

	web.Only = nil
	for _, address := range []string{"", "a.test/x", "file:///notes.txt", "data:,x", "https://", "https://a b/"} {
		_, err := web.Client().Get(t.Context(), address)
		assert.ErrorContains(t, err, "is not a URL", address)
	}
	assert.Empty(t, web.Requests())
}

func TestAnEndlessBodyIsGivenUp(t *testing.T) {
	client := download.Client{Policy: newWeb(), Fetch: fetch.Func(func(context.Context, fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: 200, Body: io.NopCloser(rand.Reader)}, nil
	})}
	_, err := client.Get(t.Context(), "https://a.test/")
	assert.ErrorContains(t, err, "over the limit of 64 MB")
}

func TestAStalledServerIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := download.Client{Policy: newWeb(), Fetch: fetch.Func(func(ctx context.Context, _ fetch.Request) (*fetch.Response, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})}
		_, err := client.Get(t.Context(), "https://a.test/")
		require.EqualError(t, err, "a.test did not finish answering in 2m0s")
	})
}
