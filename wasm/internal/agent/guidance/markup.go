package guidance

import (
	"fmt"
	"slices"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var (
	idSet       = pattern.Lazy(`\.id = ["']([\w-]+)["']`)
	controlRead = pattern.Lazy(`\.(?:value|checked)(?:[^\w ]| [^=]| ==)`)
	listens     = pattern.Lazy(`addEventListener|\bon[a-z]+ ?=|setInterval|requestAnimationFrame`)
)

// slipsWithPage finds where a script does not fit an element that its page has just gained: it makes a second one, or reads a control only once.
func (j *job) slipsWithPage(script repomap.File) (slips []string) {
	for _, page := range slices.DeleteFunc(j.changed(), func(name string) bool { return !isPage(name) }) {
		before, _ := j.project.File(page)
		now := j.file(page).Text
		for _, match := range elementWithID().FindAllStringSubmatch(now, -1) {
			id := match[3]
			switch {
			case slices.Contains(idsIn(before.Text), id):
			case slices.ContainsFunc(idSet().FindAllStringSubmatch(script.Text, -1), func(set []string) bool { return set[1] == id }):
				slips = append(slips, fmt.Sprintf("creates an element with the id %q, but must use the one that %s has", id, page))
			case isControl(match[2]) && slices.Equal(j.seeking(id), []string{script.Path}) && !listens().MatchString(script.Text+now) &&
				controlRead().MatchString(script.Text) && len(repomap.Exports(script)) == 0:
				slips = append(slips, fmt.Sprintf("runs only once, and needs an event listener for #%s", id))
			}
		}
	}
	return slips
}
