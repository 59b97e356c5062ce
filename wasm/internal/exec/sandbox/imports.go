package sandbox

import (
	"io/fs"
	"strings"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

const (
	// bodyFile is the name under which a function's body that imports is linked.
	bodyFile = "run_js.mjs"
	// bodyOpening stands between its imports and the rest. A model that sees it in an error takes it for its own code.
	bodyOpening = ";export default async function () {"
)

var (
	// leadingImports matches the import statements, and the comments among them, that a text starts with.
	leadingImports = pattern.Lazy(`^(?:(?:\s|//.*|/\*(?s:.*?)\*/)*import\b[\w$\s{},*]*["'][^"'\n]+["'];?)+`)
	// linkedImport matches a dynamic import of a file or a package. The engine itself serves one of a URL.
	linkedImport = pattern.Lazy(`\bawait import\(\s*["'][^"':]+["']`)
)

// asModule makes a function's body into a module, line for line, if it imports anything.
func asModule(body string) (module string, ok bool) {
	imports := leadingImports().FindString(body)
	at := linkedImport().FindStringIndex(body)
	if imports == "" && (at == nil || strings.Count(body[:at[0]], "`")%2 == 1) { // in a template it is only text
		return "", false
	}
	return imports + bodyOpening + body[len(imports):] + "\n}", true
}

// withBody is the workspace with bodyFile added.
type withBody struct{ workspace, body fs.FS }

func addBody(workspace fs.FS, module string) withBody {
	return withBody{workspace, vfs.Memory(map[string]string{bodyFile: module})}
}

func (w withBody) holder(name string) fs.FS {
	if name == bodyFile {
		return w.body
	}
	return w.workspace
}

func (w withBody) Open(name string) (fs.File, error)     { return w.holder(name).Open(name) }
func (w withBody) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.holder(name), name) }
