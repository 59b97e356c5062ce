package guidance

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var defaultExport = pattern.Lazy(`(?m)^export default (?:(?:async )?function |class )?([\w$]+)(;?\n)?`)

// withNamedExport turns a new default export into one by name, in a project that has only those.
func (j *job) withNamedExport(name, after string) string {
	match := defaultExport().FindStringSubmatch(after)
	if match == nil || hasWord(strings.ToLower(j.request.text), "default") || j.anyFileHas("export default") || !j.anyFileHas("export ") {
		return after
	}
	if strings.Contains(path.Base(name), ".config.") || j.anyFileHas("import "+match[1]+" from") || j.anyFileHas("import "+repomap.Stem(name)+" from") {
		return after // a tool or a module expects it so
	}
	if match[0] != "export default "+match[1]+match[2] || match[2] == "" {
		if !slices.Contains(repomap.Definitions(strings.Replace(after, "export default ", "export ", 1)), match[1]) {
			return after
		}
		return strings.Replace(after, "export default ", "export ", 1)
	}
	head := blockNamed(repomap.Lines(after), match[1]).Head
	if head == "" {
		return after
	}
	after = strings.TrimRight(strings.Replace(after, match[0], "", 1), "\n") + "\n"
	return strings.Replace(after, head, "export "+strings.TrimPrefix(head, "export "), 1)
}

var (
	classicScript = pattern.Lazy(`(?m)^[ \t]*<script src="([\w./-]+)"></script>\n`)
	inlineScript  = pattern.Lazy(`(?s)<script(?: type="module")?>\n([ \t]*)(.*?)([ \t]*)</script>`)
	handlerCall   = pattern.Lazy(` on\w+="([^"]*)"`)
)

// withModuleScripts mends a page that has begun to load a module as a classic script, or to import in one. Its own script then imports what it uses.
func (j *job) withModuleScripts(name, before, after string) string {
	inline := inlineScript().FindStringSubmatch(after)
	if inline != nil && strings.Contains(before, inline[0]) {
		inline = nil
	}
	imports := ""
	for _, tag := range classicScript().FindAllStringSubmatch(after, -1) {
		module := j.file(path.Join(path.Dir(name), tag[1]))
		if !isModule(module.Text) || strings.Contains(before, tag[0]) {
			continue
		}
		used := slices.DeleteFunc(repomap.Exports(module), func(exported string) bool {
			return inline == nil || !hasWord(inline[2], exported) || slices.Contains(repomap.Definitions(atMargin(repomap.Lines(inline[1]+inline[2]))), exported)
		})
		if len(used) == 0 {
			after = strings.Replace(after, tag[0], strings.Replace(tag[0], "<script", `<script type="module"`, 1), 1)
			continue
		}
		after, imports = strings.Replace(after, tag[0], "", 1), imports+inline[1]+importOf(strings.Join(used, ", "), name, module.Path)
	}
	if inline == nil || imports == "" && !strings.HasPrefix(inline[2], "import ") {
		return after
	}
	code := imports + inline[1] + inline[2]
	handlers, own := strings.Join(handlerCall().FindAllString(after, -1), ""), atMargin(repomap.Lines(code))
	for _, function := range append(importedBy(own), repomap.Definitions(own)...) { // a module's functions are not global
		if hasWord(handlers, function) && !strings.Contains(code, "window."+function) {
			code += fmt.Sprintf("%swindow.%s = %[2]s;\n", inline[1], function)
		}
	}
	return strings.Replace(after, inline[0], "<script type=\"module\">\n"+code+inline[3]+"</script>", 1)
}
