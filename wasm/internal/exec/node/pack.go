package node

import (
	"fmt"
)

// A pack is a run of records, each `<kind><size> <path>\0` and then the bytes of a file or a failure.
// js/inner/node/files.js reads them. A folder's record comes before those of what it holds.
type pack []byte

// The kinds of record.
const (
	wholeFile      = 'f'
	namedFile      = 'n' // its bytes come on request
	listedFolder   = 'd' // all its names follow. By itself it is not one of its parent's names
	unlistedFolder = 'u'
	hiddenFolder   = 'h' // unlisted, and left out of its parent's names
	failure        = 'e'
)

func (p *pack) add(kind byte, name string, size int64) {
	*p = fmt.Appendf(*p, "%c%d %s\x00", kind, size, name)
}

// addResult records a file's bytes, or why there are none.
func (p *pack) addResult(name string, data []byte, err error) {
	kind := byte(wholeFile)
	if err != nil {
		kind, data = failure, []byte(err.Error())
	}
	p.add(kind, name, int64(len(data)))
	*p = append(*p, data...)
}
