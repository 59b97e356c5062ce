package settings_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/workspace"
)

func open(t *testing.T, backend *store.MemoryBackend) *settings.Store {
	saved, err := store.Open(t.Context(), backend)
	require.NoError(t, err)
	library, err := workspace.Open(t.Context(), saved)
	require.NoError(t, err)
	s, err := settings.Open(library, func() {})
	require.NoError(t, err)
	return s
}

func row(s *settings.Store, id string) protocol.Provider {
	all := s.Event(nil).Providers
	return all[slices.IndexFunc(all, func(p protocol.Provider) bool { return p.ID == id })]
}

func TestABadValueIsNamedAndChangesNothing(t *testing.T) {
	s := open(t, &store.MemoryBackend{})
	before := s.Current()
	for want, patch := range map[string]settings.Patch{
		`there is no setting "colour"`:       {"colour": "red"},
		"maxSteps takes a whole number":      {"maxSteps": "many"},
		"effort is one of":                   {"effort": "most", "maxSteps": 3},
		"or at least 512, not 1":             {"contextWindow": 1},
		"cdnUrl is an address":               {"cdnUrl": "cdn.test"},
		"apiKey takes text":                  {"apiKey": 7},
		"contextWindow is at least 0, not -": {"contextWindow": -5},
	} {
		assert.ErrorContains(t, s.Apply(t.Context(), patch), want)
	}
	assert.Equal(t, before, s.Current())
}

func TestEachProviderKeepsItsAddressAndModel(t *testing.T) {
	backend := &store.MemoryBackend{}
	require.NoError(t, open(t, backend).Apply(t.Context(), settings.Patch{"baseUrl": "http://box:1", "model": "small"}))
	require.NoError(t, open(t, backend).Apply(t.Context(), settings.Patch{"provider": "openai"}))
	s := open(t, backend)
	assert.Equal(t, []any{"on", true, false}, []any{s.Current().NetworkPolicy(), s.Current().IsSetUp("ollama"), s.Current().IsSetUp("xai")})
	require.NoError(t, s.Apply(t.Context(), settings.Patch{"provider": "ollama"}))
	assert.Equal(t, []string{"http://box:1", "small", "ask"}, []string{s.Current().BaseURL, s.Current().Model, s.Current().NetworkPolicy()})
}

func TestAKeyGoesOnlyToItsOrigin(t *testing.T) {
	s := open(t, &store.MemoryBackend{})
	require.NoError(t, s.Apply(t.Context(), settings.Patch{"provider": "openai", "apiKey": " secret\n"}))
	e, err := s.Endpoint("openai")
	assert.Equal(t, []any{"secret", nil}, []any{e.Key, err})
	require.NoError(t, s.Apply(t.Context(), settings.Patch{"baseUrl": "https://elsewhere.test/v1"}))
	e, err = s.Endpoint("openai")
	assert.Empty(t, e.Key)
	assert.ErrorContains(t, err, "is not sent to https://elsewhere.test")
}

func TestEachProviderSaysWhetherItsOwnKeyIsStored(t *testing.T) {
	backend := &store.MemoryBackend{}
	s := open(t, backend)
	require.NoError(t, s.Apply(t.Context(), settings.Patch{"provider": "openai", "apiKey": "kept"}))
	require.NoError(t, s.Apply(t.Context(), settings.Patch{"provider": "xai", "apiKey": "passing", "rememberKey": false}))
	assert.Equal(t, []bool{true, true, false}, []bool{row(s, "openai").KeyStored, row(s, "xai").HasKey, row(s, "xai").KeyStored})
	written, err := backend.Secrets(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, written, "passing")
	assert.NotContains(t, fmt.Sprint(s.Event(nil)), "kept")
	assert.True(t, row(open(t, backend), "openai").HasKey)
}
