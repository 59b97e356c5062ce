package guidance

import (
	"slices"

	"buttercup/wasm/internal/agent/repomap"
)

// split moves exports of one module to a new module each, paired in the order in which the request names them. It is not done unless all can be moved.
func (j *job) split() (report string, done bool) {
	if len(j.named) != 1 || len(j.fresh) < 2 || slices.ContainsFunc(j.fresh, func(name string) bool { return !repomap.IsScript(name) }) {
		return "", false
	}
	source := j.named[0]
	exports := repomap.Exports(j.file(source))
	names := slices.DeleteFunc(repomap.Names(j.withoutPaths(j.request.text)), func(name string) bool { return !slices.Contains(exports, name) })
	if len(names) != len(j.fresh) {
		return "", false
	}
	last := len(names) - 1
	for i, name := range names {
		calls := j.movingDefinition(name, source, j.fresh[i])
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
