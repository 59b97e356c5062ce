package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/text/phrase"
)

func (r *reader) changesOnly(got fields) []expectation {
	n := got["changes_only"]
	if n.Kind != yaml.SequenceNode {
		r.fail(n, "changes_only takes a list of files and folders, or [] for none")
	}
	var allowed []string
	for _, entry := range n.Content {
		allowed = append(allowed, r.path(entry, "changes_only"))
	}
	r.changed = append(r.changed, allowed...)
	return []expectation{changesOnly(allowed)}
}

// changesOnly holds that no file outside some files and folders is made, changed or removed.
func changesOnly(allowed []string) expectation {
	text := "no file changes"
	if len(allowed) > 0 {
		text += " but " + phrase.Clip(strings.Join(allowed, ", "), 120)
	}
	return expectation{text: text, upperBound: true, check: func(run *Run) *miss {
		changed := run.Trace.Files()
		for _, name := range slices.Sorted(maps.Keys(changed)) {
			if !slices.ContainsFunc(allowed, func(place string) bool { return strings.HasPrefix(name+"/", place+"/") }) {
				return &miss{found: fmt.Sprintf("%s was %s", trace.Excerpt(name), changed[name].Artifact.Change), near: changed[name]}
			}
		}
		for _, call := range run.Trace.Of(trace.ToolCalled) {
			if call.Normalized == "shell" && call.AdapterID != Own && call.Patched == nil && !run.script(call).onlyReads() {
				return &miss{found: "the trace does not show which files were changed by " + describe(call), near: call}
			}
		}
		return nil
	}}
}
