package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"buttercup/wasm/internal/storage/store"
)

// NearKey gives one key to names that a model cannot tell apart, or spells in its own way: they differ in Unicode
// form, in the kind of space, quote or dash, in width, or by a space where a script that uses none meets another.
func NearKey(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return name
	}
	runes := []rune(strings.Map(plainRune, norm.NFC.String(name)))
	var key strings.Builder
	for i, r := range runes {
		if r != ' ' || i == 0 || i == len(runes)-1 || unspaced(runes[i-1]) == unspaced(runes[i+1]) {
			key.WriteRune(r)
		}
	}
	return key.String()
}

func plainRune(r rune) rune {
	switch {
	case unicode.Is(unicode.Zs, r):
		return ' '
	case strings.ContainsRune("‘’‚‛ʼ′", r):
		return '\''
	case strings.ContainsRune("“”„‟″", r):
		return '"'
	case strings.ContainsRune("‐‑‒–—−", r):
		return '-'
	case strings.ContainsRune("\u00ad\u200b\u2060\ufe0f\ufeff", r): // these show as nothing
		return -1
	case '！' <= r && r <= '～' && r != '／':
		return r - '！' + '!'
	}
	return r
}

func unspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// Resolve spells a clean path as files does. Each part that is not there becomes the one name in its folder
// with the same NearKey; from the first that has none, the path stays as written. Several are an error.
func Resolve(files fs.FS, name string) (string, error) {
	if _, err := fs.Stat(files, name); !errors.Is(err, fs.ErrNotExist) || name == "." {
		return name, nil
	}
	folder, err := Resolve(files, path.Dir(name))
	if err != nil {
		return "", err
	}
	written := path.Join(folder, path.Base(name))
	base := path.Base(name)
	key := NearKey(base)
	var near []string
	for _, other := range namesIn(files, folder) {
		if other == base {
			return written, nil
		}
		if NearKey(other) == key {
			near = append(near, path.Join(folder, other))
		}
	}
	slices.Sort(near)
	switch len(near) {
	case 0:
		return written, nil
	case 1:
		return near[0], nil
	}
	return "", fmt.Errorf("%s does not exist, and several names look like it: give one of %+q", name, near)
}

// namesIn lists what can be read of a folder, in any order. Each new file is looked for here, so a tree is spared the making of paths.
func namesIn(files fs.FS, folder string) (names []string) {
	stored, ok := files.(interface{ Tree() Tree })
	if !ok {
		entries, _ := fs.ReadDir(files, folder) // a folder that is not there has no other spelling
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	t := stored.Tree()
	defer runtime.KeepAlive(t.pin)
	top, err := t.find(folder)
	if err != nil || !top.folder || top.id.IsZero() {
		return nil
	}
	for level := []store.ID{top.id}; len(level) > 0; {
		nodes, _ := store.Decode(t.pin.Store, decodeNode, level...) // those that cannot be read are nil
		level = nil
		for _, n := range nodes {
			for i := 0; n != nil && i < len(n.entries); i++ {
				if n.branch {
					level = append(level, n.entries[i].id)
				} else {
					names = append(names, n.entries[i].name)
				}
			}
		}
	}
	return names
}

// Nearest picks the few paths that a missing one may have been meant for: those of the same name,
// whatever its case, folder or extension, or else those that are the fewest typing errors away.
func Nearest(paths []string, name string) (nearest []string) {
	const most = 5
	loose := func(name string) string { return strings.ToLower(NearKey(name)) }
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	wanted := loose(name)
	length := utf8.RuneCountInString(wanted)
	best := min(utf8.RuneCountInString(stem(wanted))/3, 3)
	for _, other := range paths {
		key, distance := loose(other), 0
		if stem(key) != stem(wanted) {
			if gap := utf8.RuneCountInString(key) - length; max(gap, -gap) > best {
				continue
			}
			distance = levenshtein.ComputeDistance(key, wanted)
		}
		if distance < best {
			best, nearest = distance, nil
		}
		if distance == best {
			nearest = append(nearest, other)
		}
	}
	return slices.Clip(nearest[:min(len(nearest), most)])
}
