package packages

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
)

const (
	// fewFiles is how many files are read each by itself, and not as a batch.
	fewFiles = 8
	// batchFiles bounds one message from the core, and what is lost if the work is stopped.
	batchFiles = 512
)

// batches are a package's prefetched files. Each batch is one entry of the cache, under its number.
type batches struct {
	mu    sync.Mutex
	count int
	files map[string][]byte // as Read keeps them
	// fetching keeps two calls from downloading the same files.
	fetching sync.Mutex
}

func (b *batches) get(file string) ([]byte, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept, ok := b.files[file]
	return kept, ok
}

func (b *batches) add(names []string, contents [][]byte) (number int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, name := range names {
		b.files[name] = contents[i]
	}
	b.count++
	return b.count - 1
}

func (p *Package) batchKey(number int) string {
	return fmt.Sprintf("%s batch %d %s", p.source.CDN, number, p.ID())
}

func (p *Package) batches() *batches {
	load, _ := p.source.batches.LoadOrStore(p.ID(), sync.OnceValue(func() *batches {
		b := &batches{files: map[string][]byte{}}
		for {
			data, _ := p.source.Host.Recall(p.batchKey(b.count))
			packed, errFrame := toolchain.Unframe(data)
			names, errNames := bridge.Unpack[[]string](packed)
			if errFrame != nil || errNames != nil || len(names) != len(packed.Blobs) {
				return b
			}
			b.add(names, packed.Blobs)
		}
	}))
	return load.(func() *batches)()
}

// Prefetch downloads files side by side, so that Read has them at once. They are paths from "/",
// and need not exist. It reports nothing: a file that failed is tried again by Read.
func (p *Package) Prefetch(files []string) {
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	if len(files) <= fewFiles {
		var group sync.WaitGroup
		for _, file := range files {
			group.Go(func() { _, _ = p.Read(file) })
		}
		group.Wait()
		return
	}
	b := p.batches()
	b.fetching.Lock()
	defer b.fetching.Unlock()
	files = slices.DeleteFunc(files, func(file string) bool {
		_, batched := b.get(file)
		_, read := p.source.once.Load(p.source.CDN + " " + p.fileKey(file))
		return batched || read
	})
	for batch := range slices.Chunk(files, batchFiles) {
		if !p.fetchBatch(b, batch) {
			return
		}
	}
}

// PrefetchImports prefetches the files that a module seems to import from its own package.
func (p *Package) PrefetchImports(file, code string) {
	specifiers := relativeImports(code)
	if len(specifiers) <= 2 {
		return // two are often a development and a production build, of which only one is wanted
	}
	var files []string
	for _, specifier := range specifiers {
		files = append(files, p.Likely(path.Join(path.Dir(file), specifier)))
	}
	p.Prefetch(files)
}

// Likely gives the file that Resolve would try first for a path, in a browser.
func (p *Package) Likely(target string) string {
	if target = path.Join("/", cmp.Or(p.ForBrowser(target), "package.json")); path.Ext(target) == "" {
		return target + ".js"
	}
	return target
}

// relativeImports finds the quoted paths after from, import and require. A regular expression would take seconds over a large file.
func relativeImports(code string) (specifiers []string) {
	for at := 0; ; {
		next := strings.Index(code[at:], "./")
		if next < 0 {
			return specifiers
		}
		start := len(strings.TrimRight(code[:at+next], "."))
		at += next + len("./")
		if start == 0 || (code[start-1] != '"' && code[start-1] != '\'') {
			continue
		}
		before := strings.TrimRight(code[:start-1], " (")
		line := strings.TrimSpace(before[max(len(before)-200, 0):])
		line = strings.TrimSpace(line[strings.LastIndexByte(line, '\n')+1:])
		isImport := strings.HasSuffix(before, "from") || strings.HasSuffix(before, "import") || strings.HasSuffix(before, "require")
		isComment := strings.HasPrefix(line, "*") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/**")
		if length := strings.IndexByte(code[start:], code[start-1]); isImport && !isComment && length > 0 {
			specifiers = append(specifiers, code[start:start+length])
		}
	}
}

// fetchBatch reports whether anything was answered.
func (p *Package) fetchBatch(b *batches, files []string) bool {
	urls := make([]string, len(files))
	for i, file := range files {
		urls[i] = p.URL(file)
	}
	var names []string
	var contents [][]byte
	for i, answer := range p.source.Host.DownloadAll(urls) {
		switch {
		case answer.OK():
			names, contents = append(names, files[i]), append(contents, append(answer.Data, present))
		case answer.Status == 404:
			names, contents = append(names, files[i]), append(contents, nil)
		}
	}
	packed, err := bridge.Pack(names, contents...)
	if err != nil || names == nil {
		return false
	}
	p.source.Host.Remember(p.batchKey(b.add(names, contents)), toolchain.Frame(packed))
	return true
}

// ErrNoListing means that a package's files cannot be listed. They can still be read by name.
var ErrNoListing = errors.New("its files cannot be listed")

// Files lists the package's files by the data API, and keeps the list.
func (p *Package) Files() ([]File, error) {
	if p.source.Data == "" {
		return nil, fmt.Errorf("%s: %w without the cdnDataUrl setting", p.ID(), ErrNoListing)
	}
	var listing struct{ Files []File }
	data, err := p.source.Cached("files "+p.ID(), func() ([]byte, error) {
		err := p.source.ask(p.Name+"@"+url.PathEscape(p.Version)+"?structure=flat", &listing)
		if err != nil {
			return nil, err
		}
		return json.Marshal(listing)
	})
	if err == nil {
		err = json.Unmarshal(data, &listing)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", p.ID(), ErrNoListing, err)
	}
	return listing.Files, nil
}

// ask reads the data API.
func (s *Source) ask(about string, into any) error {
	address := strings.TrimRight(s.Data, "/") + "/packages/npm/" + about
	data, err := s.get(address)
	if err == nil && json.Unmarshal(data, into) != nil {
		return fmt.Errorf("%s did not answer as jsDelivr's data API does; is the cdnDataUrl setting right?", address)
	}
	return err
}
