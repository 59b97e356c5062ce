// Package packages finds npm packages and their files on a CDN. It needs
// nothing of the CDN but files at <cdn>/<name>[@<version>]/<file>.
package packages

import (
	"net/url"
	"path"
	"regexp"
	"strings"
)

// Ref is what an import asks of a package.
type Ref struct {
	Name string
	// Range is a version, a range or a tag; "" leaves the choice open.
	Range string
	// Entry is "." or "./sub", to be looked up in package.json, or "/dir/file" as it is.
	Entry string
}

var bare = regexp.MustCompile(`^((?:@\w[\w.~-]*/)?\w[\w.~-]*)(?:@([^/]+))?(/.*)?$`)

// ParseBare reads "name", "@scope/name/sub", "name@1.2/sub" or "npm:name".
func ParseBare(specifier string) (Ref, bool) {
	m := bare.FindStringSubmatch(strings.TrimPrefix(specifier, "npm:"))
	if m == nil {
		return Ref{}, false
	}
	// Cleaning keeps an entry inside its package.
	return Ref{Name: m[1], Range: m[2], Entry: "." + strings.TrimSuffix(path.Clean("/"+m[3]), "/")}, true
}

// mirror is a public CDN of npm. Its URLs are read from the user's CDN instead,
// so that a page has one copy of a package however it is named, from one host.
type mirror struct {
	prefix string
	// builds is set where a URL names an import, not a file.
	builds bool
}

func mirrors(cdn string) []mirror {
	return []mirror{
		{prefix: cdn + "/"},
		{prefix: "https://cdn.jsdelivr.net/npm/"},
		{prefix: "https://unpkg.com/"},
		{prefix: "https://esm.sh/", builds: true},
		{prefix: "https://esm.run/", builds: true},
		{prefix: "https://cdn.skypack.dev/", builds: true},
	}
}

// ParseURL reads the URL of a package, or of a file in one, on cdn or a well-known CDN.
func ParseURL(cdn, address string) (Ref, bool) {
	for _, m := range mirrors(cdn) {
		rest, ok := strings.CutPrefix(address, m.prefix)
		if !ok {
			continue
		}
		rest, _, _ = strings.Cut(rest, "#")
		rest, _, _ = strings.Cut(rest, "?")
		rest, err := url.PathUnescape(rest)
		rest, built := strings.CutSuffix(rest, "/+esm")
		ref, ok := ParseBare(rest)
		if ref.Entry != "." && !m.builds && (!built || path.Ext(rest) != "") {
			ref.Entry = strings.TrimPrefix(ref.Entry, ".")
		}
		return ref, ok && err == nil
	}
	return Ref{}, false
}

// IsBuiltin reports whether a specifier names a module of Node.js.
func IsBuiltin(specifier string) bool {
	name, _, _ := strings.Cut(specifier, "/")
	switch name {
	case "assert", "async_hooks", "buffer", "child_process", "crypto", "dns", "events", "fs", "http", "http2", "https",
		"module", "net", "os", "path", "perf_hooks", "process", "querystring", "readline", "stream", "tls", "tty",
		"url", "util", "vm", "worker_threads", "zlib":
		return true
	}
	return strings.HasPrefix(name, "node:")
}
