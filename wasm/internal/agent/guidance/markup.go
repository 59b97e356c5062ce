package guidance

import (
	"fmt"
	"slices"
	"strings"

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

// withOldOrder keeps only the new lines of a page that is to get an element, where the model has also moved or doubled old ones.
func (j *job) withOldOrder(before, after string) string {
	trimmed := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			lines = append(lines, strings.TrimSpace(line))
		}
		return lines
	}
	old, now, id := trimmed(before), trimmed(after), j.newID()
	at := slices.IndexFunc(now, func(line string) bool { return slices.Contains(idsIn(line), id) })
	if id == "" || at < 1 || !slices.Equal(old[:min(at, len(old))], now[:at]) || slices.ContainsFunc(old, func(line string) bool { return !slices.Contains(now, line) }) {
		return after
	}
	end := at
	for end < len(now) && !slices.Contains(old, now[end]) {
		end++
	}
	added := strings.Join(repomap.Lines(after)[at:end], "")
	if !isWholeMarkup(added) || slices.ContainsFunc(now[end:], func(line string) bool { return line != "" && !slices.Contains(old, line) }) {
		return after
	}
	return strings.Join(slices.Insert(repomap.Lines(before), at, added), "")
}

var tickedBox = pattern.Lazy(`(<input\b[^>]*) checked(?:="\w*")?([ />])`)

// withoutTick leaves a page's one new checkbox off, unless the user wants it on. The model ticks it when the request speaks of its state at all.
func (j *job) withoutTick(before, after string) string {
	added := slices.DeleteFunc(tickedBox().FindAllStringSubmatch(after, -1), func(match []string) bool {
		return strings.Contains(before, match[1]) || !strings.Contains(match[1], "checkbox")
	})
	if len(added) != 1 || strings.Count(after, "checkbox") == strings.Count(before, "checkbox") || j.means("ticked") {
		return after
	}
	return strings.Replace(after, added[0][0], added[0][1]+added[0][2], 1)
}

var entryStart = pattern.Lazy(`^\s*<(?:li|option|tr)\b`)

// withLostEntry keeps an entry of a page's list that the model has written a new one over, if the request has none of its words and wants something added.
func (j *job) withLostEntry(before, after string) string {
	return withChangedLines(before, after, func(old, now string) string {
		gone, start := repomap.OwnWords(old, after), entryStart().FindString(old)
		isOther := len(gone) > 0 && slices.Equal(gone, repomap.OwnWords(old, strings.Replace(before, old, "", 1))) && len(repomap.OwnWords(now, before)) > 0
		if start != "" && strings.HasPrefix(now, start) && isOther && !repomap.HasAny(j.request.text, gone) && j.operation() == "Added" {
			return now + old
		}
		return now
	})
}
