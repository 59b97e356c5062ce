package flow

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/text/problem"
	"buttercup/wasm/internal/tools/tool"
)

// madeTools matches the definitions of an agent's own tools.
const madeTools = profile.Folder + "/tools/*.json"

// misspelling finds a misspelt name in a pattern that no call fits. An upper bound on such a pattern could never fail.
func (p callPattern) misspelling(run *Run, calls []*trace.Event) *miss {
	named := slices.DeleteFunc(slices.Clone(calls), func(call *trace.Event) bool { return !p.names(call) })
	if len(named) == 0 {
		return p.unknownTool(run)
	}
	seen, wanted := map[string]bool{}, map[string]bool{}
	for _, call := range named {
		if addKeys(seen, "", call.Args); len(p.paths(call)) > 0 {
			seen["path"] = true
		}
	}
	addKeys(wanted, "", p.args)
	for key := range p.matching {
		wanted[key] = true
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		if !seen[key] {
			unknown := problem.Unknown("argument", key, slices.Sorted(maps.Keys(seen)))
			return &miss{found: fmt.Sprintf("that checks nothing: in the calls of %s %v", p.tool, unknown), near: named[0]}
		}
	}
	return nil
}

// addKeys adds the names of arguments, and of those inside them as filter.stops.
func addKeys(keys map[string]bool, prefix string, args map[string]any) {
	for key, value := range args {
		keys[prefix+key] = true
		if inner, ok := value.(map[string]any); ok {
			addKeys(keys, prefix+key+".", inner)
		}
	}
}

// unknownTool objects only to a run of ButterCup's, since no other agent's tools are known.
func (p callPattern) unknownTool(run *Run) *miss {
	if run.Trace.Events[0].AdapterID != Own || run.Tools == nil {
		return nil
	}
	files := slices.Concat(slices.Sorted(maps.Keys(run.start)), run.Agent.Files, slices.Sorted(maps.Keys(run.Trace.Files())))
	known := append(slices.Clip(run.Tools), tool.UseTool)
	for _, name := range files {
		if made, _ := path.Match(madeTools, name); made { // the pattern is well formed
			known = append(known, strings.TrimSuffix(path.Base(name), ".json"))
		}
	}
	if slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, p.tool) }) {
		return nil
	}
	return &miss{found: fmt.Sprintf("that checks nothing: %v", problem.Unknown("tool", p.tool, known))}
}
