package guidance

import (
	"slices"
	"strings"
	"unicode"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// globals are those of browsers and Node that start with a small letter.
const globals = "fetch alert confirm prompt open close print escape unescape eval atob btoa " +
	"parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent structuredClone " +
	"setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate queueMicrotask requestAnimationFrame cancelAnimationFrame " +
	"requestIdleCallback getComputedStyle getSelection matchMedia addEventListener removeEventListener dispatchEvent postMessage scrollTo scrollBy " +
	"createImageBitmap reportError window document console navigator location history screen crypto performance localStorage sessionStorage " +
	"indexedDB caches customElements speechSynthesis visualViewport innerWidth innerHeight scrollX scrollY devicePixelRatio event parent top " +
	"pageXOffset pageYOffset outerWidth outerHeight origin opener frames scroll focus blur self globalThis global process module exports importScripts chrome browser __dirname __filename"

var library = pattern.Lazy(`<script[^>]* src="(?:https?:)?//[^"]*"`)

// newlyUndeclared lists the names that a script uses without declaring them, and did not before. They are none where they could not be looked for.
func (j *job) newlyUndeclared(path, before, after string) []string {
	names := j.undeclared(path, after)
	if len(names) == 0 {
		return nil
	}
	old := j.undeclared(path, before)
	if len(old) == 0 && j.wasBroken(path) {
		old = repomap.Names(before)
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(old, name) })
}

func (j *job) wasBroken(path string) bool {
	problems, _ := j.Check(j.ctx, j.start, path)
	return len(problems) > 0
}

func (j *job) undeclared(path, text string) []string {
	if j.err != nil || text == "" {
		return nil
	}
	names, _ := j.Undeclared(j.ctx, path, text)
	return names
}

// isGlobal reports whether a name may be the platform's, an element's id, a library's, or one that other scripts take for granted too.
func (j *job) isGlobal(name, path string) bool {
	const mostAsked = 3
	isConstant := isUpper(name) && strings.Contains(name, "_")
	if len(j.project.Definers(name)) == 0 && !isConstant && !unicode.IsLower(rune(name[0])) || hasWord(globals, name) {
		return true
	}
	if page := j.file(j.pageOf([]string{path})).Text; slices.Contains(idsIn(page), name) || slices.ContainsFunc(library().FindAllString(page, -1), func(tag string) bool { return hasWord(tag, name) }) {
		return true
	}
	users := slices.DeleteFunc(slices.Clone(j.project.Files), func(file repomap.File) bool {
		return file.Path == path || !repomap.IsScript(file.Path) || !hasWord(file.Text, name)
	})
	return slices.ContainsFunc(users[:min(len(users), mostAsked)], func(file repomap.File) bool { return slices.Contains(j.undeclared(file.Path, file.Text), name) })
}
