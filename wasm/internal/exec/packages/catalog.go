package packages

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path"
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
func (uncached) Recall(string) ([]byte, bool)                   { return nil, false }
func (uncached) Remember(string, []byte)                        {}

func (c Catalog) source() *Source {
	return &Source{Host: uncached(c.Download), CDN: strings.TrimRight(c.CDN, "/")}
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
	err = c.ask(name, &releases)
	return releases, err
}

// File is one file of a package. Its name is its path from "/".
type File struct {
	Name string
	Size int
}

// Files lists a package's files.
func (c Catalog) Files(p *Package) ([]File, error) {
	var listing struct{ Files []File }
	err := c.ask(p.Name+"@"+url.PathEscape(p.Version)+"?structure=flat", &listing)
	return listing.Files, err
}

func (c Catalog) ask(about string, into any) error {
	address := strings.TrimRight(c.Data, "/") + path.Join("/packages/npm", about)
	data, err := c.source().get(address)
	if err == nil && json.Unmarshal(data, into) != nil {
		return fmt.Errorf("%s did not answer as jsDelivr's data API does; is the cdnDataUrl setting right?", address)
	}
	return err
}
