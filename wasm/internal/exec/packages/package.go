package packages

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"

	"buttercup/wasm/internal/platform/download"
)

// Package is one version of a package on a CDN.
type Package struct {
	Manifest
	// Base is the URL that its files are under.
	Base string
	// Whole is unset in a cached copy that was kept with fewer of the manifest's fields.
	Whole  bool
	source *Source
}

// completed reads the manifest again if it is not whole and can be had.
func (p *Package) completed() *Package {
	if p.Whole {
		return p
	}
	if data, err := p.Read("/package.json"); err == nil {
		name := p.Name
		_ = json.Unmarshal(data, &p.Manifest) // a field of another type is skipped
		p.Name, p.DevDependencies = name, nil
	}
	return p
}

// ID is name@version.
func (p *Package) ID() string { return p.Name + "@" + p.Version }

// URL is the address of a file, given by its path from "/".
func (p *Package) URL(file string) string {
	return p.Base + (&url.URL{Path: file}).EscapedPath()
}

// present ends a file as it is kept, to tell an empty file from none.
const present = '+'

func (p *Package) fileKey(file string) string { return "file " + p.ID() + file }

func (p *Package) kept(file string) ([]byte, error) {
	if kept, ok := p.batches().get(file); ok {
		return kept, nil
	}
	return p.source.Cached(p.fileKey(file), func() ([]byte, error) {
		data, err := p.source.get(p.URL(file))
		if errors.Is(err, ErrNotFound) {
			return nil, nil
		}
		return append(data, present), err
	})
}

// Read gives a file's bytes. That it is absent is remembered too, so that Resolve works offline.
func (p *Package) Read(file string) ([]byte, error) {
	kept, err := p.kept(file)
	if err != nil {
		return nil, err
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("%s%s was %w", p.ID(), file, ErrNotFound)
	}
	return kept[: len(kept)-1 : len(kept)-1], nil
}

// Resolve finds the file that a path stands for, as Node.js does: with an extension added, or as a folder.
func (p *Package) Resolve(target string) (string, error) {
	candidates := []string{target + ".js", path.Join(target, "index.js"), target + ".mjs", target + ".cjs", target + ".json"}
	if path.Ext(target) != "" {
		candidates = append([]string{target}, candidates...)
	}
	var failure error
	for _, file := range candidates {
		_, err := p.Read(file)
		switch {
		case err == nil || errors.Is(err, download.ErrNotPermitted):
			return file, err
		case !errors.Is(err, ErrNotFound):
			failure = cmp.Or(failure, err) // go on: a 404 without CORS headers looks like this
		}
	}
	if main := p.folderMain(target); main != target {
		return p.Resolve(main)
	}
	return "", cmp.Or(failure, fmt.Errorf("%s has no file %s", p.ID(), target))
}

// folderMain follows a folder's own package.json, by which older packages offer sub-paths.
func (p *Package) folderMain(folder string) string {
	var nested Manifest
	data, err := p.Read(path.Join(folder, "package.json"))
	if err != nil || json.Unmarshal(data, &nested) != nil {
		return folder
	}
	main := path.Join(folder, cmp.Or(text(nested.Module), text(nested.Main)))
	if path.Ext(main) == "" && main != folder {
		return main + ".js"
	}
	return main
}

// ImportsMany reports whether a module imports hundreds of its package's files.
func ImportsMany(code string) bool { return len(relativeImports(code)) >= 200 }

// Prebuilt names one file that holds all of a package whose main entry is hundreds of files; else "".
func (p *Package) Prebuilt() string {
	file := map[string]string{
		"pixi.js": "/dist/pixi.mjs",
		"d3":      "/dist/d3.min.js",
	}[p.Name]
	if file != "" {
		if _, err := p.Read(file); err != nil {
			return ""
		}
		return file
	}
	// Libraries of icons often have a module for each icon, and all of them in their CommonJS build.
	entry, _ := p.Target(".")
	main := path.Join("/", text(p.Main))
	if path.Ext(entry) == "" || path.Ext(main) == "" || main == entry {
		return ""
	}
	if code, _ := p.Read(entry); !ImportsMany(string(code)) {
		return ""
	}
	if code, err := p.Read(main); err != nil || len(relativeImports(string(code))) > 0 {
		return ""
	}
	return main
}
