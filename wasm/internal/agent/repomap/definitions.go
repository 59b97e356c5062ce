package repomap

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// defined is the name that a line defines, or "".
func defined(line string) string {
	rest, declares := line, false
	for {
		word, after, _ := strings.Cut(rest, " ")
		switch word {
		case "export", "default", "async", "pub", "static", "abstract", "*":
		case "function", "function*", "class", "const", "let", "var", "def", "func", "fn", "type", "interface", "enum", "struct":
			declares = true
		default:
			if name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, InName))]; declares && name != "" {
				return name
			}
			return MethodName(line)
		}
		rest = after
	}
}

// methodHead matches the modifiers, the name and the parameters of a method of JavaScript or TypeScript, and its body if that ends on the line.
var methodHead = pattern.Lazy(`^((?:(?:public|private|protected|static|override|async|get|set) )*)(?:\* ?)?(#?[\pL_$][\pL\d_$]*)(?:<.*>)? ?\((.*?)\)(?:: [^=;]+?)? ?\{(?:.*\})?$`)

// keywords are those that stand as a method's name does.
var keywords = strings.Fields("if elseif for foreach while switch when catch with using synchronized function func")

// MethodName gives the name of the method that a line starts, or "". A setter's starts with "set ", since its getter has the same.
func MethodName(line string) string {
	if !strings.HasSuffix(line, "{") && !strings.HasSuffix(line, "}") {
		return ""
	}
	match := methodHead().FindStringSubmatch(line)
	switch {
	case match == nil, slices.Contains(keywords, match[2]):
		return ""
	case strings.Count(match[3], "(") != strings.Count(match[3], ")"): // a call that is handed a function
		return ""
	case strings.HasSuffix(match[1], "set "):
		return "set " + match[2]
	}
	return match[2]
}

// Definitions lists the names that a text defines at its top level.
func Definitions(text string) (names []string) {
	for line := range strings.Lines(text) {
		if Depth(line) == 0 {
			if name := defined(strings.TrimSpace(line)); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// Methods lists the names of the members of a text's classes.
func Methods(text string) (names []string) {
	if !strings.Contains(text, "class ") {
		return nil
	}
	lines := Lines(text)
	for _, class := range Blocks(lines) {
		for _, member := range Members(lines, class) {
			if member.Name != "" && member.Name != "constructor" {
				names = append(names, member.Name)
			}
		}
	}
	return names
}

// Exports lists those of a module's definitions that it exports. For any other file it lists them all.
func Exports(file File) []string {
	if !IsScript(file.Path) {
		return file.Defines
	}
	var exported []string
	for rest := "\n" + file.Text; ; {
		_, after, found := strings.Cut(rest, "\nexport ")
		if !found {
			break
		}
		line, _, _ := strings.Cut(after, "\n")
		if list, _, _ := strings.Cut(after, "}"); strings.HasPrefix(line, "{") {
			exported = append(exported, Names(list)...)
		} else if !strings.HasPrefix(line, "default ") {
			exported = append(exported, defined(line))
		}
		rest = after
	}
	return slices.DeleteFunc(slices.Clone(file.Defines), func(name string) bool { return !slices.Contains(exported, name) })
}
