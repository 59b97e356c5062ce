package packages_test

import (
	"encoding/json"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/platform/download/downloadtest"
)

const cdn = "https://cdn.test/npm"

// host is a web, and a cache that outlives each Source.
type host struct {
	downloadtest.Web
	t       *testing.T
	kept    sync.Map
	recalls atomic.Int32
}

func newHost(t *testing.T, files map[string]string) *host {
	return &host{Web: downloadtest.Web{Files: files}, t: t}
}

func (h *host) Download(url string) (download.File, error) { return h.Client().Get(h.t.Context(), url) }
func (h *host) source() *packages.Source                   { return &packages.Source{Host: h, CDN: cdn} }

func (h *host) DownloadAll(urls []string) (files []download.File) {
	for _, url := range urls {
		file, _ := h.Download(url)
		files = append(files, file)
	}
	return files
}

func (h *host) Remember(key string, data []byte) { h.kept.Store(key, data) }

func (h *host) Recall(key string) ([]byte, bool) {
	h.recalls.Add(1)
	value, ok := h.kept.Load(key)
	data, _ := value.([]byte)
	return data, ok
}

func TestSpecifiersAndAddressesNameAPackage(t *testing.T) {
	for text, want := range map[string]packages.Ref{
		"react":                                  {Name: "react", Entry: "."},
		"npm:@a/b@^1.2/c/":                       {Name: "@a/b", Range: "^1.2", Entry: "./c"},
		"a/../../b":                              {Name: "a", Entry: "./b"},
		"https://esm.sh/react-dom@19/client?dev": {Name: "react-dom", Range: "19", Entry: "./client"},
		"https://cdn.jsdelivr.net/npm/d3@%5E7/+esm":      {Name: "d3", Range: "^7", Entry: "."},
		"https://unpkg.com/three@0.1.0/build/three.js#x": {Name: "three", Range: "0.1.0", Entry: "/build/three.js"},
		cdn + "/a/%2e%2e/b.js":                           {Name: "a", Entry: "/b.js"},
		"./a":                                            {},
		"@scope":                                         {},
		"https://unpkg.com.elsewhere.test/a":             {},
	} {
		ref, ok := packages.ParseURL(cdn, text)
		if !ok {
			ref, ok = packages.ParseBare(text)
		}
		assert.Equal(t, want, ref, text)
		assert.Equal(t, want.Name != "", ok, text)
	}
}

func TestAnEntryIsTheFileThatABrowserShouldGet(t *testing.T) {
	for _, c := range []struct{ manifest, entry, want string }{
		{`{}`, ".", "/index.js"},
		{`{"main": "cjs.js", "module": "./esm.js", "browser": {"fs": false}}`, ".", "/esm.js"},
		{`{"exports": "./a.js", "main": "b.js"}`, ".", "/a.js"},
		{`{"exports": {"node": "./n.js", "require": "./r.js", "import": {"types": "./t.d.ts", "default": "./i.js"}}}`, ".", "/i.js"},
		{`{"exports": {".": [{"worker": "./w.js"}, {"require": "./r.js"}]}}`, ".", "/r.js"},
		{`{"exports": {"./x/*": "./deep/*.js", "./*": "./all/*"}}`, "./x/a/b", "/deep/a/b.js"},
		{`{"exports": {".": "./a.js"}}`, "./dist/a.css", "/dist/a.css"},
		{`{"main": "../../other/a.js"}`, ".", "/other/a.js"},
	} {
		var m packages.Manifest
		require.NoError(t, json.Unmarshal([]byte(c.manifest), &m))
		got, err := m.Target(c.entry)
		require.NoError(t, err)
		assert.Equal(t, c.want, got, c.manifest)
	}
}

func TestAVersionIsFoundOnAPlainFileServerAndThenHeld(t *testing.T) {
	h := newHost(t, map[string]string{
		cdn + "/a/package.json":       `{"version": "2.1.0", "dependencies": []}`,
		cdn + "/a@2.1.0/package.json": `{"version": "2.1.0"}`,
		cdn + "/a@1.0.0/package.json": `{"version": "1.0.0"}`,
	})
	find := func(versions string) string {
		found, err := h.source().Find("a", versions)
		if err != nil {
			return err.Error()
		}
		return found.Base
	}
	assert.Equal(t, cdn+"/a@1.0.0", find("^1.0.0"))
	assert.Equal(t, cdn+"/a@2.1.0", find("^2.0.0"))
	assert.Equal(t, cdn+"/a@2.1.0", find("latest"))
	assert.Contains(t, find("^3"), `fits "^3"; its newest is 2.1.0`)
	assert.Contains(t, find("github:a/b"), "only from npm")

	h.Files[cdn+"/a/package.json"] = `{"version": "2.2.0"}`
	assert.Equal(t, cdn+"/a@2.1.0", find("*"), "a new release must not change a working app")
	h.Offline = true
	assert.Equal(t, cdn+"/a@2.1.0", find("~2.1"), "a range that was never asked for")
	assert.Contains(t, find("^3"), "did not answer")
}

func TestWhatIsAbsentIsRememberedButAFailureIsNot(t *testing.T) {
	h := newHost(t, map[string]string{
		cdn + "/a@1.0.0/package.json": `{"version": "1.0.0"}`,
		cdn + "/a@1.0.0/lib/index.js": "",
		cdn + "/a@1.0.0/late.js":      downloadtest.Down,
	})
	resolve := func(target string) (string, error) {
		found, err := h.source().Find("a", "1.0.0")
		require.NoError(t, err)
		return found.Resolve(target)
	}
	_, err := resolve("/late.js")
	require.ErrorContains(t, err, "did not answer")
	h.Files[cdn+"/a@1.0.0/late.js"] = "here"
	for _, h.Offline = range []bool{false, true} {
		for target, want := range map[string]string{"/lib": "/lib/index.js", "/late.js": "/late.js"} {
			got, err := resolve(target)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
}
