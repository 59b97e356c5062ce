package toolbox

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"buttercup/wasm/internal/storage/vfs"
)

// leftOut explains a path that the workspace lacks although it is on disk, or is nil.
func (w Workspace) leftOut(name string) error {
	for _, out := range vfs.LeftOutOf(w.FS) {
		if !out.Ignored && (vfs.Within(name, out.Path) || vfs.Within(out.Path, name)) {
			return fmt.Errorf("%s is on disk, but is left out of the workspace (%s): no tool can read or change it", out.Path, out.Why)
		}
	}
	return nil
}

// leftOutNote tells of what a script names and cannot see, since to the script it does not exist, and rm -f of it succeeds.
func (w Workspace) leftOutNote(script string) []string {
	var named []string
	for _, out := range vfs.LeftOutOf(w.FS) {
		if len(named) < namedChanges && mentions(script, out.Path) {
			named = append(named, fmt.Sprintf("%s (%s)", out.Path, out.Why))
		}
	}
	if len(named) == 0 {
		return nil
	}
	return []string{"On disk but left out of the workspace, so neither seen nor changed: " + strings.Join(named, ", ") + "."}
}

// mentions reports whether a script has a path's last name as a word, or all of its folder by a glob.
func mentions(script, name string) bool {
	folder, base := path.Split(name)
	const edge = `[\s/"'=;&|<>()]`
	word, err := regexp.Compile(edge + "(" + regexp.QuoteMeta(base) + "|" + regexp.QuoteMeta(folder) + `\*)` + edge)
	return err == nil && word.MatchString(" "+script+" ")
}
