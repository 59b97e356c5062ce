package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// split moves exports of one module to a new module each, the one that the request names next. It is not done unless all can be moved.
func (j *job) split() (report string, done bool) {
	if len(j.named) != 1 || len(j.fresh) < 2 || slices.ContainsFunc(j.fresh, func(name string) bool { return !repomap.IsScript(name) }) {
		return "", false
	}
	source := j.named[0]
	exports := repomap.Exports(j.file(source))
	var names, targets []string
	for word := range strings.FieldsSeq(j.request.text) {
		_, fresh := j.project.Paths(word)
		switch name := append(repomap.Names(word), "")[0]; {
		case len(fresh) == 1 && len(targets) < len(names):
			targets = append(targets, fresh[0])
		case len(fresh) == 0 && slices.Contains(exports, name) && !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	if len(names) != len(j.fresh) || len(repomap.Unique(targets)) != len(names) {
		return "", false
	}
	last := len(names) - 1
	for i, name := range names {
		calls := j.movingDefinition(name, source, targets[i])
		if calls != nil && i == last {
			return j.applied(calls, "`"+source+"` is split.")
		}
		if calls == nil || !j.save(calls...) {
			break
		}
	}
	j.restore(j.start)
	return "", false
}
