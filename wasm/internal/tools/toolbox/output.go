package toolbox

import (
	"fmt"
	"strings"

	"buttercup/wasm/internal/tools/tool"
)

// output gathers a result line by line, up to the limit. A tool that fills one
// knows where it stopped, and so can say exactly how to get the rest.
type output struct {
	limit tool.Limit
	text  strings.Builder
	lines int
}

// noteRoom is the room kept for a tool's closing notes.
const noteRoom = 400

// newOutput starts a result with the remarks so far.
func (w Workspace) newOutput() *output {
	limit := tool.LimitFor(0)
	if w.Limit != nil {
		limit.Lines, limit.Bytes = w.Limit()
	}
	limit.Bytes = max(limit.Bytes-noteRoom, limit.Bytes/2)
	out := &output{limit: limit}
	out.limit.Lines = max(limit.Lines-len(*w.remarks), 1)
	out.text.WriteString(w.remarked())
	return out
}

// add appends a line if it fits, and reports whether it did.
func (s *output) add(line string) bool {
	if s.lines >= s.limit.Lines || s.text.Len()+len(line) >= s.limit.Bytes {
		return false
	}
	s.lines++
	s.text.WriteString(line)
	s.text.WriteByte('\n')
	return true
}

// note appends a remark of the tool's own, in brackets.
func (s *output) note(format string, args ...any) {
	s.text.WriteString("[" + fmt.Sprintf(format, args...) + "]\n")
}

func (s *output) String() string { return strings.TrimSuffix(s.text.String(), "\n") }
