package guidance

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// namedImports matches the list of an import from the project, and its path.
var namedImports = pattern.Lazy(`\{ *([\w$][\w$, ]*?) *\} *from *["'](\.[^"']*)["']`)

// withImports puts right the imports of names that just one other module exports: a new one from the wrong file, and one that is missing.
func (j *job) withImports(name, before, after string) string {
	if !j.uses(Mend) || !repomap.IsScript(name) || !isModule(after) {
		return after
	}
	exporters := map[string][]string{}
	for _, other := range repomap.Unique(slices.Concat(j.listed, j.touched)) {
		if other != name && repomap.IsScript(other) && !repomap.IsTest(other) {
			for _, exported := range repomap.Exports(j.file(other)) {
				exporters[exported] = append(exporters[exported], other)
			}
		}
	}
	for _, match := range namedImports().FindAllStringSubmatch(after, -1) {
		owners := exporters[match[1]]
		if len(owners) == 1 && !strings.Contains(before, match[0]) && path.Join(path.Dir(name), match[2]) != owners[0] {
			after = strings.Replace(after, match[0], strings.Replace(match[0], match[2], respelt(match[2], name, owners[0]), 1), 1)
		}
	}
	for _, used := range j.newlyUndeclared(name, before, after) {
		if hasWord(globals, used) && !strings.Contains(after, used+"(") {
			continue
		}
		if len(exporters[used]) == 1 {
			after = withPrefix(importOf(used, name, exporters[used][0]), after)
		} else if _, member, found := strings.Cut(withoutComments(after), " "+used+"."); found {
			owners := exporters[append(repomap.Names(member), "")[0]]
			if len(owners) == 1 && repomap.Stem(owners[0]) == used {
				after = withPrefix(fmt.Sprintf("import * as %s from %q;\n", used, repomap.Relative(name, owners[0])), after)
			}
		}
	}
	return j.withExtensions(name, before, after)
}

// withExtensions completes the path of a new import. A bundler finds "./tax", and so would the checks, but Node and browsers do not.
func (j *job) withExtensions(name, before, after string) string {
	isShortened := func(text string) func(repomap.Reference) bool {
		return func(r repomap.Reference) bool {
			return text[r.Start] == '.' && repomap.HasExtension(r.Target, "js") && !strings.HasSuffix(text[r.Start:r.End], ".js")
		}
	}
	if !repomap.HasExtension(name, "js mjs") || slices.ContainsFunc(j.project.References(repomap.File{Path: name, Text: before}), isShortened(before)) {
		return after
	}
	for _, r := range slices.Backward(j.project.References(repomap.File{Path: name, Text: after})) {
		if isShortened(after)(r) {
			after = after[:r.Start] + repomap.Relative(name, r.Target) + after[r.End:]
		}
	}
	return after
}

var exportList = pattern.Lazy(`(?m)^export \{([^}/]*)\}.*\n`)

// withoutRepeatedExports leaves each name in the first list that exports it. A model that is to add one name lists the others again.
func withoutRepeatedExports(text string) string {
	var seen []string
	return exportList().ReplaceAllStringFunc(text, func(statement string) string {
		list := exportList().FindStringSubmatch(statement)[1]
		all := strings.Split(list, ",")
		fresh := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(seen, strings.TrimSpace(name)) })
		for _, name := range fresh {
			if name = strings.TrimSpace(name); name != "" {
				seen = append(seen, name)
			}
		}
		switch rest := strings.TrimSpace(strings.Join(fresh, ",")); {
		case len(fresh) == len(all):
			return statement
		case rest == "":
			return ""
		default:
			return strings.Replace(statement, list, " "+rest+" ", 1)
		}
	})
}

func importOf(name, importer, module string) string {
	return fmt.Sprintf("import { %s } from %q;\n", name, repomap.Relative(importer, module))
}

// withPrefix puts imports at the top of a module, but below a line that names its interpreter.
func withPrefix(imports, text string) string {
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		return first + "\n" + imports + rest
	}
	return imports + text
}

// importsOf lists a text's import statements.
func importsOf(text string) (statements []string) {
	lines := repomap.Lines(text)
	for _, b := range repomap.Blocks(lines) {
		if statement := b.Text(lines); isImport(b) {
			statements = append(statements, statement[strings.Index(statement, b.Head):])
		}
	}
	return statements
}

// boundBy lists the names that an import statement brings in.
func boundBy(statement string) []string {
	clause, _, _ := strings.Cut(notCode().ReplaceAllString(statement, ""), " from")
	return slices.DeleteFunc(repomap.Names(clause), func(name string) bool {
		return name == "import" || name == "as" || name == "type" || hasWord(clause, name+" as")
	})
}

// importedBy lists the names that a module imports.
func importedBy(module string) (names []string) {
	for _, statement := range importsOf(module) {
		names = append(names, boundBy(statement)...)
	}
	return names
}

// newImports gives the import statements of some code, without the names that a module already imports.
func newImports(module, code string) (text string) {
	known := importedBy(module)
	isKnown := func(name string) bool { return slices.Contains(known, name) }
	for _, statement := range importsOf(code) {
		head, rest, _ := strings.Cut(statement, "{")
		list, tail, hasList := strings.Cut(rest, "}")
		names := slices.DeleteFunc(strings.Split(list, ","), func(name string) bool {
			return strings.TrimSpace(name) == "" || slices.ContainsFunc(boundBy(name), isKnown)
		})
		switch {
		case strings.Contains(module, statement):
		case !slices.ContainsFunc(boundBy(statement), isKnown):
			text += statement
		case hasList && len(names) > 0 && !slices.ContainsFunc(boundBy(head), isKnown):
			text += head + "{ " + strings.TrimSpace(strings.Join(names, ",")) + " }" + tail
		}
	}
	return text
}

func isModule(text string) bool {
	return strings.Contains("\n"+text, "\nimport ") || strings.Contains("\n"+text, "\nexport ")
}

// importedNames lists the names between the braces of the statement in which a reference stands, and gives where they lie.
func importedNames(text string, r repomap.Reference) (names []string, from, to int) {
	head, found := strings.CutSuffix(strings.TrimRight(text[:r.Start], ` "'`), "} from")
	from = strings.LastIndex(head, "{") + 1
	if !found || from == 0 {
		return nil, 0, 0
	}
	for name := range strings.SplitSeq(head[from:], ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names, from, len(head)
}

// withoutOwnImports drops a new import of a name that the module itself defines.
func withoutOwnImports(before, after string) string {
	for _, statement := range importsOf(after) {
		if bound := boundBy(statement); len(bound) == 1 && !hasWord(before, bound[0]) && slices.Contains(repomap.Definitions(after), bound[0]) {
			after = strings.Replace(after, statement, "", 1)
		}
	}
	return after
}

// importedFrom gives some modules and all that they import, however indirectly.
func (j *job) importedFrom(modules ...string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(modules); len(queue) > 0; queue = queue[1:] {
		if file, _ := j.project.File(queue[0]); !reached[queue[0]] {
			reached[queue[0]], queue = true, append(queue, j.project.Imports(file)...)
		}
	}
	return reached
}
