package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/storage/vfs"
)

// RouteCheck takes the paths of files, and their contents as its blobs. It answers a list of Finding.
const RouteCheck = "/check"

// RouteUndeclared takes a script's path, and its text as its blob. It answers a list of names.
const RouteUndeclared = "/undeclared"

// checkLimit leaves time for the toolchain to load.
const checkLimit = 30 * time.Second

// MaxChecked is the size past which a file is taken for a library or for data, and is not checked.
const MaxChecked = 1 << 20

// Language is how a file is parsed when it is checked.
type Language int

// The languages. Plain is any other text.
const (
	Plain Language = iota
	JavaScript
	TypeScript
	JSON
	CSS
	YAML
	HTML
)

// LanguageOf goes by a file's extension.
func LanguageOf(name string) Language {
	switch strings.ToLower(path.Ext(name)) {
	case ".js", ".mjs", ".cjs", ".jsx":
		return JavaScript
	case ".ts", ".mts", ".cts", ".tsx":
		return TypeScript
	case ".json", ".jsonc", ".webmanifest":
		return JSON
	case ".css":
		return CSS
	case ".yaml", ".yml":
		return YAML
	case ".html", ".htm":
		return HTML
	}
	return Plain
}

// Finding is a problem that Check found. Line counts from 1, and Text is one line.
type Finding struct {
	Path string
	Line int
	Text string
	// AtEnd marks a file that is right as far as it goes, and ends too soon.
	AtEnd bool `json:",omitempty"`
	// Missing is the path that an import names, if there is no such file.
	Missing string `json:",omitempty"`
}

// String gives "path:line: text".
func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Text) }

// Check says which of the named files do not parse, import what does not exist, or hold \n where lines were meant.
// It passes over a file that is not there, is not text or is larger than MaxChecked. After an error, nothing is known.
// files is a vfs.Tree, or a vfs.FS, which also knows what lies on disk outside its tree and may be imported.
func (c Client) Check(ctx context.Context, files interface{ Tree() vfs.Tree }, paths ...string) ([]Finding, error) {
	tree := files.Tree()
	var names []string
	var contents [][]byte
	for _, name := range paths {
		if info, err := tree.Stat(name); err != nil || info.Size() > MaxChecked {
			continue
		}
		if data, err := fs.ReadFile(tree, name); err == nil && worthChecking(name, data) {
			names, contents = append(names, name), append(contents, data)
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, checkLimit, errors.New("the check took too long"))
	defer cancel()
	reply, err := Call[[]Finding](ctx, c.resident(), Job{Route: RouteCheck, Args: names, Blobs: contents, Files: tree})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	findings := reply.Value
	if workspace, ok := files.(vfs.FS); ok {
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return isLeftOut(workspace, f.Missing) })
	}
	for i, f := range findings {
		if vfs.IsSecret(f.Path) {
			findings[i].Text = "there is a fault here, which is not quoted because the file may hold secrets"
		} else if f.Missing != "" {
			findings[i].Text += suggestion(tree, f)
		}
	}
	return findings, nil
}

// Undeclared lists the names that a script uses and does not declare, globals too. The text need not be saved.
func (c Client) Undeclared(ctx context.Context, name, text string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	reply, err := Call[[]string](ctx, c.resident(), Job{Route: RouteUndeclared, Args: name, Blobs: [][]byte{[]byte(text)}})
	return reply.Value, err
}

// worthChecking keeps the toolchain from loading for a file in which it could find nothing.
func worthChecking(name string, data []byte) bool {
	text, _, err := vfs.Decode(data)
	switch language := LanguageOf(name); {
	case err != nil:
		return false
	case language == HTML:
		if lower := strings.ToLower(text); strings.Contains(lower, "<script") || strings.Contains(lower, "<style") {
			return true
		}
	case language != Plain:
		return true
	}
	return strings.Contains(text, `\n`)
}

func isLeftOut(files vfs.FS, name string) bool {
	return name != "" && slices.ContainsFunc(vfs.LeftOutOf(files), func(out vfs.LeftOut) bool {
		folder := strings.TrimSuffix(out.Path, "/")
		return strings.HasPrefix(name+"/", folder+"/") || strings.HasPrefix(folder, name+".") || strings.HasPrefix(folder, name+"/index.")
	})
}

func suggestion(tree vfs.Tree, f Finding) string {
	files, _ := tree.Files() // what can be listed is enough for a hint
	var paths []string
	for _, file := range files {
		if file.Path != f.Path {
			paths = append(paths, file.Path)
		}
	}
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	near := slices.DeleteFunc(vfs.Nearest(paths, f.Missing), func(other string) bool {
		return stem(other) == "index" || path.Ext(f.Missing) != "" && IsScript(other) != IsScript(f.Missing)
	})
	if len(near) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(near, " or ") + "?"
}

// IsScript reports whether a file is JavaScript or TypeScript.
func IsScript(name string) bool {
	return LanguageOf(name) == JavaScript || LanguageOf(name) == TypeScript
}
