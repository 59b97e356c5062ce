package toolchain

import (
	"io/fs"
	"strings"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

// lookup is askStat or askOpen, with its path.
type lookup struct{ question, path string }

// answer is to a lookup that was made among many. Without an entry, it must be made again by itself.
type answer struct {
	*entry
	data []byte
}

// findMany answers lookups, one to a line, with their bytes as one Frame and in one trip to storage. It passes
// over what fails, and over a secrets file, whose reading may put a question.
func findMany(files fs.FS, list string) ([]*entry, []byte, error) {
	lines := strings.Split(list, "\n")
	var opened []string
	for _, line := range lines {
		if name, ok := strings.CutPrefix(line, askOpen+" "); ok {
			opened = append(opened, name)
		}
	}
	vfs.Preload(files, opened)
	found, contents := make([]*entry, len(lines)), make([][]byte, len(lines))
	for i, line := range lines {
		var err error
		switch question, name, _ := strings.Cut(line, " "); {
		case question == askStat:
			found[i], err = stat(files, name)
		case vfs.IsSecret(name):
			continue
		default:
			found[i], contents[i], err = open(files, name)
		}
		if err != nil {
			found[i] = nil
		} else if found[i] == nil {
			found[i] = &entry{Missing: true}
		}
	}
	return found, Frame(bridge.Payload{Blobs: contents}), nil
}

// findMany gives an answer for each lookup, or none at all.
func (h Host) findMany(lookups []lookup) (answers []answer) {
	lines := make([]string, len(lookups))
	for i, l := range lookups {
		lines[i] = l.question + " " + l.path
	}
	found, frame, _ := ask[[]*entry](h, askMany, strings.Join(lines, "\n"))
	if contents, _ := Unframe(frame); len(found) == len(lookups) && len(contents.Blobs) == len(lookups) {
		for i := range found {
			answers = append(answers, answer{found[i], contents.Blobs[i]})
		}
	}
	return answers
}
