package vfs

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Clean turns a path as people and models write it (./a, /a, a\b, a/) into
// the form that fs.FS takes. The workspace itself is ".".
func Clean(name string) (string, error) {
	if len(name) > maxPath {
		return "", fmt.Errorf("the path %.40q… is longer than the limit of %d bytes", name, maxPath)
	}
	if !utf8.ValidString(name) {
		return "", fmt.Errorf("the path %q is not valid UTF-8", name)
	}
	if strings.ContainsFunc(name, isControl) {
		return "", fmt.Errorf("the path %q holds a control character", name)
	}
	clean := path.Clean(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"))
	if clean == ".." || strings.HasPrefix(clean, "../") || hasDrive(clean) {
		return "", fmt.Errorf("the path %q is outside the workspace; give one inside it, such as src/app.js", name)
	}
	for part := range strings.SplitSeq(clean, "/") {
		if len(part) > maxName {
			return "", fmt.Errorf("the name %.40q… is longer than the limit of %d bytes", part, maxName)
		}
	}
	return clean, nil
}

// isControl includes the marks that reorder text, with which one name can pass for another.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

func hasDrive(clean string) bool { return len(clean) > 2 && clean[1:3] == ":/" }

// cleanFile is Clean for a path that must name something in the workspace.
func cleanFile(name string) (string, error) {
	clean, err := Clean(name)
	if clean == "." {
		return "", errors.New("the path is empty; name a file or a folder in the workspace")
	}
	return clean, err
}

// fold gives the same key to names that macOS or Windows would take for one.
// Folders are laid out by this key, so it is part of the stored format.
func fold(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return strings.ToLower(strings.ToUpper(norm.NFD.String(name)))
		}
	}
	return strings.ToLower(name)
}

// Fold gives the same key to paths that cannot both be in one workspace.
func Fold(path string) string { return fold(path) }

// difference says how two spellings with one key differ.
func difference(a, b string) string {
	if norm.NFD.String(a) == norm.NFD.String(b) {
		return "Unicode form"
	}
	return "case"
}

// Within reports whether a path is name, or lies in the folder of that name.
func Within(path, name string) bool {
	rest, found := strings.CutPrefix(path, name)
	return found && (rest == "" || rest[0] == '/')
}
