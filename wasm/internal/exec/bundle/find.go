package bundle

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/pattern"
)

var (
	scheme = pattern.Lazy(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	web    = regexp.MustCompile(`^(?i:https?:)?//`)
)

func isWeb(reference string) bool { return web.MatchString(reference) }

func isRelative(specifier string) bool {
	return strings.HasPrefix(specifier, "/") || strings.HasPrefix(specifier+"/", "./") || strings.HasPrefix(specifier+"/", "../")
}

// urlOf gives the URL of a workspace path. A URL is its own.
func urlOf(file string) string {
	if isWeb(file) {
		return file
	}
	return toolchain.Root + (&url.URL{Path: "/" + file}).EscapedPath()[1:]
}

// webAddress resolves a reference if it, or the file that holds it, is on the web.
func webAddress(reference, from string) (string, bool) {
	if !isWeb(reference) && !isWeb(from) {
		return "", false
	}
	base, errBase := url.Parse(urlOf(from))
	target, errTarget := url.Parse(reference)
	if errBase != nil || errTarget != nil {
		return reference, true // the download says what is wrong with it
	}
	return base.ResolveReference(target).String(), true
}

// locate resolves a URL in HTML or CSS. It gives no module for those that name no file, such as "#a" and data: URLs.
func (l *linker) locate(reference, from string) (module, error) {
	reference = strings.TrimSpace(reference)
	if reference == "" || reference[0] == '#' || (scheme().MatchString(reference) && !isWeb(reference)) {
		return module{}, nil
	}
	if address, ok := webAddress(reference, from); ok {
		return module{onWeb, address}, nil
	}
	file, err := l.find(reference, from, asWritten)
	return module{inWorkspace, file}, err
}

// asWritten and scriptEndings list the files that a path may stand for.
func asWritten(name string) []string { return []string{name} }

func scriptEndings(name string) []string {
	names := []string{name}
	if stem, ok := strings.CutSuffix(name, ".js"); ok {
		names = append(names, stem+".ts", stem+".tsx") // TypeScript imports a file by its compiled name
	}
	for _, stem := range []string{name, path.Join(name, "index")} {
		for _, extension := range []string{".tsx", ".ts", ".jsx", ".js", ".mjs", ".json"} {
			names = append(names, stem+extension)
		}
	}
	return names
}

// find resolves a reference in the workspace file from.
func (l *linker) find(reference, from string, endings func(string) []string) (string, error) {
	files := l.candidates(reference, from, endings)
	if i := slices.IndexFunc(files, l.isFile); i >= 0 {
		return files[i], nil
	}
	return "", errors.New(l.missing(files[0]))
}

// candidates lists the files that a reference may name, best first. A path from "/" starts
// at the site's root, which is the entry's folder or one above it, or its public/.
func (l *linker) candidates(reference, from string, endings func(string) []string) (files []string) {
	name := withoutQuery(strings.ReplaceAll(reference, `\`, "/"))
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	if !strings.HasPrefix(name, "/") {
		return endings(under(path.Dir(from), name))
	}
	if l.config.PublicDir != "" {
		files = slices.Concat(endings(under(l.root(), name)), endings(under(l.publicDir(), name)))
	}
	for _, folder := range l.folders() {
		files = slices.Concat(files, endings(under(folder, name)), endings(under(path.Join(folder, "public"), name)))
	}
	return files
}

// withoutQuery also drops a fragment.
func withoutQuery(reference string) string { return reference[:strings.IndexAny(reference+"?", "?#")] }

// under joins as a URL does: ".." stops at the root.
func under(folder, name string) string { return path.Clean(path.Join("/", folder, name)[1:]) }

// missing says that a file is not there, and names one that differs only by folder, case or extension.
func (l *linker) missing(name string) string {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	near, budget := "", 2000
	_ = fs.WalkDir(l.files, ".", func(file string, d fs.DirEntry, err error) error {
		if budget--; err != nil || budget < 0 {
			return fs.SkipAll
		}
		sameName := strings.EqualFold(path.Base(file), path.Base(name))
		sameKind := isScript(file) == isScript(name) && isAsset(file) == isAsset(name)
		if !d.IsDir() && (sameName || (near == "" && sameKind && strings.EqualFold(stem(file), stem(name)))) {
			near = file
		}
		return nil
	})
	if near != "" {
		return fmt.Sprintf("there is no file %s; did you mean %s?", name, near)
	}
	return "there is no file " + name
}

func dataURL(mediaType string, data []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}
