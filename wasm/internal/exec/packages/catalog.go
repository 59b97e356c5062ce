package packages

import (
	"strings"

	"buttercup/wasm/internal/platform/download"
)

// Catalog answers questions about packages as they are now: it keeps nothing.
type Catalog struct {
	Download func(url string) (download.File, error)
	// CDN serves files; Data is jsDelivr's data API, which lists versions and files.
	CDN, Data string
}

// uncached is a Host that forgets everything.
type uncached func(url string) (download.File, error)

func (get uncached) Download(url string) (download.File, error) { return get(url) }
func (uncached) DownloadAll([]string) []download.File           { return nil }
func (uncached) Recall(string) ([]byte, bool)                   { return nil, false }
func (uncached) Remember(string, []byte)                        {}

func (c Catalog) source() *Source {
	return &Source{Host: uncached(c.Download), CDN: strings.TrimRight(c.CDN, "/"), Data: c.Data}
}

// Find picks a package's version by a range, a tag or "".
func (c Catalog) Find(name, versions string) (*Package, error) {
	return c.source().Find(name, versions)
}

// Releases is what has been published of a package.
type Releases struct {
	Tags map[string]string
	// Versions has the newest first.
	Versions []struct{ Version string }
}

// Releases lists a package's tags and versions.
func (c Catalog) Releases(name string) (releases Releases, err error) {
	err = c.source().ask(name, &releases)
	return releases, err
}

// File is one file of a package. Its name is its path from "/".
type File struct {
	Name string
	Size int
}
