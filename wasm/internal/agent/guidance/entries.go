package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var (
	tableKey = pattern.Lazy(`(?m)^\s+["']?([\w-]+)["']?:`)
	// keyUse matches a word in quotation marks, or a member that is read of a name.
	keyUse = pattern.Lazy(`["']([\w-]+)["']|(\w+)\.(\w+)\b[^(]`)
)

// missingEntry finds a word of the request that a script has begun to use as a key, and the module of settings that lacks it.
// That module defines the table which is read, or has two other keys that the script holds in quotation marks.
func (j *job) missingEntry(script string) (key, module string) {
	before, _ := j.project.File(script)
	if !repomap.IsScript(script) {
		return "", ""
	}
	for _, use := range keyUse().FindAllStringSubmatch(j.file(script).Text, -1) {
		key = use[1] + use[3]
		if hasWord(before.Text, key) || !hasWord(strings.ToLower(j.request.text), strings.ToLower(key)) {
			continue
		}
		for _, name := range j.listed {
			if old, _ := j.project.File(name); !repomap.IsScript(name) || repomap.IsTest(name) || !isSettings(old) {
				continue
			}
			table := j.file(name)
			if hasWord(table.Text, key) {
				continue
			}
			known := slices.DeleteFunc(tableKey().FindAllStringSubmatch(table.Text, -1), func(match []string) bool {
				return !strings.Contains(before.Text, `"`+match[1]+`"`) && !strings.Contains(before.Text, "'"+match[1]+"'")
			})
			if use[1] != "" && len(known) > 1 && use[1] == strings.ToLower(key) || strings.HasSuffix(blockNamed(repomap.Lines(table.Text), use[2]).Head, "{") {
				return key, name
			}
		}
	}
	return "", ""
}

var anyOption = pattern.Lazy(`<option\b(?:[^>]*\bvalue="([\w-]*)"|[^>]*>([\w-]+)<)`)

// missingOption finds a word of the request that a script has gained as a key, and the page whose list offers only the script's other keys.
func (j *job) missingOption(script string) (key, page string) {
	before, _ := j.project.File(script)
	if !repomap.IsScript(script) {
		return "", ""
	}
	now := j.file(script).Text
	keys := slices.DeleteFunc(repomap.OwnWords(now, before.Text), func(word string) bool {
		return !hasWord(now, word+":") || !repomap.HasAny(j.request.text, []string{word})
	})
	if page = j.pageOf([]string{script}); len(keys) != 1 || page == "" || repomap.HasAny(j.file(page).Text, keys) {
		return "", ""
	}
	for list := range strings.SplitSeq(j.file(page).Text, "</select>") {
		options := anyOption().FindAllStringSubmatch(list, -1)
		if len(options) > 1 && !slices.ContainsFunc(options, func(match []string) bool {
			return match[1]+match[2] != "" && !hasWord(before.Text, match[1]+match[2]+":")
		}) {
			return keys[0], page
		}
	}
	return "", ""
}
