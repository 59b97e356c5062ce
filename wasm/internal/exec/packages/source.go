package packages

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"buttercup/wasm/internal/platform/download"
)

// ErrNotFound wraps a server's answer that it has no such file.
var ErrNotFound = errors.New("not found")

// errForbidden is how jsDelivr refuses a package or a file that is too large.
var errForbidden = errors.New("answered with status 403")

// Host is the network and a cache that outlives the page.
type Host interface {
	Download(url string) (download.File, error)
	// DownloadAll gets many URLs side by side, in their order. One that failed has no status.
	DownloadAll(urls []string) []download.File
	Recall(key string) ([]byte, bool)
	Remember(key string, data []byte)
}

// Source reads packages from one CDN, each file once. It is safe for concurrent use.
type Source struct {
	Host Host
	CDN  string
	// Data is the address of jsDelivr's data API, or "". Only Package.Files needs it.
	Data string

	once    sync.Map // cache key to func() ([]byte, error)
	batches sync.Map // package ID to func() *batches
}

// Cached gives what is kept under key, or else makes and keeps it. A failure is not kept past this Source.
func (s *Source) Cached(key string, build func() ([]byte, error)) ([]byte, error) {
	key = s.CDN + " " + key
	get, _ := s.once.LoadOrStore(key, sync.OnceValues(func() ([]byte, error) {
		if data, ok := s.Host.Recall(key); ok {
			return data, nil
		}
		data, err := build()
		if err == nil {
			s.Host.Remember(key, data)
		}
		return data, err
	}))
	return get.(func() ([]byte, error))()
}

func (s *Source) get(address string) ([]byte, error) {
	file, err := s.Host.Download(address)
	switch {
	case err != nil:
		return nil, err
	case file.Status == 404:
		return nil, fmt.Errorf("%s was %w", address, ErrNotFound)
	case file.Status == 403:
		return nil, fmt.Errorf("%s %w%s", address, errForbidden, reason(file.Data))
	case !file.OK():
		return nil, fmt.Errorf("%s answered with status %d%s", address, file.Status, reason(file.Data))
	}
	return file.Data, nil
}

// reason quotes a server's own words for a refusal: the CDN's line of text, or the data API's message. A web page is left out.
func reason(body []byte) string {
	words := struct{ Message string }{}
	if json.Unmarshal(body, &words) != nil {
		words.Message = string(body)
	}
	line := strings.Join(strings.Fields(words.Message), " ")
	if line == "" || len(line) > 300 || line[0] == '<' {
		return ""
	}
	return fmt.Sprintf(": %q", line)
}

// Find picks a package's version. The choice is kept, as a lock file would keep it.
// With the CDN out of reach, the version that was last fetched serves any range that it fits.
func (s *Source) Find(name, versions string) (*Package, error) {
	if versions == "*" || versions == "latest" {
		versions = ""
	}
	if strings.ContainsAny(versions, ":/") {
		return nil, fmt.Errorf("%s is wanted from %q, but packages come only from npm, by version", name, versions)
	}
	last := s.CDN + " last " + name
	data, err := s.Cached("find "+name+"@"+versions, func() ([]byte, error) {
		found, err := s.search(name, versions)
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(found)
		s.Host.Remember(last, data)
		return data, err
	})
	found := &Package{source: s}
	if err == nil {
		err = json.Unmarshal(data, found)
		return found.completed(), err
	}
	if kept, ok := s.Host.Recall(last); ok && json.Unmarshal(kept, found) == nil && found.Satisfies(versions) {
		return found, nil
	}
	return nil, err
}

// search asks the CDN to resolve the range. A plain file server cannot, so the
// range's lowest version and the package without a version are tried next.
func (s *Source) search(name, versions string) (*Package, error) {
	var first error
	for _, version := range slices.Compact([]string{versions, strings.TrimLeft(versions, "^~>=v"), ""}) {
		found, err := s.open(name, version)
		switch {
		case errors.Is(err, download.ErrNotPermitted):
			return nil, fmt.Errorf("the package %s was %w", name, err)
		case errors.Is(err, errForbidden):
			return nil, fmt.Errorf("cannot get the package %s: %w", name, err)
		case err == nil && (version == versions || found.Satisfies(versions)):
			return s.pin(found), nil
		case err == nil && version == "":
			return nil, fmt.Errorf("%s has no version of %s that fits %q; its newest is %s", s.CDN, name, versions, found.Version)
		case first == nil:
			first = err
		}
	}
	return nil, fmt.Errorf("cannot get the package %s: %w", name, first)
}

// pin moves a package to the URL of its exact version, where the CDN has one,
// so that files fetched on different days belong together.
func (s *Source) pin(found *Package) *Package {
	if found.Base == s.base(found.Name, found.Version) {
		return found
	}
	if exact, err := s.open(found.Name, found.Version); err == nil {
		return exact
	}
	return found
}

func (s *Source) base(name, version string) string {
	if version == "" {
		return s.CDN + "/" + name
	}
	return s.CDN + "/" + name + "@" + url.PathEscape(version)
}

func (s *Source) open(name, version string) (*Package, error) {
	found := &Package{Base: s.base(name, version), Whole: true, source: s}
	data, err := s.get(found.Base + "/package.json")
	if err != nil {
		return nil, err
	}
	// Old packages have lists where objects belong; such a field is skipped and the rest is read.
	var oddField *json.UnmarshalTypeError
	if err := json.Unmarshal(data, &found.Manifest); err != nil && !errors.As(err, &oddField) {
		return nil, fmt.Errorf("%s/package.json is not JSON; is the cdnUrl setting right?", found.Base)
	}
	found.Name, found.DevDependencies = name, nil
	return found, nil
}

// Satisfies reports whether the package's version lies in a range. Nothing is known to satisfy a tag.
func (m *Manifest) Satisfies(versions string) bool {
	if versions == "" || versions == "latest" || versions == "*" {
		return true
	}
	constraint, errRange := semver.NewConstraint(versions)
	version, errVersion := semver.NewVersion(m.Version)
	return errRange == nil && errVersion == nil && constraint.Check(version)
}

// URL reads any http or https URL. A package's file comes from the cache if it
// can. Anything else may have changed, so its last copy serves only when there is no answer.
func (s *Source) URL(address string) ([]byte, error) {
	if ref, ok := ParseURL(s.CDN, address); ok {
		found, err := s.Find(ref.Name, ref.Range)
		if err != nil {
			return nil, err
		}
		if ref.Entry == "." {
			return found.Read(found.Script())
		}
		return found.Read(strings.TrimPrefix(ref.Entry, "."))
	}
	data, err := s.get(address)
	if err == nil {
		s.Host.Remember("url "+address, data)
	} else if kept, ok := s.Host.Recall("url " + address); ok && !errors.Is(err, ErrNotFound) {
		return kept, nil
	}
	return data, err
}
