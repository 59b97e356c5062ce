package flow

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/text/phrase"
)

// callPattern describes tool calls.
type callPattern struct {
	tool string
	args map[string]any
	// exact refuses arguments that are not in args, ignoring or matching.
	exact     bool
	ignoring  []string
	matching  map[string]*regexp.Regexp
	succeeded *bool
}

// names accepts a tool's own name, or ButterCup's for the same job. A patch may do several.
func (p callPattern) names(call *trace.Event) bool {
	return p.namesTool(call) || len(call.Patched[strings.ToLower(p.tool)]) > 0
}

func (p callPattern) namesTool(call *trace.Event) bool {
	return strings.EqualFold(p.tool, call.ToolName) || strings.EqualFold(p.tool, call.Normalized)
}

func (p callPattern) fits(t *trace.Trace, call *trace.Event) bool {
	return p.names(call) && len(p.differences(t, call)) == 0
}

// paths lists what the argument path may stand for in a call: itself, and each file that the call concerns.
func (p callPattern) paths(call *trace.Event) []string {
	paths := call.Paths
	if p.names(call) && !p.namesTool(call) {
		paths = call.Patched[strings.ToLower(p.tool)]
	}
	if own, ok := call.Args["path"].(string); ok {
		return append([]string{own}, paths...)
	} else if p.exact || call.Args["path"] != nil {
		return nil
	}
	return paths
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// differences lists all but the name that keeps a call from fitting, for the one of its paths that fits best.
func (p callPattern) differences(t *trace.Trace, call *trace.Event) (fewest []string) {
	paths := p.paths(call)
	if len(paths) == 0 {
		return p.differencesOf(t, call, maps.Clone(call.Args))
	}
	for i, name := range paths {
		args := maps.Clone(call.Args)
		if want, ok := p.args["path"].(string); ok && cleanPath(want) == cleanPath(name) {
			name = want
		}
		args["path"] = name
		if found := p.differencesOf(t, call, args); i == 0 || len(found) < len(fewest) {
			fewest = found
		}
	}
	return fewest
}

// differencesOf is differences with these arguments, which it uses up.
func (p callPattern) differencesOf(t *trace.Trace, call *trace.Event, args map[string]any) []string {
	var found []string
	for _, key := range slices.Sorted(maps.Keys(p.matching)) {
		if got, ok := args[key]; !ok {
			found = append(found, key+" is missing")
		} else if !p.matching[key].MatchString(spelling(got)) {
			found = append(found, fmt.Sprintf("%s is %s, which does not match", key, shortJSON(got)))
		}
	}
	maps.DeleteFunc(args, func(key string, _ any) bool {
		_, wanted := p.args[key]
		return !wanted && (p.matching[key] != nil || slices.Contains(p.ignoring, key))
	})
	found = append(found, p.compareObjects("", p.args, args)...)

	switch result := t.Event(call.Result); {
	case p.succeeded == nil:
	case result == nil:
		found = append(found, "it got no result")
	case *p.succeeded && !result.Worked():
		found = append(found, "it failed: "+quote(trace.Excerpt(result.Text)))
	case !*p.succeeded && result.Worked():
		found = append(found, "it succeeded")
	}
	return found
}

func (p callPattern) compareObjects(prefix string, want, got map[string]any) (found []string) {
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if value, ok := got[key]; ok {
			found = append(found, p.compare(prefix+key, want[key], value)...)
		} else {
			found = append(found, prefix+key+" is missing")
		}
	}
	if p.exact {
		for _, key := range slices.Sorted(maps.Keys(got)) {
			if _, wanted := want[key]; !wanted {
				found = append(found, prefix+trace.Excerpt(key)+" was not expected")
			}
		}
	}
	return found
}

func (p callPattern) compare(place string, want, got any) (found []string) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			return p.compareObjects(place+".", want, got)
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				found = append(found, p.compare(fmt.Sprintf("%s[%d]", place, i), want[i], got[i])...)
			}
			return found
		}
	default:
		// YAML needs no quotes and models add them freely, so 7 and "7" are one value.
		if spelling(want) == spelling(got) || sameNumber(want, got) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %s, not %s", place, shortJSON(got), shortJSON(want))}
}

// sameNumber takes 2 for 2.0, yet tells apart ids that a float64 cannot.
func sameNumber(a, b any) bool {
	parse := func(value any) *big.Float {
		number, _ := value.(json.Number)
		if len(number) > 60 {
			return nil
		}
		parsed, _ := new(big.Float).SetPrec(256).SetString(number.String())
		return parsed
	}
	x, y := parse(a), parse(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

func spelling(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return trace.JSON(value)
}

func shortJSON(value any) string { return phrase.Clip(trace.JSON(value), 120) }

// conditions words all of the pattern but the tool's name.
func (p callPattern) conditions() string {
	var text string
	switch {
	case p.exact:
		text = " with exactly " + shortJSON(p.args)
	case len(p.args) > 0:
		text = " with " + shortJSON(p.args)
	}
	for _, key := range slices.Sorted(maps.Keys(p.matching)) {
		text += fmt.Sprintf(" where %s matches %s", key, source(p.matching[key]))
	}
	switch {
	case p.succeeded == nil:
		return text
	case *p.succeeded:
		return text + " and succeeds"
	}
	return text + " and fails"
}

func (p callPattern) String() string {
	if conditions := p.conditions(); conditions != "" {
		return fmt.Sprintf("%s (%s)", p.tool, strings.TrimPrefix(conditions[1:], "and "))
	}
	return p.tool
}

func source(re *regexp.Regexp) string {
	if re == nil {
		return "" // the flow is being refused
	}
	return "/" + phrase.Clip(strings.TrimPrefix(re.String(), "(?m)"), 120) + "/"
}
